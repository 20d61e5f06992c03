/* SQLite's SQL. */
#include "sql/dialect_table.h"

static const SqlOperator OPERATORS[] = {
    PREDICATE("=", FORM_INFIX, BINDS_TEST, OP_EQUAL),
    STANDARD_OPERATORS,
    PREDICATE("==", FORM_INFIX, BINDS_TEST, OP_EQUAL),
    PREDICATE("<>", FORM_INFIX, BINDS_TEST, OP_NOT_EQUAL),
    PREDICATE("!=", FORM_INFIX, BINDS_TEST, OP_NOT_EQUAL),
    PREDICATE("IS NOT DISTINCT FROM", FORM_INFIX, BINDS_TEST, OP_SAME),
    NEGATION("IS DISTINCT FROM", FORM_INFIX, BINDS_TEST, OP_SAME),
    NEGATION("IS NOT", FORM_INFIX, BINDS_TEST, OP_SAME),
    PREDICATE("IS", FORM_INFIX, BINDS_TEST, OP_SAME),
    /* The parser reads these two as IS with a NULL operand, and then names them so. */
    PREDICATE("IS NULL", FORM_POSTFIX, BINDS_TEST, OP_IS_NULL),
    NEGATION("IS NOT NULL", FORM_POSTFIX, BINDS_TEST, OP_IS_NULL),
    PREDICATE("ISNULL", FORM_POSTFIX, BINDS_TEST, OP_IS_NULL),
    NEGATION("NOTNULL", FORM_POSTFIX, BINDS_TEST, OP_IS_NULL),
    NEGATION("NOT NULL", FORM_POSTFIX, BINDS_TEST, OP_IS_NULL),
    PREDICATE("BETWEEN", FORM_BETWEEN, BINDS_TEST, OP_BETWEEN),
    NEGATION("NOT BETWEEN", FORM_BETWEEN, BINDS_TEST, OP_BETWEEN),
    PREDICATE("IN", FORM_IN, BINDS_TEST, OP_IN),
    NEGATION("NOT IN", FORM_IN, BINDS_TEST, OP_IN),
    PREDICATE("LIKE", FORM_PATTERN, BINDS_TEST, OP_LIKE),
    NEGATION("NOT LIKE", FORM_PATTERN, BINDS_TEST, OP_LIKE),
    PREDICATE("GLOB", FORM_PATTERN, BINDS_TEST, OP_LIKE),
    NEGATION("NOT GLOB", FORM_PATTERN, BINDS_TEST, OP_LIKE),
    PREDICATE("REGEXP", FORM_PATTERN, BINDS_TEST, OP_LIKE),
    NEGATION("NOT REGEXP", FORM_PATTERN, BINDS_TEST, OP_LIKE),
    PREDICATE("MATCH", FORM_PATTERN, BINDS_TEST, OP_LIKE),
    NEGATION("NOT MATCH", FORM_PATTERN, BINDS_TEST, OP_LIKE),
    INFIX("&", BINDS_SYMBOL, OP_OTHER, TYPE_INTEGER),
    INFIX("|", BINDS_SYMBOL, OP_OTHER, TYPE_INTEGER),
    INFIX("<<", BINDS_SYMBOL, OP_OTHER, TYPE_INTEGER),
    INFIX(">>", BINDS_SYMBOL, OP_OTHER, TYPE_INTEGER),
    INFIX("||", BINDS_POWER, OP_CONCAT, TYPE_TEXT),
    INFIX("->", BINDS_POWER, OP_OTHER, TYPE_JSON),
    INFIX("->>", BINDS_POWER, OP_OTHER, TYPE_UNKNOWN),
    PREFIX("~", BINDS_SIGN, OP_OTHER),
    {0},
};

