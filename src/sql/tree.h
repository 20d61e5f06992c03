/* The tree of a query.
 *
 *   SqlQuery ── from ──▶ SqlSource ── left, right ──▶ SqlSource
 *      │                    │  └───── query ────────▶ SqlQuery
 *      └─ items, where… ─▶ SqlExpr ── args, query ──▶ SqlExpr, SqlQuery
 *
 * The parser builds it and the binder fills in the members marked "bound". Those add a second
 * graph, of SqlFields, that leads from each name to the catalog columns behind it. A tree lives in
 * one arena, and may be built or rewritten in code (build.h). */
#pragma once

#include "catalog/catalog.h"
#include "sql/dialect.h"

typedef struct SqlExpr SqlExpr;
typedef struct SqlQuery SqlQuery;
typedef struct SqlSource SqlSource;
typedef struct SqlField SqlField;
typedef struct SqlWindow SqlWindow;

typedef VEC(SqlExpr *) SqlExprList;
typedef VEC(SqlQuery *) SqlQueryList;
typedef VEC(SqlSource *) SqlSourceList;
typedef VEC(SqlField *) SqlFieldList;

/* Sets of positions in a list of fields. No two rows agree on a key, NULLs aside; so an empty key
 * means that there is one row at most. */
typedef VEC(IndexList) SqlKeys;

typedef struct {
    const char *text; /* NULL when absent */
    uint32_t offset;
    bool quoted;
} SqlName;

typedef VEC(SqlName) SqlNames;

typedef struct {
    SqlName schema, name;
    const char *modifiers; /* what follows the name, ready to print: " PRECISION", "(12, 2)[]" */
} SqlTypeName;

typedef enum { NULLS_DEFAULT, NULLS_FIRST, NULLS_LAST } SqlNullsOrder;

typedef struct {
    SqlExpr *expr;
    bool descending;
    SqlNullsOrder nulls;
} SqlOrderTerm;

typedef VEC(SqlOrderTerm) SqlOrder;

typedef struct {
    SqlExpr *distance; /* NULL unless the edge is a distance PRECEDING or FOLLOWING */
    const char *words; /* "PRECEDING", "CURRENT ROW"…; NULL for an end that was left out */
} SqlFrameEdge;

struct SqlWindow {
    SqlName name; /* in a WINDOW clause */
    SqlName base_name;
    bool bare; /* OVER name, without parentheses */
    SqlExprList partition_by;
    SqlOrder order_by;
    const char *frame_unit; /* "ROWS", "RANGE" or "GROUPS"; NULL without a frame */
    SqlFrameEdge start, end;
    const char *exclusion;
    const SqlWindow *base; /* bound */
};

typedef struct {
    bool bare; /* no parentheses, as in CURRENT_DATE */
    bool star; /* COUNT(*) */
    bool distinct;
    bool within_group; /* order_by was written as WITHIN GROUP */
    SqlOrder order_by;
    const char *separator; /* of GROUP_CONCAT; NULL if none is given */
    const char *nulls;     /* "IGNORE NULLS", "RESPECT NULLS" or NULL */
    SqlExpr *filter;
    SqlWindow *over;
    const SqlFunction *function; /* bound; NULL for a function that the policy admits by name */
    bool aggregates;             /* bound: folds a group's rows into one value */
    bool needs_schema;           /* bound: a user's function has the same name */
} SqlCall;

typedef enum {
    EXPR_NULL,
    EXPR_BOOLEAN,  /* text: "TRUE" or "FALSE" */
    EXPR_NUMBER,   /* text */
    EXPR_STRING,   /* text, decoded */
    EXPR_BYTES,    /* text, as written */
    EXPR_KEYWORD,  /* text: YEAR in EXTRACT(YEAR FROM x); "" for a slice's missing bound */
    EXPR_COLUMN,   /* path */
    EXPR_STAR,     /* path: the table, if any; args: EXPR_COLUMNs to exclude, and replacements, each
                      with its `parameter` */
    EXPR_OPERATOR, /* op, args; query for IN; path for COLLATE */
    EXPR_QUANTIFIED, /* text: "ANY" or "ALL"; query or args */
    EXPR_CALL,       /* path, args, call */
    EXPR_CASE,       /* args: [subject] when then … [else] */
    EXPR_CAST,       /* one arg, target; text: "TRY_CAST", or NULL */
    EXPR_SUBQUERY,   /* query */
    EXPR_EXISTS,     /* query */
    EXPR_ARRAY,      /* query or args */
    EXPR_ROW,        /* args */
    EXPR_SUBSCRIPT,  /* args: array and index, or array and both bounds */
    EXPR_MEMBER,     /* one arg, path */
    EXPR_GROUPING,   /* text: "ROLLUP", "CUBE" or "GROUPING SETS"; args */
    EXPR_STRUCT,     /* args: each key, and then its value */
    EXPR_LAMBDA,     /* path: its parameters; one arg */
} SqlExprKind;

