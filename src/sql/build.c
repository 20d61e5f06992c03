#include "sql/build.h"

SqlExpr *sql_new_expr(Arena *arena, SqlExprKind kind, uint32_t offset)
{
    SqlExpr *expr = ARENA_NEW(arena, SqlExpr);
    expr->kind = kind;
    expr->offset = offset;
    if (kind == EXPR_CALL)
        expr->call = ARENA_NEW(arena, SqlCall);
    return expr;
}

SqlQuery *sql_new_query(Arena *arena, SqlQueryKind kind, uint32_t offset)
{
    SqlQuery *query = ARENA_NEW(arena, SqlQuery);
    query->kind = kind;
    query->offset = offset;
    return query;
}

SqlSource *sql_new_source(Arena *arena, SqlSourceKind kind, uint32_t offset)
{
    SqlSource *source = ARENA_NEW(arena, SqlSource);
    source->kind = kind;
    source->offset = offset;
    return source;
}

SqlExpr *sql_literal(Arena *arena, SqlExprKind kind, const char *text)
{
    SqlExpr *literal = sql_new_expr(arena, kind, 0);
    literal->text = text;
    return literal;
}

SqlExpr *sql_field_reference(Arena *arena, SqlField *field, uint32_t offset)
{
    SqlExpr *reference = sql_new_expr(arena, EXPR_COLUMN, offset);
    const char *table = field->source ? sql_source_name(field->source) : NULL;
    if (table)
        VEC_PUSH(arena, &reference->path, (SqlName){.text = table});
    VEC_PUSH(arena, &reference->path, (SqlName){.text = field->name});
    reference->field = field;
    reference->type = field->type;
    reference->nullable = field->nullable;
    return reference;
}

SqlExpr *sql_operation(Arena *arena, const SqlOperator *op, SqlExpr *left, SqlExpr *right)
{
    SqlExpr *operation = sql_new_expr(arena, EXPR_OPERATOR, left->offset);
    operation->op = op;
    VEC_PUSH(arena, &operation->args, left);
    if (right)
        VEC_PUSH(arena, &operation->args, right);
    return operation;
}

SqlExpr *sql_call(Arena *arena, const char *name, SqlExpr *argument)
{
    SqlExpr *call = sql_new_expr(arena, EXPR_CALL, 0);
    VEC_PUSH(arena, &call->path, (SqlName){.text = name});
    if (argument)
        VEC_PUSH(arena, &call->args, argument);
    return call;
}

void sql_add_item(Arena *arena, SqlQuery *select, SqlExpr *expr, const char *alias)
{
    SqlItem *item = ARENA_NEW(arena, SqlItem);
    item->expr = expr;
    item->alias.text = alias;
    VEC_PUSH(arena, &select->items, item);
}

SqlQuery *sql_select_star(Arena *arena, SqlSource *source)
{
    SqlQuery *select = sql_new_query(arena, QUERY_SELECT, source->offset);
    sql_add_item(arena, select, sql_new_expr(arena, EXPR_STAR, source->offset), NULL);
    select->from = source;
    return select;
}
