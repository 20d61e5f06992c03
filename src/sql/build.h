/* Makes tree nodes in code. Names and text are borrowed, and must outlive the arena's tree. What is
 * built can be printed at once: the printer adds every quote and parenthesis that is needed. */
#pragma once

#include "sql/tree.h"

SqlExpr *sql_new_expr(Arena *arena, SqlExprKind kind, uint32_t offset);
SqlQuery *sql_new_query(Arena *arena, SqlQueryKind kind, uint32_t offset);
SqlSource *sql_new_source(Arena *arena, SqlSourceKind kind, uint32_t offset);

/* A literal of the given kind; see SqlExprKind for what its text is. */
SqlExpr *sql_literal(Arena *arena, SqlExprKind kind, const char *text);

/* A reference that is already bound to `field`. */
SqlExpr *sql_field_reference(Arena *arena, SqlField *field, uint32_t offset);

/* `right` is NULL for an operator with one operand. */
SqlExpr *sql_operation(Arena *arena, const SqlOperator *op, SqlExpr *left, SqlExpr *right);

/* A call with one argument, or none when `argument` is NULL. */
SqlExpr *sql_call(Arena *arena, const char *name, SqlExpr *argument);

void sql_add_item(Arena *arena, SqlQuery *select, SqlExpr *expr, const char *alias);

/* SELECT * FROM source. */
SqlQuery *sql_select_star(Arena *arena, SqlSource *source);
