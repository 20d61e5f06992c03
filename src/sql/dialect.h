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
    CLOCK_UTC_DATE,
    CLOCK_UTC_TIMESTAMP,
    CLOCK_EPOCH,    /* seconds since 1970, from a function that is given no argument */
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
    FUNCTION_UNIT_FIRST = 1 << 9,   /* its first argument may be a bare unit of time, such as DAY */
    FUNCTION_UNIT_SECOND = 1 << 10,
    FUNCTION_TAKES_LAMBDA = 1 << 11,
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

/* How text and names are written, where that is not as the standard has it. */
enum {
    LEXIS_BACKTICKS = 1 << 0,     /* `name`; and "text" is a string */
    LEXIS_BACKSLASHES = 1 << 1,   /* escape in every string */
    LEXIS_PLAIN_ESCAPES = 1 << 2, /* but give no character by its number, and \% stays as it is */
    LEXIS_HASH_COMMENTS = 1 << 3, /* and -- starts a comment only before a space */
    LEXIS_SLASH_COMMENTS = 1 << 4,
    LEXIS_DOLLAR_STRINGS = 1 << 5, /* $$…$$ */
    LEXIS_INTRODUCERS = 1 << 6,    /* _utf8mb4'…' and N'…' */
};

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
    SYNTAX_RICH_FROM = 1 << 16,    /* LATERAL, TABLESAMPLE, alias(columns) */
    SYNTAX_FLAT_JOINS = 1 << 17,   /* a comma is a join like any other; ON is optional */
    SYNTAX_INDEX_HINTS = 1 << 18,
    SYNTAX_IN_TABLE = 1 << 19, /* x IN table */
    SYNTAX_ONLY = 1 << 20,     /* ONLY table, ROWS FROM, and a select list that is empty */
    SYNTAX_QUALIFY = 1 << 21,
    SYNTAX_SHORTHAND = 1 << 22, /* GROUP BY ALL, * EXCLUDE (a), * REPLACE (a AS b), a last comma */
    SYNTAX_FROM_FIRST = 1 << 23,
    SYNTAX_TOP = 1 << 24, /* SELECT TOP n, and MINUS */
    SYNTAX_OPTIONAL_ON = 1 << 25,
    SYNTAX_LOOSE_INTERVALS = 1 << 26,  /* INTERVAL n DAY */
    SYNTAX_TRY_CAST = 1 << 27,         /* and types within types: ARRAY(INTEGER) */
    SYNTAX_BRACKET_LITERALS = 1 << 28, /* [1, 2] and {'a': 1} */
    SYNTAX_COLON_PATHS = 1 << 29,      /* x:a.b */
    SYNTAX_TABLE_CALLS = 1 << 30,      /* TABLE(f(…)) */
};

/* What a dialect lacks or writes in a way of its own. It is read in the usual way as well. */
enum {
    WRITES_WITH_ROLLUP = 1 << 0,
    WRITES_OFFSET_FIRST = 1 << 1,
    WRITES_NULLS_INSIDE = 1 << 2, /* f(x IGNORE NULLS) */
    WRITES_LAMBDA_WORD = 1 << 3,  /* lambda x: x + 1 */
    WRITES_CONVERT = 1 << 4,      /* CONVERT(x, type), and SEPARATOR in a call */
    LACKS_NULLS_ORDER = 1 << 5,
    LACKS_FILTER = 1 << 6,
    LACKS_FULL_JOIN = 1 << 7,
    LACKS_GROUP_ALIASES = 1 << 8,
    LACKS_BARE_OFFSET = 1 << 9,   /* it needs LIMIT NULL */
    LACKS_DATE_STRINGS = 1 << 10, /* a string does not pass for a date */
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
    NAMES_FOLD_UPPER = 1 << 8,
    NAMES_EARLIER_ALIASES = 1 << 9, /* a select item sees the aliases before it */
    NAMES_HAVING_ALIASES = 1 << 10, /* in HAVING, an alias hides a column that is not grouped */
    NAMES_ORDER_ALIASES = 1 << 11,  /* in an expression of ORDER BY, an alias hides a column */
    NAMES_ALWAYS_LATERAL = 1 << 12,
    NAMES_MEMBERS = 1 << 13,        /* column.member */
    NAMES_SELF_RECURSION = 1 << 14, /* a CTE may read itself without RECURSIVE */
    /* The engine's finer rules are unstated, or differ between its versions. So the binder spells
     * out whatever could be read in two ways; see bind_pin.c. */
    NAMES_UNSETTLED = 1 << 15,
    NAMES_VIEW_SCHEMA =
        1 << 16, /* in a view, a bare name is first looked for in the view's schema */
    NAMES_DATABASE_SCHEMA = 1 << 17, /* the first part of a.b may be either */
    NAMES_WIDE_CASE = 1 << 18,       /* the engine ignores the case of letters beyond ASCII too */
    NAMES_ANONYMOUS =
        1 << 19, /* the columns of VALUES and UNNEST have none, nor a USING column a table's */
};

typedef enum { NULLS_SORT_LOW, NULLS_SORT_HIGH, NULLS_SORT_LAST } SqlNullsPlace;

/* What one integer divided by another gives. */
typedef enum { DIVISION_WHOLE, DIVISION_DECIMAL, DIVISION_FLOAT } SqlDivision;

/* A type that the engine's CAST does not know, and the one that is meant. */
typedef struct {
    const char *written; /* separated by spaces */
    const char *meant;
    const char *size; /* if it is given none; may be NULL */
} SqlTypeAlias;

typedef struct {
    gsize built;
    GHashTable *reserved, *functions;
} SqlDialectIndex;

typedef struct {
    const char *name;   /* for --dialect */
    const char *title;  /* for people */
    const char *advice; /* for someone who writes another dialect */
    unsigned lexis, syntax, writing, names;
    size_t longest_name; /* in bytes; longer ones are cut. 0 for no limit */
    bool exact_decimals; /* 0.1 and AVG of integers are exact */
    bool widens_dates;   /* a function of a moment takes a date for an instant */
    SqlDivision division;
    SqlNullsPlace nulls;
    const char *builtin_schema; /* may qualify a built-in function or type */
    const char *values_stem;    /* of the columns of VALUES, from 0; NULL for column1, column2… */
    const char *reserved;       /* words that are names only in quotes */
    const char *types;          /* that a cast may name; NULL for any */
    const SqlTypeAlias *type_aliases;        /* may be NULL; ends with NULL */
    const SqlOperator *operators;            /* longer spellings first; ends with a NULL spelling */
    const SqlFunction *functions;            /* ends with NULL names */
    const char *clock_literals[CLOCK_KINDS]; /* g_date_time_format patterns */
    const struct SqlPhrases *phrases;
    SqlDialectIndex *index; /* built on first use, then constant */
} SqlDialect;

extern const SqlDialect SQL_SQLITE, SQL_POSTGRES, SQL_DUCKDB, SQL_MYSQL, SQL_TRINO, SQL_SNOWFLAKE;
extern const SqlDialect *const SQL_DIALECTS[]; /* ends with NULL */

const SqlDialect *sql_dialect_named(const char *name, Error *error);

/* Whether NULLs come first in a sort that does not say. */
static inline bool sql_nulls_lead(const SqlDialect *dialect, bool descending)
{
    return dialect->nulls != NULLS_SORT_LAST && descending == (dialect->nulls == NULLS_SORT_HIGH);
}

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
