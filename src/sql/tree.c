#include "sql/tree.h"

#include "base/text.h"

bool sql_is_call(const SqlExpr *expr, const char *names)
{
    return expr->kind == EXPR_CALL && text_in_words(sql_last_name(&expr->path), names);
}

const char *sql_source_name(const SqlSource *source)
{
    if (source->alias.text)
        return source->alias.text;
    if (source->kind == SOURCE_FUNCTION)
        return sql_last_name(&source->calls.items[0]->path);
    return source->kind == SOURCE_TABLE ? sql_last_name(&source->path) : NULL;
}

void sql_add_conjuncts(Arena *arena, SqlExprList *conjuncts, SqlExpr *condition)
{
    if (!condition)
        return;
    if (!sql_is_op(condition, OP_AND)) {
        VEC_PUSH(arena, conjuncts, condition);
        return;
    }
    VEC_EACH (term, condition->args)
        sql_add_conjuncts(arena, conjuncts, term);
}

SqlExpr *sql_unalias(const SqlExpr *expr)
{
    bool is_alias = expr->field && !expr->field->source && expr->field->expr;
    return is_alias ? expr->field->expr : (SqlExpr *)expr;
}

static bool same_path(const SqlNames *a, const SqlNames *b)
{
    return a->count == b->count &&
           (a->count == 0 || text_equal_folded(sql_last_name(a), sql_last_name(b)));
}

static bool same_call(const SqlCall *a, const SqlCall *b)
{
    if (a->over || b->over || a->order_by.count || b->order_by.count || !a->function ||
        a->function->flags & FUNCTION_VOLATILE)
        return false;
    return a->star == b->star && text_equal(a->separator, b->separator) &&
           a->distinct == b->distinct &&
           (a->filter && b->filter ? sql_same_expr(a->filter, b->filter) : a->filter == b->filter);
}

static bool same_node(const SqlExpr *a, const SqlExpr *b)
{
    if (a->kind != b->kind || a->query || b->query || a->args.count != b->args.count ||
        a->op != b->op || a->has_subject != b->has_subject || !text_equal(a->text, b->text))
        return false;
    switch (a->kind) {
    case EXPR_COLUMN:
    case EXPR_STAR: return a->field == b->field && a->whole_row == b->whole_row;
    case EXPR_CALL: return same_path(&a->path, &b->path) && same_call(a->call, b->call);
    case EXPR_CAST:
        return text_equal_folded(a->target->name.text, b->target->name.text) &&
               text_equal(a->target->modifiers, b->target->modifiers);
    default: return same_path(&a->path, &b->path);
    }
}

bool sql_same_expr(const SqlExpr *a, const SqlExpr *b)
{
    a = sql_unalias(a);
    b = sql_unalias(b);
    if (a == b)
        return true;
    if (!same_node(a, b))
        return false;
    for (size_t i = 0; i < a->args.count; i++)
        if (!text_equal(a->args.items[i]->lead, b->args.items[i]->lead) ||
            !sql_same_expr(a->args.items[i], b->args.items[i]))
            return false;
    return true;
}

bool sql_has_grouping_sets(const SqlQuery *query)
{
    VEC_EACH (term, query->group_by)
        if (term->kind == EXPR_GROUPING)
            return true;
    return false;
}

bool sql_integer_value(int64_t *out, const SqlExpr *expr)
{
    int sign = 1;
    for (; sql_is_op(expr, OP_SIGN) && expr->op->precedence == BINDS_SIGN;
         expr = expr->args.items[0])
        sign *= expr->op->spelling[0] == '-' ? -1 : 1;
    if (expr->kind != EXPR_NUMBER)
        return false;
    g_auto(GStrv) groups = g_strsplit(expr->text, "_", -1);
    g_autofree char *digits = g_strjoinv("", groups);
    char *end = NULL;
    *out = sign * g_ascii_strtoll(digits, &end, strpbrk(digits, "xX") ? 16 : 10);
    return !*end;
}

bool sql_passes_on(const SqlExpr *expr, size_t position)
{
    if (expr->kind == EXPR_CASE)
        return position + 1 == expr->args.count ||
               (position >= expr->has_subject && (position - expr->has_subject) % 2 == 1);
    return sql_is_call(expr, "coalesce ifnull") || (position > 0 && sql_is_call(expr, "iif if")) ||
           (position == 0 && sql_is_call(expr, "nullif"));
}