struct SqlExpr {
    SqlExprKind kind;
    uint32_t offset;
    const char *text;
    SqlNames path;
    const SqlOperator *op;
    SqlExprList args;
    SqlQuery *query;
    SqlCall *call;
    SqlTypeName *target;
    const char *lead;   /* as an argument: the words before it, in place of a comma ("FROM") */
    SqlName *parameter; /* as an argument: the name in `name => value` */
    bool parenthesized;
    bool has_subject, has_else; /* of a CASE */
    bool spelled_out;           /* a cast as DATE '…'; a row as ROW(…) */
    bool variadic;

    /* Bound. */
    bool nullable;
    bool is_outer; /* names a column of an enclosing query */
    int8_t clock_days;
    SqlClock clock;
    DataType type;
    SqlField *field;      /* what a column, an alias or a position in ORDER BY refers to */
    SqlField *rival;      /* the column that the engine might take the name for instead */
    SqlSource *whole_row; /* what a table's name, used as a value, refers to */
};

typedef struct {
    SqlExpr *expr;
    SqlName alias;
    const char *written; /* the text of the expression, in dialects that name columns by it */
} SqlItem;

/* Bound: one column of a source, or of a query's result. */
struct SqlField {
    const char *name;
    DataType type;
    bool nullable;
    bool hidden;       /* left out of `*` */
    bool is_merged;    /* by USING, in a dialect where its table's name then no longer reaches it */
    SqlSource *source; /* NULL for a query's result */
    size_t index;      /* in the source's or the query's fields */
    const Column *column; /* when the source is a table or view */
    SqlExpr *expr;        /* what computes it, when one expression does */
    SqlItem *item;        /* the select item that it comes from, unless that is a star */
    SqlFieldList inputs;  /* the fields that it takes its value from, in a subquery or a UNION */
};

typedef struct {
    SqlName name;
    SqlNames columns;
    SqlQuery *query;
    const char *materialization; /* "MATERIALIZED", "NOT MATERIALIZED" or NULL */
    struct {
        const char *order; /* "DEPTH" or "BREADTH"; NULL without a SEARCH clause */
        SqlNames by;
        SqlName column;
    } search;
    struct {
        SqlNames by; /* empty without a CYCLE clause */
        SqlName mark, path;
        SqlExpr *marked, *unmarked;
    } cycle;
    enum { CTE_UNBOUND, CTE_BINDING, CTE_BOUND } state;
    bool recursive; /* bound: it reads itself */
} SqlCte;

typedef enum { SOURCE_TABLE, SOURCE_SUBQUERY, SOURCE_FUNCTION, SOURCE_JOIN } SqlSourceKind;
typedef enum { JOIN_COMMA, JOIN_CROSS, JOIN_INNER, JOIN_LEFT, JOIN_RIGHT, JOIN_FULL } SqlJoinType;

typedef struct {
    SqlName name;
    SqlTypeName *type; /* only for a function that returns records */
} SqlColumnAlias;

struct SqlSource {
    SqlSourceKind kind;
    uint32_t offset;
    SqlName alias;
    VEC(SqlColumnAlias) column_aliases;
    bool lateral;

    SqlNames path; /* of a table */
    bool only;
    bool not_indexed;
    SqlName index_name;
    struct {
        const char *method; /* NULL without TABLESAMPLE */
        SqlExpr *percent, *seed;
    } sample;

