/* Snowflake's SQL. */
#include "sql/dialect_table.h"

static const SqlOperator OPERATORS[] = {
    STANDARD_TESTS,
    STANDARD_OPERATORS,
    DISTINCTION_TESTS,
    PATTERN("ILIKE"),
    PATTERN("RLIKE"),
    PATTERN("REGEXP"),
    INFIX("||", BINDS_SUM, OP_CONCAT, TYPE_TEXT),
    {0},
};

const SqlDialect SQL_SNOWFLAKE = {
    .name = "snowflake",
    .title = "Snowflake",
    .advice = "Snowflake has DATE_TRUNC, DATEADD, DATEDIFF and TO_CHAR for dates, COALESCE, "
              "LISTAGG and LIMIT.",
    .lexis = LEXIS_BACKSLASHES | LEXIS_SLASH_COMMENTS | LEXIS_DOLLAR_STRINGS,
    .syntax = STANDARD_SYNTAX | SYNTAX_COLON_CAST | SYNTAX_FETCH | SYNTAX_QUALIFY |
              SYNTAX_SHORTHAND | SYNTAX_TOP | SYNTAX_OPTIONAL_ON | SYNTAX_TRY_CAST |
              SYNTAX_BRACKET_LITERALS | SYNTAX_COLON_PATHS | SYNTAX_TABLE_CALLS,
    .writing = LACKS_FILTER | LACKS_BARE_OFFSET,
    .names = NAMES_UNSETTLED | NAMES_VIEW_SCHEMA | NAMES_FOLD_UPPER | NAMES_FROM_TEXT |
             NAMES_ALIASES_EVERYWHERE | NAMES_EARLIER_ALIASES | NAMES_USING_FIRST |
             NAMES_SELF_RECURSION,
    .exact_decimals = true,
    .division = DIVISION_DECIMAL,
    .nulls = NULLS_SORT_HIGH,
    .reserved =
        "all alter and any as asof between by case cast check column connect constraint create "
        "cross current current_date current_time current_timestamp current_user delete distinct "
        "drop else except exists false following for from full grant group having ilike in "
        "increment inner insert intersect into is join lateral left like localtime localtimestamp "
        "match_condition match_recognize minus natural not null of on or order qualify regexp "
        "revoke right rlike row rows sample select set some start table tablesample then to "
        "trigger true try_cast union unique update using values when whenever where with",
    .types =
        "number decimal dec numeric decfloat int integer bigint smallint tinyint byteint float "
        "float4 "
        "float8 double real varchar char character nchar nvarchar varchar2 uuid string text binary "
        "varbinary "
        "boolean date datetime time timestamp timestamp_ltz timestamp_ntz timestamp_tz "
        "timestampltz timestampntz timestamptz interval variant object array geography geometry",
    .clock_literals =
        {
            [CLOCK_DATE] = "DATE '%F'",
            [CLOCK_TIME] = "TIME '%T'",
            [CLOCK_LOCAL_TIME] = "TIME '%T'",
            [CLOCK_TIMESTAMP] = "CAST('%F %T.%f %:z' AS TIMESTAMP_LTZ)",
            [CLOCK_LOCAL_TIMESTAMP] = "CAST('%F %T.%f %:z' AS TIMESTAMP_LTZ)",
            [CLOCK_UTC_TIMESTAMP] = "CAST('%F %T.%f' AS TIMESTAMP_NTZ)",
        },
    .operators = OPERATORS,
    .functions = SNOWFLAKE_FUNCTIONS,
    .phrases = &SNOWFLAKE_PHRASES,
    .index = &(SqlDialectIndex){0},
};
