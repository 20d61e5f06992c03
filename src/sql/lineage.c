#include "sql/lineage.h"

#include "sql/walk.h"

/* Names are followed through work lists, since a chain of CTEs can be longer than a stack is deep.
 */

SqlLineage *sql_lineage_new(Arena *arena)
{
    SqlLineage *lineage = ARENA_NEW(arena, SqlLineage);
    lineage->arena = arena;
    lineage->seen =
        arena_defer(arena, (GDestroyNotify)g_hash_table_unref, g_hash_table_new(NULL, NULL));
    return lineage;
}

static bool is_new(SqlLineage *lineage, const void *node)
{
    return g_hash_table_add(lineage->seen, (void *)node);
}

static void queue_field(SqlLineage *lineage, SqlField *field)
{
    if (is_new(lineage, field))
        VEC_PUSH(lineage->arena, &lineage->pending_fields, field);
}

static void queue_fields(SqlLineage *lineage, const SqlFieldList *fields)
{
    VEC_EACH (field, *fields)
        queue_field(lineage, field);
}

static void queue_rows(SqlLineage *lineage, SqlQuery *query)
{
    if (query && is_new(lineage, query))
        VEC_PUSH(lineage->arena, &lineage->pending_queries, query);
}

static SqlWalk follow_expr(SqlExpr *expr, void *payload);

static SqlVisitor follower(SqlLineage *lineage)
{
    return (SqlVisitor){follow_expr, sql_skip_query, lineage};
}

static SqlWalk follow_expr(SqlExpr *expr, void *payload)
{
    SqlLineage *lineage = payload;
    if (expr->field)
        queue_field(lineage, expr->field);
    if (expr->rival)
        queue_field(lineage, expr->rival);
    if (expr->whole_row)
        queue_fields(lineage, &expr->whole_row->fields);
    queue_rows(lineage, expr->query);
    if (expr->query && expr->kind != EXPR_EXISTS)
        queue_fields(lineage, &expr->query->fields);
    SqlVisitor visitor = follower(lineage);
    const SqlWindow *window = expr->call && expr->call->over ? expr->call->over->base : NULL;
    for (; window && is_new(lineage, window); window = window->base)
        sql_walk_window(window, &visitor);
    return WALK_CONTINUE;
}

static void follow(SqlLineage *lineage, SqlExpr *expr)
{
    SqlVisitor visitor = follower(lineage);
    sql_walk_expr(expr, &visitor);
}

static void follow_all(SqlLineage *lineage, const SqlExprList *exprs)
{
    VEC_EACH (expr, *exprs)
        follow(lineage, expr);
}

static void follow_field(SqlLineage *lineage, SqlField *field)
{
    if (field->column && is_new(lineage, field->column))
        VEC_PUSH(lineage->arena, &lineage->columns, field->column);
    queue_fields(lineage, &field->inputs);
    follow(lineage, field->expr);
}

static void follow_source(SqlLineage *lineage, SqlSource *source)
{
    if (!source)
        return;
    if (source->relation)
        VEC_PUSH(lineage->arena, &lineage->tables, source);
    queue_rows(lineage, source->query);
    /* A named index may order the rows by any column. */
    if (source->index_name.text || (source->cte && source->cte->cycle.by.count))
        queue_fields(lineage, &source->fields);
    follow_all(lineage, &source->calls);
    follow_all(lineage, &source->conditions);
    follow(lineage, source->sample.percent);
    follow(lineage, source->sample.seed);
    follow_source(lineage, source->left);
    follow_source(lineage, source->right);
}

/* An engine sorts the rows to compute a window, and leaves them in that order. */
static SqlWalk follow_windows(SqlExpr *expr, void *lineage)
{
    SqlVisitor visitor = follower(lineage);
    for (const SqlWindow *window = expr->call ? expr->call->over : NULL; window;
         window = window->base)
        sql_walk_window(window, &visitor);
    return WALK_CONTINUE;
}

static void follow_rows(SqlLineage *lineage, SqlQuery *query)
{
    bool compares_rows =
        query->terms.count > 1 && !(query->all && query->set_operator == SET_UNION);
    if (query->distinct || query->expands_rows || compares_rows)
        queue_fields(lineage, &query->fields);
    VEC_EACH (term, query->terms)
        queue_rows(lineage, term);
    VEC_EACH (term, query->order_by)
        follow(lineage, term.expr);
    VEC_EACH (item, query->items)
        sql_walk_expr(item->expr, &(SqlVisitor){follow_windows, sql_skip_query, lineage});
    follow_source(lineage, query->from);
    follow_all(lineage, &query->distinct_on);
    follow_all(lineage, &query->group_by);
    follow(lineage, query->where);
    follow(lineage, query->having);
    follow(lineage, query->qualify);
    follow(lineage, query->limit);
    follow(lineage, query->skip);
}

static void drain(SqlLineage *lineage)
{
    SqlFieldList *fields = &lineage->pending_fields;
    SqlQueryList *queries = &lineage->pending_queries;
    while (fields->count || queries->count) {
        if (fields->count)
            follow_field(lineage, fields->items[--fields->count]);
        else
            follow_rows(lineage, queries->items[--queries->count]);
    }
}

void sql_lineage_add_field(SqlLineage *lineage, SqlField *field)
{
    queue_field(lineage, field);
    drain(lineage);
}

void sql_lineage_add_expr(SqlLineage *lineage, SqlExpr *expr)
{
    follow(lineage, expr);
    drain(lineage);
}

void sql_lineage_add_rows(SqlLineage *lineage, SqlQuery *query)
{
    queue_rows(lineage, query);
    drain(lineage);
}

const Column *sql_lineage_sensitive(const SqlLineage *lineage, size_t from)
{
    for (size_t i = from; i < lineage->columns.count; i++)
        if (lineage->columns.items[i]->sensitive)
            return lineage->columns.items[i];
    return NULL;
}

const Column *sql_origin(const SqlExpr *expr, const SqlSource **table)
{
    const SqlField *field = expr->field;
    const SqlField *deepest = NULL;
    while (field) {
        if (field->column)
            deepest = field;
        if (field->source && field->source->cte && field->source->cte->recursive)
            break;
        field = field->inputs.count == 1 ? field->inputs.items[0]
                : field->expr            ? field->expr->field
                                         : NULL;
    }
    if (deepest && table)
        *table = deepest->source;
    return deepest ? deepest->column : NULL;
}
