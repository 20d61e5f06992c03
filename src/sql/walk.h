/* Visits every node that is written in a tree, parents before children. It does not follow a name
 * into the CTE or view that it refers to; lineage.h does that. */
#pragma once

#include "sql/tree.h"

typedef enum {
    WALK_CONTINUE,
    WALK_PRUNE, /* skip this node's children */
    WALK_STOP,
} SqlWalk;

/* A callback may be NULL, and may rewrite its node in place. */
typedef struct {
    SqlWalk (*on_expr)(SqlExpr *expr, void *payload);
    SqlWalk (*on_query)(SqlQuery *query, void *payload);
    void *payload;
} SqlVisitor;

/* Each returns false if a callback stopped the walk. A NULL node is skipped. */
bool sql_walk_query(SqlQuery *query, const SqlVisitor *visitor);
bool sql_walk_expr(SqlExpr *expr, const SqlVisitor *visitor);
bool sql_walk_window(const SqlWindow *window, const SqlVisitor *visitor);

/* Like sql_walk_query and sql_walk_expr, without the visit to the node itself. */
bool sql_walk_clauses(SqlQuery *query, const SqlVisitor *visitor);
bool sql_walk_children(SqlExpr *expr, const SqlVisitor *visitor);

/* An on_query callback that keeps a walk out of subqueries. */
SqlWalk sql_skip_query(SqlQuery *query, void *payload);
