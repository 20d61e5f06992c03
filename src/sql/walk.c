#include "sql/walk.h"

static bool walk_list(const SqlExprList *list, const SqlVisitor *visitor)
{
    VEC_EACH (expr, *list)
        if (!sql_walk_expr(expr, visitor))
            return false;
    return true;
}

static bool walk_order(const SqlOrder *order, const SqlVisitor *visitor)
{
    VEC_EACH (term, *order)
        if (!sql_walk_expr(term.expr, visitor))
            return false;
    return true;
}

bool sql_walk_window(const SqlWindow *window, const SqlVisitor *visitor)
{
    return !window ||
           (walk_list(&window->partition_by, visitor) && walk_order(&window->order_by, visitor) &&
            sql_walk_expr(window->start.distance, visitor) &&
            sql_walk_expr(window->end.distance, visitor));
}

bool sql_walk_children(SqlExpr *expr, const SqlVisitor *visitor)
{
    const SqlCall *call = expr->call;
    return walk_list(&expr->args, visitor) && sql_walk_query(expr->query, visitor) &&
           (!call ||
            (walk_order(&call->order_by, visitor) && sql_walk_expr(call->filter, visitor) &&
             sql_walk_window(call->over, visitor)));
}

bool sql_walk_expr(SqlExpr *expr, const SqlVisitor *visitor)
{
    if (!expr)
        return true;
    SqlWalk next = visitor->on_expr ? visitor->on_expr(expr, visitor->payload) : WALK_CONTINUE;
    return next == WALK_CONTINUE ? sql_walk_children(expr, visitor) : next == WALK_PRUNE;
}

static bool walk_source(const SqlSource *source, const SqlVisitor *visitor)
{
    if (!source)
        return true;
    switch (source->kind) {
    case SOURCE_SUBQUERY: return sql_walk_query(source->query, visitor);
    case SOURCE_FUNCTION: return walk_list(&source->calls, visitor);
    case SOURCE_JOIN:
        return walk_source(source->left, visitor) && walk_source(source->right, visitor) &&
               (source->on ? sql_walk_expr(source->on, visitor)
                           : walk_list(&source->conditions, visitor));
    case SOURCE_TABLE: break;
    }
    return sql_walk_expr(source->sample.percent, visitor) &&
           sql_walk_expr(source->sample.seed, visitor);
}

bool sql_walk_clauses(SqlQuery *query, const SqlVisitor *visitor)
{
    VEC_EACH (cte, query->ctes)
        if (!sql_walk_query(cte->query, visitor) || !sql_walk_expr(cte->cycle.marked, visitor) ||
            !sql_walk_expr(cte->cycle.unmarked, visitor))
            return false;
    VEC_EACH (term, query->terms)
        if (!sql_walk_query(term, visitor))
            return false;
    VEC_EACH (item, query->items)
        if (!sql_walk_expr(item->expr, visitor))
            return false;
    VEC_EACH (window, query->windows)
        if (!sql_walk_window(window, visitor))
            return false;
    return walk_list(&query->distinct_on, visitor) && walk_list(&query->rows, visitor) &&
           walk_source(query->from, visitor) && sql_walk_expr(query->where, visitor) &&
           walk_list(&query->group_by, visitor) && sql_walk_expr(query->having, visitor) &&
           sql_walk_expr(query->qualify, visitor) && walk_order(&query->order_by, visitor) &&
           sql_walk_expr(query->limit, visitor) && sql_walk_expr(query->skip, visitor);
}

bool sql_walk_query(SqlQuery *query, const SqlVisitor *visitor)
{
    if (!query)
        return true;
    SqlWalk next = visitor->on_query ? visitor->on_query(query, visitor->payload) : WALK_CONTINUE;
    return next == WALK_CONTINUE ? sql_walk_clauses(query, visitor) : next == WALK_PRUNE;
}

SqlWalk sql_skip_query(G_GNUC_UNUSED SqlQuery *query, G_GNUC_UNUSED void *payload)
{
    return WALK_PRUNE;
}
