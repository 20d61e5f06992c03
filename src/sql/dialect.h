/* What sets one engine's SQL apart: a few settings, a table of operators and a table of functions.
 * The lexer, parser, binder and printer hold no knowledge of any one engine. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "catalog/type.h"

typedef enum {
    OP_OTHER, /* the analyses need not know what it means */
    OP_OR,
    OP_AND,
    OP_NOT,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_SAME, /* equality under which NULL equals NULL */
    OP_BETWEEN,
    OP_IN,
    OP_LIKE,
    OP_IS_NULL,
    OP_TEST, /* IS TRUE and its kin, which are never NULL */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MODULO,
    OP_SIGN,
    OP_CONCAT,
    OP_AT_TIME_ZONE,
} SqlOp;

typedef enum {
    FORM_PREFIX,
    FORM_INFIX,
    FORM_POSTFIX,
    FORM_CHAIN,   /* a AND b AND c is one node */
    FORM_PATTERN, /* a LIKE b [ESCAPE c] */
    FORM_BETWEEN, /* a BETWEEN b AND c */
    FORM_IN,      /* a IN (b, c), or a IN (query) */
    FORM_COLLATE, /* a COLLATE name */
} SqlOperatorForm;

/* From loosest to tightest. Each dialect places its operators on these levels. */
typedef enum {
    BINDS_ANY,
    BINDS_OR,
    BINDS_AND,
    BINDS_NOT,
    BINDS_TEST,
    BINDS_COMPARISON,
    BINDS_MEMBERSHIP,
    BINDS_SYMBOL,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_POWER,
    BINDS_ZONE,
    BINDS_COLLATE,
    BINDS_SIGN,
    BINDS_OPERAND,
} SqlPrecedence;

typedef struct {
    const char *spelling; /* tokens in upper case, separated by spaces */
    SqlOperatorForm form;
    SqlPrecedence precedence;
    SqlOp meaning;
    TypeKind result; /* TYPE_UNKNOWN when it follows from the operands */
    bool negated;    /* the opposite of `meaning`: NOT IN, IS NOT NULL */
} SqlOperator;

typedef enum {
    FUNCTION_SCALAR,
    FUNCTION_AGGREGATE,
    FUNCTION_WINDOW,
    FUNCTION_ROWS
} SqlFunctionKind;

/* How a call's type follows from its arguments. */
typedef enum {
    RETURNS_FIXED,
    RETURNS_FIRST,
    RETURNS_COMMON,
    RETURNS_FIRST_NON_NULL,
    RETURNS_BRANCH, /* the first argument chooses between the others */
    RETURNS_SUM,
    RETURNS_FRACTION, /* a decimal where the dialect has exact ones, otherwise a float */
    RETURNS_ROUNDED,
    RETURNS_MOMENT, /* the first date or timestamp among the arguments */
} SqlReturns;

/* What a reading of the clock yields. */
typedef enum {
    CLOCK_NONE,
    CLOCK_DATE,
    CLOCK_TIME,
    CLOCK_LOCAL_TIME,
    CLOCK_TIMESTAMP,
    CLOCK_LOCAL_TIMESTAMP,
    CLOCK_NOW_TEXT, /* the string 'now' */
    CLOCK_DAY_TEXT, /* the string 'today', or a day beside it */
    CLOCK_KINDS,
} SqlClock;

enum {
    FUNCTION_NEVER_NULL = 1 << 0,
    FUNCTION_TOTAL = 1 << 1,          /* NULL only if an argument is, or a group is empty */
    FUNCTION_VOLATILE = 1 << 2,       /* harmless, but different on each call */
    FUNCTION_BARE = 1 << 3,           /* written without parentheses */
    FUNCTION_GRAMMAR = 1 << 4,        /* part of the grammar, so that no user can overload it */
    FUNCTION_SCALAR_IF_MANY = 1 << 5, /* an aggregate only when it has one argument */
    FUNCTION_DEFAULTS_TO_NOW = 1 << 6,
    FUNCTION_AFTER_FORMAT = 1 << 7, /* its moment comes second */
    FUNCTION_FROM_TODAY = 1 << 8,   /* with one argument, measures from today */
};

/* Pure functions that behave alike. A function in no group is refused. */
typedef struct {
    SqlFunctionKind kind;
    SqlReturns returns;
    TypeKind type; /* for RETURNS_FIXED */
    unsigned flags;
    const char *names;   /* lower case, separated by spaces */
    const char *columns; /* of a function that returns rows of several columns */
    SqlClock clock;
} SqlFunction;

