/* Shorthand for the rows of a dialect's tables. */
#pragma once

#include "sql/dialect.h"
#include "sql/phrases.h"

/* An operator that yields true or false, and its opposite. */
#define PREDICATE(spelling, form, precedence, meaning)           \
    {                                                            \
        spelling, form, precedence, meaning, TYPE_BOOLEAN, false \
    }
#define NEGATION(spelling, form, precedence, meaning)           \
    {                                                           \
        spelling, form, precedence, meaning, TYPE_BOOLEAN, true \
    }

/* Any other operator. */
#define INFIX(spelling, precedence, meaning, result)             \
    {                                                            \
        spelling, FORM_INFIX, precedence, meaning, result, false \
    }
#define PREFIX(spelling, precedence, meaning)                           \
    {                                                                   \
        spelling, FORM_PREFIX, precedence, meaning, TYPE_UNKNOWN, false \
    }

#define STANDARD_OPERATORS                                                                         \
    PREDICATE("OR", FORM_CHAIN, BINDS_OR, OP_OR), PREDICATE("AND", FORM_CHAIN, BINDS_AND, OP_AND), \
        PREDICATE("NOT", FORM_PREFIX, BINDS_NOT, OP_NOT),                                          \
        PREDICATE("<", FORM_INFIX, BINDS_COMPARISON, OP_LESS),                                     \
        PREDICATE("<=", FORM_INFIX, BINDS_COMPARISON, OP_LESS_EQUAL),                              \
        PREDICATE(">", FORM_INFIX, BINDS_COMPARISON, OP_GREATER),                                  \
        PREDICATE(">=", FORM_INFIX, BINDS_COMPARISON, OP_GREATER_EQUAL),                           \
        INFIX("+", BINDS_SUM, OP_ADD, TYPE_UNKNOWN),                                               \
        INFIX("-", BINDS_SUM, OP_SUBTRACT, TYPE_UNKNOWN),                                          \
        INFIX("*", BINDS_PRODUCT, OP_MULTIPLY, TYPE_UNKNOWN),                                      \
        INFIX("/", BINDS_PRODUCT, OP_DIVIDE, TYPE_UNKNOWN),                                        \
        INFIX("%", BINDS_PRODUCT, OP_MODULO, TYPE_UNKNOWN), PREFIX("-", BINDS_SIGN, OP_SIGN),      \
        PREFIX("+", BINDS_SIGN, OP_SIGN),                                                          \
    {                                                                                              \
        "COLLATE", FORM_COLLATE, BINDS_COLLATE, OP_OTHER, TYPE_UNKNOWN, false                      \
    }

#define STANDARD_SYNTAX                                                                       \
    (SYNTAX_TYPED_LITERALS | SYNTAX_QUANTIFIERS | SYNTAX_WORDY_CALLS | SYNTAX_GROUPING_SETS | \
     SYNTAX_NESTED_TERMS | SYNTAX_RICH_FROM)

/* Comparisons and tests as the standard has them. */
#define STANDARD_TESTS                                                       \
    PREDICATE("=", FORM_INFIX, BINDS_COMPARISON, OP_EQUAL),                  \
        PREDICATE("<>", FORM_INFIX, BINDS_COMPARISON, OP_NOT_EQUAL),         \
        PREDICATE("!=", FORM_INFIX, BINDS_COMPARISON, OP_NOT_EQUAL),         \
        PREDICATE("IS NULL", FORM_POSTFIX, BINDS_TEST, OP_IS_NULL),          \
        NEGATION("IS NOT NULL", FORM_POSTFIX, BINDS_TEST, OP_IS_NULL),       \
        PREDICATE("BETWEEN", FORM_BETWEEN, BINDS_MEMBERSHIP, OP_BETWEEN),    \
        NEGATION("NOT BETWEEN", FORM_BETWEEN, BINDS_MEMBERSHIP, OP_BETWEEN), \
        PREDICATE("IN", FORM_IN, BINDS_MEMBERSHIP, OP_IN),                   \
        NEGATION("NOT IN", FORM_IN, BINDS_MEMBERSHIP, OP_IN), PATTERN("LIKE")
