/* DuckDB's SQL, which grew from PostgreSQL's. */
#include "sql/dialect_table.h"

static const SqlOperator OPERATORS[] = {
    STANDARD_TESTS,
    STANDARD_OPERATORS,
    DISTINCTION_TESTS,
    TRUTH_TESTS,
    PREDICATE("==", FORM_INFIX, BINDS_COMPARISON, OP_EQUAL),
    PREDICATE("ISNULL", FORM_POSTFIX, BINDS_TEST, OP_IS_NULL),
    NEGATION("NOTNULL", FORM_POSTFIX, BINDS_TEST, OP_IS_NULL),
    NEGATION("NOT NULL", FORM_POSTFIX, BINDS_TEST, OP_IS_NULL),
    PATTERN("ILIKE"),
    PATTERN("SIMILAR TO"),
    PREDICATE("GLOB", FORM_INFIX, BINDS_MEMBERSHIP, OP_OTHER),
    INFIX("AT TIME ZONE", BINDS_ZONE, OP_AT_TIME_ZONE, TYPE_UNKNOWN),
    INFIX("//", BINDS_PRODUCT, OP_OTHER, TYPE_UNKNOWN),
    INFIX("^", BINDS_POWER, OP_OTHER, TYPE_FLOAT),
    INFIX("**", BINDS_POWER, OP_OTHER, TYPE_FLOAT),
    INFIX("||", BINDS_SYMBOL, OP_CONCAT, TYPE_UNKNOWN),
    /* clang-format off */
    SYMBOL_TEST("~"), SYMBOL_TEST("!~"), SYMBOL_TEST("~~"), SYMBOL_TEST("~~*"), SYMBOL_TEST("!~~"),
    SYMBOL_TEST("!~~*"), SYMBOL_TEST("~~~"), SYMBOL_TEST("^@"), SYMBOL_TEST("@>"),
    SYMBOL_TEST("<@"), SYMBOL_TEST("&&"), SYMBOL("->", TYPE_JSON), SYMBOL("->>", TYPE_TEXT),
    SYMBOL("<->", TYPE_FLOAT), SYMBOL("<=>", TYPE_FLOAT), SYMBOL("&", TYPE_UNKNOWN),
    SYMBOL("|", TYPE_UNKNOWN), SYMBOL("<<", TYPE_UNKNOWN), SYMBOL(">>", TYPE_UNKNOWN),
    PREFIX("~", BINDS_SYMBOL, OP_OTHER), PREFIX("@", BINDS_SYMBOL, OP_SIGN),
    /* clang-format on */
    {0},
};

const SqlDialect SQL_DUCKDB = {
    .name = "duckdb",
    .title = "DuckDB",
    .advice = "DuckDB has DATE_TRUNC, DATE_DIFF, EXTRACT and STRFTIME(date, format) for dates, "
              "COALESCE, STRING_AGG and LIMIT.",
    .syntax = STANDARD_SYNTAX | SYNTAX_RICH_STRINGS | SYNTAX_NESTED_COMMENTS | SYNTAX_SYMBOL_RUNS |
              SYNTAX_COLON_CAST | SYNTAX_ARRAYS | SYNTAX_DISTINCT_ON | SYNTAX_FETCH |
              SYNTAX_QUALIFY | SYNTAX_SHORTHAND | SYNTAX_FROM_FIRST | SYNTAX_LOOSE_INTERVALS |
              SYNTAX_TRY_CAST | SYNTAX_BRACKET_LITERALS,
    .writing = WRITES_NULLS_INSIDE | WRITES_LAMBDA_WORD,
    .names = NAMES_UNSETTLED | NAMES_VIEW_SCHEMA | NAMES_DATABASE_SCHEMA | NAMES_IGNORE_CASE |
             NAMES_FROM_TEXT | NAMES_ALIASES_EVERYWHERE | NAMES_EARLIER_ALIASES |
             NAMES_HAVING_ALIASES | NAMES_WHOLE_ROWS | NAMES_MEMBERS | NAMES_ALWAYS_LATERAL,
    .exact_decimals = true,
    .division = DIVISION_FLOAT,
    .nulls = NULLS_SORT_LAST,
    .values_stem = "col",
    .builtin_schema = "system.main",
    .reserved =
        "all analyse analyze and anti any array as asc asof asymmetric at authorization binary "
        "both by case cast check collate collation column concurrently constraint create cross "
        "current_catalog current_role current_schema current_user default deferrable desc describe "
        "distinct do else end except false fetch for foreign freeze from full glob group having "
        "ilike in initially inner intersect into is isnull join lambda lateral leading left like "
        "limit natural not notnull null offset on only or order outer overlaps pivot pivot_longer "
        "pivot_wider placing positional primary qualify references returning right select semi "
        "session_user show similar some summarize symmetric table tablesample then to trailing "
        "true try_cast union unique unpack unpivot user using variadic verbose when where window "
        "with",
    .types = "bool boolean logical tinyint smallint int integer bigint hugeint utinyint usmallint "
             "uinteger ubigint uhugeint int1 int2 int4 int8 int16 int32 int64 int128 long short "
             "signed bignum varint numeric decimal dec real float float4 float8 double text "
             "varchar char character bpchar nvarchar string blob bytea binary varbinary bit "
             "bitstring date time timetz datetime timestamp timestamptz timestamp_s timestamp_ms "
             "timestamp_us timestamp_ns interval uuid json struct row map",
    .clock_literals =
        {
            [CLOCK_DATE] = "DATE '%F'",
            [CLOCK_TIME] = "TIMETZ '%T%:z'",
            [CLOCK_LOCAL_TIME] = "TIME '%T'",
            [CLOCK_TIMESTAMP] = "TIMESTAMPTZ '%F %T.%f%:z'",
            [CLOCK_LOCAL_TIMESTAMP] = "TIMESTAMP '%F %T.%f'",
        },
    .operators = OPERATORS,
    .functions = DUCKDB_FUNCTIONS,
    .phrases = &DUCKDB_PHRASES,
    .index = &(SqlDialectIndex){0},
};
