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