#define PATTERN(spelling)                                         \
    PREDICATE(spelling, FORM_PATTERN, BINDS_MEMBERSHIP, OP_LIKE), \
        NEGATION("NOT " spelling, FORM_PATTERN, BINDS_MEMBERSHIP, OP_LIKE)
#define DISTINCTION_TESTS                                               \
    PREDICATE("IS NOT DISTINCT FROM", FORM_INFIX, BINDS_TEST, OP_SAME), \
        NEGATION("IS DISTINCT FROM", FORM_INFIX, BINDS_TEST, OP_SAME)
#define TRUTH_TEST(value)                                      \
    PREDICATE("IS " value, FORM_POSTFIX, BINDS_TEST, OP_TEST), \
        NEGATION("IS NOT " value, FORM_POSTFIX, BINDS_TEST, OP_TEST)
#define TRUTH_TESTS TRUTH_TEST("TRUE"), TRUTH_TEST("FALSE"), TRUTH_TEST("UNKNOWN")

#define SYMBOL_TEST(spelling) PREDICATE(spelling, FORM_INFIX, BINDS_SYMBOL, OP_OTHER)
#define SYMBOL(spelling, result) INFIX(spelling, BINDS_SYMBOL, OP_OTHER, result)

/* Functions of a fixed type, and functions whose type follows a rule. */
#define YIELDS(kind_, type_, flags_, names_)                                            \
    {                                                                                   \
        .kind = FUNCTION_##kind_, .type = (type_), .flags = (flags_), .names = (names_) \
    }
#define FOLLOWS(kind_, rule, flags_, names_)                                              \
    {                                                                                     \
        .kind = FUNCTION_##kind_, .returns = (rule), .flags = (flags_), .names = (names_) \
    }
#define TABLE_OF(columns_, names_)                                      \
    {                                                                   \
        .kind = FUNCTION_ROWS, .names = (names_), .columns = (columns_) \
    }
#define READS_CLOCK(clock_, type_, flags_, names_)                                   \
    {                                                                                \
        .type = (type_), .flags = FUNCTION_NEVER_NULL | (flags_), .names = (names_), \
        .clock = (clock_)                                                            \
    }

#define STANDARD_FUNCTIONS                                                                     \
    YIELDS(AGGREGATE, TYPE_INTEGER, FUNCTION_NEVER_NULL, "count"),                             \
        FOLLOWS(AGGREGATE, RETURNS_SUM, FUNCTION_TOTAL, "sum"),                                \
        FOLLOWS(AGGREGATE, RETURNS_FRACTION, FUNCTION_TOTAL, "avg"),                           \
        YIELDS(WINDOW, TYPE_INTEGER, FUNCTION_NEVER_NULL, "row_number rank dense_rank ntile"), \
        YIELDS(WINDOW, TYPE_FLOAT, FUNCTION_NEVER_NULL, "percent_rank cume_dist"),             \
        FOLLOWS(WINDOW, RETURNS_FIRST, 0, "lag lead first_value last_value nth_value"),        \
        FOLLOWS(SCALAR, RETURNS_FIRST_NON_NULL, FUNCTION_GRAMMAR, "coalesce"),                 \
        FOLLOWS(SCALAR, RETURNS_FIRST, FUNCTION_GRAMMAR, "nullif"),                            \
        FOLLOWS(SCALAR, RETURNS_ROUNDED, FUNCTION_TOTAL, "round"),                             \
        FOLLOWS(SCALAR, RETURNS_FIRST, FUNCTION_TOTAL, "abs"),                                 \
        READS_CLOCK(CLOCK_DATE, TYPE_DATE, FUNCTION_BARE, "current_date"),                     \
        READS_CLOCK(CLOCK_TIME, TYPE_TIME, FUNCTION_BARE, "current_time")

extern const SqlFunction DUCKDB_FUNCTIONS[], MYSQL_FUNCTIONS[], TRINO_FUNCTIONS[],
    SNOWFLAKE_FUNCTIONS[];