/* Optional syntax. */
enum {
    SYNTAX_BRACKET_NAMES = 1 << 0, /* [name] and `name` */
    SYNTAX_STRING_NAMES = 1 << 1,  /* 'name' where only a name can stand */
    SYNTAX_RICH_STRINGS = 1 << 2, /* E'…', U&'…', B'…', $tag$…$tag$, and strings continued */
    SYNTAX_NESTED_COMMENTS = 1 << 3,
    SYNTAX_SYMBOL_RUNS = 1 << 4,     /* any run of operator characters is one token */
    SYNTAX_COLON_CAST = 1 << 5,      /* x::type */
    SYNTAX_TYPED_LITERALS = 1 << 6,  /* DATE '2026-01-01', INTERVAL '1' DAY */
    SYNTAX_FREE_TYPE_NAMES = 1 << 7, /* any words name a type */
    SYNTAX_ARRAYS = 1 << 8,          /* ARRAY[…], x[1], ROW(…), (x).member */
    SYNTAX_QUANTIFIERS = 1 << 9,     /* = ANY (…) */
    SYNTAX_WORDY_CALLS = 1 << 10,    /* EXTRACT(a FROM b), WITHIN GROUP, name => value */
    SYNTAX_GROUPING_SETS = 1 << 11,
    SYNTAX_DISTINCT_ON = 1 << 12,
    SYNTAX_NESTED_TERMS = 1 << 13, /* (SELECT …) UNION ALL (…), with INTERSECT binding tighter */
    SYNTAX_FETCH = 1 << 14,        /* FETCH FIRST, LIMIT ALL, and OFFSET alone */
    SYNTAX_LIMIT_COMMA = 1 << 15,  /* LIMIT offset, count */
    SYNTAX_RICH_FROM = 1 << 16,    /* LATERAL, ONLY, TABLESAMPLE, ROWS FROM, alias(columns) */
    SYNTAX_FLAT_JOINS = 1 << 17,   /* a comma is a join like any other; ON is optional */
    SYNTAX_INDEX_HINTS = 1 << 18,
    SYNTAX_IN_TABLE = 1 << 19, /* x IN table */
};

/* Rules of name resolution. */
enum {
    NAMES_IGNORE_CASE = 1 << 0,        /* otherwise unquoted names fold to lower case */
    NAMES_ALIASES_EVERYWHERE = 1 << 1, /* WHERE, HAVING and ON see the select list's aliases */
    NAMES_QUOTED_STRINGS = 1 << 2,     /* an unresolved "word" in a comparison is a string */
    NAMES_LATE_CTES = 1 << 3,   /* always recursive, and resolved where used rather than defined */
    NAMES_WHOLE_ROWS = 1 << 4,  /* a table's name is a value */
    NAMES_FROM_TEXT = 1 << 5,   /* an unnamed result column is called what was written */
    NAMES_REPEAT = 1 << 6,      /* tables may share an alias, and a subquery's columns a name */
    NAMES_USING_FIRST = 1 << 7, /* `*` puts the columns of USING first */
};

typedef struct {
    gsize built;
    GHashTable *reserved, *functions;
} SqlDialectIndex;

typedef struct {
    const char *name;   /* for --dialect */
    const char *title;  /* for people */
    const char *advice; /* for someone who writes another dialect */
    unsigned syntax;
    unsigned names;
    size_t longest_name;                     /* in bytes; longer ones are cut. 0 for no limit */
    bool exact_decimals;                     /* 0.1 and AVG of integers are exact */
    bool nulls_sort_high;                    /* last when ascending, first when descending */
    const char *builtin_schema;              /* may qualify a built-in function or type */
    const char *reserved;                    /* words that are names only in quotes */
    const char *types;                       /* that a cast may name; NULL for any */
    const SqlOperator *operators;            /* longer spellings first; ends with a NULL spelling */
    const SqlFunction *functions;            /* ends with NULL names */
    const char *clock_literals[CLOCK_KINDS]; /* g_date_time_format patterns */
    const struct SqlPhrases *phrases;
    SqlDialectIndex *index; /* built on first use, then constant */
} SqlDialect;

extern const SqlDialect SQL_SQLITE, SQL_POSTGRES;
extern const SqlDialect *const SQL_DIALECTS[]; /* ends with NULL */

const SqlDialect *sql_dialect_named(const char *name, Error *error);

bool sql_is_reserved(const SqlDialect *dialect, const char *word);

/* The pure built-in called `name`, or NULL. */
const SqlFunction *sql_function_named(const SqlDialect *dialect, const char *name);
/* The first dialect that has such a built-in, or NULL. */
const SqlDialect *sql_dialect_with_function(const char *name);
StringList sql_function_names(Arena *arena, const SqlDialect *dialect);

/* The dialect's operator for `meaning`, which it must have. */
const SqlOperator *sql_operator_for(const SqlDialect *dialect, SqlOp meaning, bool negated);

/* Whether two names, as the lexer or the catalog gives them, name the same thing. */
bool sql_names_match(const SqlDialect *dialect, const char *a, const char *b);