static const SqlFunction FUNCTIONS[] = {
    STANDARD_FUNCTIONS,
    FOLLOWS(AGGREGATE, RETURNS_COMMON, FUNCTION_TOTAL | FUNCTION_SCALAR_IF_MANY, "min max"),
    YIELDS(AGGREGATE, TYPE_FLOAT, FUNCTION_NEVER_NULL, "total"),
    YIELDS(AGGREGATE, TYPE_FLOAT, 0, "median percentile percentile_cont percentile_disc"),
    YIELDS(AGGREGATE, TYPE_TEXT, FUNCTION_TOTAL, "group_concat string_agg"),
    YIELDS(AGGREGATE, TYPE_JSON, FUNCTION_NEVER_NULL,
           "json_group_array json_group_object jsonb_group_array jsonb_group_object"),

    FOLLOWS(SCALAR, RETURNS_FIRST_NON_NULL, 0, "ifnull"),
    FOLLOWS(SCALAR, RETURNS_BRANCH, 0, "iif if"),
    FOLLOWS(SCALAR, RETURNS_FIRST, FUNCTION_TOTAL, "likely unlikely likelihood"),
    FOLLOWS(SCALAR, RETURNS_FIRST, 0, "ceil ceiling floor trunc"),
    YIELDS(SCALAR, TYPE_FLOAT, 0,
           "acos acosh asin asinh atan atan2 atanh cos cosh degrees exp ln log log10 log2 mod pi "
           "pow power radians sin sinh sqrt tan tanh"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_TOTAL, "length octet_length instr"),
    YIELDS(SCALAR, TYPE_INTEGER, 0, "sign unicode json_array_length json_error_position"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_NEVER_NULL | FUNCTION_VOLATILE, "random"),
    YIELDS(SCALAR, TYPE_BOOLEAN, 0, "like glob json_valid"),
    YIELDS(SCALAR, TYPE_TEXT, FUNCTION_TOTAL,
           "lower upper trim ltrim rtrim replace substr substring char concat concat_ws hex quote "
           "soundex typeof unistr unistr_quote"),
    YIELDS(SCALAR, TYPE_TEXT, 0, "printf format json_type json_pretty highlight snippet offsets"),
    YIELDS(SCALAR, TYPE_FLOAT, 0, "bm25"),
    YIELDS(SCALAR, TYPE_BINARY, 0, "unhex zeroblob"),
    YIELDS(SCALAR, TYPE_BINARY, FUNCTION_VOLATILE, "randomblob"),
    YIELDS(SCALAR, TYPE_JSON, 0,
           "json json_array json_object json_insert json_replace json_set json_patch json_remove "
           "json_quote"),
    YIELDS(SCALAR, TYPE_UNKNOWN, 0,
           "json_extract jsonb jsonb_array jsonb_object jsonb_extract jsonb_insert jsonb_replace "
           "jsonb_set jsonb_patch jsonb_remove"),
    TABLE_OF("key value type atom id parent fullkey path", "json_each json_tree"),

    YIELDS(SCALAR, TYPE_DATE, FUNCTION_DEFAULTS_TO_NOW, "date"),
    YIELDS(SCALAR, TYPE_TIME, FUNCTION_DEFAULTS_TO_NOW, "time"),
    YIELDS(SCALAR, TYPE_TIMESTAMP, FUNCTION_DEFAULTS_TO_NOW, "datetime"),
    YIELDS(SCALAR, TYPE_FLOAT, FUNCTION_DEFAULTS_TO_NOW, "julianday"),
    YIELDS(SCALAR, TYPE_INTEGER, FUNCTION_DEFAULTS_TO_NOW, "unixepoch"),
    YIELDS(SCALAR, TYPE_TEXT, FUNCTION_DEFAULTS_TO_NOW, "timediff"),
    YIELDS(SCALAR, TYPE_TEXT, FUNCTION_DEFAULTS_TO_NOW | FUNCTION_AFTER_FORMAT, "strftime"),
    READS_CLOCK(CLOCK_TIMESTAMP, TYPE_TIMESTAMP, FUNCTION_BARE, "current_timestamp"),
    {0},
};

const SqlDialect SQL_SQLITE = {
    .name = "sqlite",
    .title = "SQLite",
    .advice = "SQLite has date() and strftime() for dates, CAST for types, LIKE, which ignores "
              "case, and LIMIT.",
    .syntax = SYNTAX_BRACKET_NAMES | SYNTAX_STRING_NAMES | SYNTAX_FREE_TYPE_NAMES |
              SYNTAX_LIMIT_COMMA | SYNTAX_FLAT_JOINS | SYNTAX_INDEX_HINTS | SYNTAX_IN_TABLE,
    .names = NAMES_IGNORE_CASE | NAMES_ALIASES_EVERYWHERE | NAMES_QUOTED_STRINGS | NAMES_LATE_CTES |
             NAMES_FROM_TEXT | NAMES_REPEAT,
    .reserved = "add all alter and as autoincrement between case check collate commit constraint "
                "create default deferrable delete distinct drop else escape except exists foreign "
                "from group having in index insert intersect into is isnull join limit not nothing "
                "notnull null on or order primary references returning select set table then to "
                "transaction union unique update using values when where",
    .operators = OPERATORS,
    .functions = FUNCTIONS,
    .phrases = &SQLITE_PHRASES,
    .clock_literals =
        {
            [CLOCK_DATE] = "'%F'",
            [CLOCK_TIME] = "'%T'",
            [CLOCK_TIMESTAMP] = "'%F %T'",
            [CLOCK_NOW_TEXT] = "'%F %T'",
        },
    .index = &(SqlDialectIndex){0},
};
