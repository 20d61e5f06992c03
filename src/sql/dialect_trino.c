/* Trino's SQL. */
#include "sql/dialect_table.h"

static const SqlOperator OPERATORS[] = {
    STANDARD_TESTS,
    STANDARD_OPERATORS,
    DISTINCTION_TESTS,
    INFIX("AT TIME ZONE", BINDS_ZONE, OP_AT_TIME_ZONE, TYPE_TIMESTAMP_TZ),
    INFIX("||", BINDS_SYMBOL, OP_CONCAT, TYPE_UNKNOWN),
    {0},
};

static const SqlTypeAlias TYPE_ALIASES[] = {
    {"text string", "varchar", NULL},
    {"numeric", "decimal", "(38, 12)"},
    {"float", "double", NULL},
    {"datetime", "timestamp", NULL},
    {0},
};

const SqlDialect SQL_TRINO = {
    .name = "trino",
    .title = "Trino",
    .advice = "Trino has DATE_TRUNC, DATE_ADD('day', n, date), DATE_DIFF and EXTRACT for dates, "
              "COALESCE, LOWER with LIKE, CAST and LIMIT.",
    .syntax = STANDARD_SYNTAX | SYNTAX_ARRAYS | SYNTAX_FETCH | SYNTAX_TRY_CAST,
    .writing = WRITES_OFFSET_FIRST | LACKS_GROUP_ALIASES | LACKS_DATE_STRINGS,
    .names = NAMES_UNSETTLED | NAMES_WIDE_CASE | NAMES_ANONYMOUS | NAMES_IGNORE_CASE |
             NAMES_FROM_TEXT | NAMES_ORDER_ALIASES | NAMES_USING_FIRST | NAMES_MEMBERS,
    .exact_decimals = true,
    .division = DIVISION_WHOLE,
    .nulls = NULLS_SORT_LAST,

    .reserved = "alter and as between by case cast constraint create cross cube current_catalog "
                "current_date current_path current_role current_schema current_time "
                "current_timestamp current_user deallocate delete describe distinct drop else end "
                "escape except execute exists extract false for from full group grouping having in "
                "inner insert intersect into is join json_array json_exists json_object json_query "
                "json_table json_value left like listagg localtime localtimestamp natural "
                "normalize not null on or order outer prepare recursive right rollup select skip "
                "table then trim true uescape union unnest using values when where with",
    .types = "boolean tinyint smallint int integer bigint real double decimal varchar char "
             "varbinary json date time timestamp interval array map row uuid ipaddress",
    .type_aliases = TYPE_ALIASES,
    .clock_literals =
        {
            [CLOCK_DATE] = "DATE '%F'",
            [CLOCK_TIME] = "TIME '%T%:z'",
            [CLOCK_LOCAL_TIME] = "TIME '%T'",
            /* Arithmetic follows the value's zone, and a bare offset has no summer time. */
            [CLOCK_TIMESTAMP] = "AT_TIMEZONE(TIMESTAMP '%F %T.%f %:z', CURRENT_TIMEZONE())",
            [CLOCK_LOCAL_TIMESTAMP] = "TIMESTAMP '%F %T.%f'",
        },
    .operators = OPERATORS,
    .functions = TRINO_FUNCTIONS,
    .phrases = &TRINO_PHRASES,
    .index = &(SqlDialectIndex){0},
};