    /* Of a subquery. Bound for a CTE too, and for a view whose definition could be bound. */
    SqlQuery *query;

    SqlExprList calls; /* of a function source; ROWS FROM may have several */
    bool rows_from, with_ordinality;
    bool in_table; /* TABLE(f(…)) */

    SqlJoinType join;
    SqlSource *left, *right;
    bool natural;
    SqlExpr *on;
    SqlNames using;
    SqlName using_alias;

    /* Bound. */
    const Relation *relation;
    SqlCte *cte;
    SqlFieldList fields;
    SqlFieldList using_fields;
    SqlExprList conditions; /* of a join: the conjuncts of ON, or the equalities of USING */
    bool optional;          /* an outer join may leave it unmatched */
    size_t index;           /* in its query's `sources` */
};

typedef enum { QUERY_SELECT, QUERY_VALUES, QUERY_COMPOUND } SqlQueryKind;
typedef enum { SET_UNION, SET_INTERSECT, SET_EXCEPT } SqlSetOperator;

struct SqlQuery {
    SqlQueryKind kind;
    uint32_t offset;
    VEC(SqlCte *) ctes;
    bool recursive;

    bool distinct;
    SqlExpr *top; /* only while it is parsed; then it is `limit` */
    SqlExprList distinct_on;
    VEC(SqlItem *) items;
    SqlSource *from;
    SqlExpr *where;
    SqlExprList group_by;
    bool group_distinct;
    bool groups_by_all; /* until the binder has listed them */
    SqlExpr *having, *qualify;
    VEC(SqlWindow *) windows;

    SqlExprList rows; /* of VALUES: each an EXPR_ROW */

    /* A compound of one term is a query in parentheses that has further clauses outside them. */
    SqlQueryList terms;
    SqlSetOperator set_operator;
    bool all;

    SqlOrder order_by; /* until it is bound, ALL is a term that is an EXPR_KEYWORD */
    SqlExpr *limit, *skip;
    bool with_ties;

    /* Bound. */
    SqlQuery *parent;
    SqlFieldList fields;
    SqlSourceList sources; /* the leaves of `from`, left to right */
    SqlKeys keys;          /* of a query that is a source; see keys.h for the others */
    bool aggregated;       /* has GROUP BY, HAVING or an aggregate */
    bool correlated;       /* reads a column of an enclosing query */
    bool expands_rows;     /* has a set-returning function outside FROM */
};

/* The last part of a dotted name. */
static inline const char *sql_last_name(const SqlNames *path)
{
    return path->items[path->count - 1].text;
}

static inline bool sql_is_op(const SqlExpr *expr, SqlOp meaning)
{
    return expr->kind == EXPR_OPERATOR && expr->op->meaning == meaning;
}

static inline bool sql_is_comparison(const SqlExpr *expr)
{
    return expr->kind == EXPR_OPERATOR && expr->op->meaning >= OP_EQUAL &&
           expr->op->meaning <= OP_LIKE;
}

static inline bool sql_is_literal(const SqlExpr *expr)
{
    return expr->kind <= EXPR_BYTES;
}

/* Whether `expr` calls one of the space-separated functions. */
bool sql_is_call(const SqlExpr *expr, const char *names);

/* Whether the operand at that position may become the expression's value: a result of a CASE, or an
 * argument of COALESCE. */
bool sql_passes_on(const SqlExpr *expr, size_t position);

/* The name by which a query refers to a source, or NULL if it has none. */
const char *sql_source_name(const SqlSource *source);

/* Appends the terms that `condition` joins with AND. `condition` may be NULL. */
void sql_add_conjuncts(Arena *arena, SqlExprList *conjuncts, SqlExpr *condition);

/* The select item that an alias or a position stands for; any other expression is itself. */
SqlExpr *sql_unalias(const SqlExpr *expr);

/* Whether two bound expressions always have the same value. May miss cases; never errs. */
bool sql_same_expr(const SqlExpr *a, const SqlExpr *b);

/* Whether the query groups by ROLLUP, CUBE or GROUPING SETS. */
bool sql_has_grouping_sets(const SqlQuery *query);

/* The value of an integer literal, with any signs before it. */
bool sql_integer_value(int64_t *out, const SqlExpr *expr);
