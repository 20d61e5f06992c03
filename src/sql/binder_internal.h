/* What the binder's files share.
 *
 *   binder.c      the entry points, errors and views
 *   bind_query.c  select lists and set operations
 *   bind_order.c  ORDER BY and GROUP BY
 *   bind_with.c   common table expressions
 *   bind_from.c   tables, subqueries and functions in FROM
 *   bind_join.c   joins
 *   bind_name.c   column names; bind_hint.c, what to say of one that is unknown
 * bind_pin.c    spelling out what an engine could read in another way
 *   bind_expr.c   expressions and calls
 *   bind_clock.c  readings of the present
 *   infer.c       types and nullability
 *
 * As in the parser, the first error is recorded and the rest of the work winds down by itself. */
#pragma once

#include "base/text.h"
#include "sql/binder.h"
#include "sql/build.h"

/* The names that an expression can see: those of `sources`, and then those of `outer`.
 *
 *   SELECT (SELECT max(b) FROM u WHERE u.k = t.k) FROM t     {u} inside {t}
 *   SELECT * FROM t, (SELECT 1 FROM u) AS d                  {u} alone
 *   SELECT * FROM t, LATERAL (SELECT 1 FROM u) AS d          {u} inside {t} */
typedef struct Scope {
    const struct Scope *outer;
    SqlQuery *query;
    SqlSourceList sources;
    bool sees_aliases;
    bool prefers_aliases; /* to columns of the same name */
} Scope;

/* The CTEs of one WITH clause. */
typedef struct WithFrame {
    struct WithFrame *outer;
    SqlQuery *query;
    const Scope *scope; /* what their bodies can see */
    size_t visible;     /* how many of them may be named */
} WithFrame;

typedef struct {
    SqlBinding *binding;
    Arena *arena;
    const SqlDialect *dialect;
    const char *source;
    const Relation *view; /* whose definition is being bound, or NULL */
    SqlQuery *query;      /* the innermost one being bound */
    WithFrame *with;
    unsigned depth;
    size_t work, fields_made;
    const char **doubtful_name; /* see pin_note_doubt */
    bool failed;
    Error *error;
} Binder;

static inline bool follows(const Binder *binder, unsigned rule)
{
    return binder->dialect->names & rule;
}

/* Notes two names that do not match here, but that the engine's own table of letters might match.
 */
void pin_note_doubt(const Binder *binder, const char *a, const char *b);

static inline bool same_name(const Binder *binder, const char *a, const char *b)
{
    bool matches = sql_names_match(binder->dialect, a, b);
    if (!matches && a && b && follows(binder, NAMES_WIDE_CASE))
        pin_note_doubt(binder, a, b);
    return matches;
}

/* The same for the names and aliases of tables, and for schemas. */
static inline bool same_table_name(const Binder *binder, const char *a, const char *b)
{
    return binder->binding->catalog->tables_keep_case ? a && text_equal(a, b)
                                                      : same_name(binder, a, b);
}

/* Records an error, unless there is one already. */
void bind_fail(Binder *binder, ErrorCode code, uint32_t offset, const char *hint,
               const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Counts steps against a bound on the whole job. Returns false once the binder has failed. */
bool bind_spend(Binder *binder, size_t steps);

/* Bracket each step of a recursion; enter returns false when it must not be taken. */
bool bind_enter(Binder *binder, uint32_t offset);
void bind_leave(Binder *binder);

/* Appends a new field to `fields`, which belong to `source` or, when that is NULL, to a query. */
SqlField *bind_add_field(Binder *binder, SqlFieldList *fields, SqlSource *source, const char *name);
/* The same, taking its name, type and value from `input`. */
SqlField *bind_pass_field(Binder *binder, SqlFieldList *fields, SqlSource *source, SqlField *input);

/* A name of the engine's own, given in lower case, as the dialect folds it. */
const char *bind_folded(const Binder *binder, const char *name);

/* A dotted name as the user would write it, for messages. */
const char *bind_spell(const Binder *binder, const SqlNames *path);

SqlQuery *bind_view(Binder *binder, const Relation *view);

void bind_query(Binder *binder, SqlQuery *query, const Scope *outer);

/* Each replaces ALL with the positions of the result columns that it stands for. */
void bind_list_groups(Binder *binder, SqlQuery *select);
void bind_list_order(Binder *binder, SqlQuery *query);
void bind_group_term(Binder *binder, SqlExpr *term, const Scope *scope);
void bind_order_term(Binder *binder, SqlExpr *term, const Scope *scope);
void bind_compound_order_term(Binder *binder, SqlExpr *term, const Scope *scope);

/* Makes the query's CTEs visible through `frame`, and binds them. The caller restores `with`. */
void bind_with(Binder *binder, WithFrame *frame, SqlQuery *query, const Scope *outer);
/* If the table names a CTE, binds it as that and returns true. */
bool bind_cte_reference(Binder *binder, SqlSource *table, const Scope *outer);
/* Whether any enclosing WITH has such a CTE, even one that cannot be named yet. */
bool bind_has_cte(Binder *binder, const char *name);
void bind_add_cte_names(Binder *binder, StringList *names);

/* `left` holds what stands to the left of the source in its FROM clause. */
void bind_source(Binder *binder, SqlSource *source, const Scope *left);
void bind_join(Binder *binder, SqlSource *join, const Scope *left);
/* For dialects whose ON clauses see the whole FROM clause. */
void bind_late_conditions(Binder *binder, SqlSource *source, const Scope *scope);

/* The field called `name` among `fields`, or NULL. Fails if there are two. */
SqlField *bind_find_field(Binder *binder, const SqlFieldList *fields, SqlName name);
/* Makes `expr` refer to `field`, or to a whole row, found in `scope`. */
void bind_to_field(Binder *binder, SqlExpr *expr, SqlField *field, const Scope *scope);
bool bind_try_column(Binder *binder, SqlExpr *column, const Scope *scope);
void bind_column(Binder *binder, SqlExpr *column, const Scope *scope);
/* The fields that `*` or `table.*` stands for; NULL on failure. */
const SqlFieldList *bind_star(Binder *binder, SqlExpr *star, const Scope *scope);

/* Whether the first `count` parts of `path` name the source. */
bool bind_is_named(const Binder *binder, const SqlSource *source, const SqlNames *path,
                   size_t count);
SqlField *bind_find_alias(Binder *binder, const SqlQuery *query, SqlName name);

const char *bind_qualified_name(const Binder *binder, const SqlField *field);
void bind_refuse_column(Binder *binder, const SqlExpr *column, const Scope *scope);
void bind_refuse_star(Binder *binder, const SqlExpr *star, const Scope *scope);

/* These do nothing unless the dialect's names are unsettled. */
void pin_table(Binder *binder, SqlSource *table);
void pin_outer_column(Binder *binder, SqlExpr *column);
void pin_member(Binder *binder, const SqlExpr *member, const Scope *scope);
void pin_unnest(Binder *binder, const SqlExpr *call, const SqlSource *source);
void pin_date_strings(Binder *binder, const SqlExpr *comparison);
void pin_distinct_names(Binder *binder, const SqlSource *source);
/* The items of a select whose FROM is bound, with each star that needs it spelt out. */
void pin_stars(Binder *binder, SqlQuery *select, const Scope *scope);

/* `expr` may be NULL. */
void bind_expr(Binder *binder, SqlExpr *expr, const Scope *scope);
void bind_exprs(Binder *binder, const SqlExprList *exprs, const Scope *scope);
void bind_window(Binder *binder, SqlWindow *window, const Scope *scope);
void bind_type_name(Binder *binder, const SqlTypeName *type);

/* Each takes a node whose children are bound. */
void bind_clock(Binder *binder, SqlExpr *expr);
void infer_expr(const Binder *binder, SqlExpr *expr);
DataType infer_named_type(const Binder *binder, const SqlTypeName *type);
