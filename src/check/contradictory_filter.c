/* Conditions that no row can meet together, such as year = 2025 AND year = 2026. */
#include "check/checker.h"

#include "base/calendar.h"

enum { MOST_BOUNDS = 200 };

/* value >= limit, value < limit, and so on; an equality is one of each. */
typedef struct {
    const SqlExpr *condition, *value, *limit;
    bool is_lower, is_strict;
} Bound;

typedef VEC(Bound) Bounds;

static const SqlExpr *literal_of(const SqlExpr *expr)
{
    if (expr->kind == EXPR_CAST && type_is_dated(expr->type.kind))
        expr = expr->args.items[0];
    return (expr->kind == EXPR_NUMBER || expr->kind == EXPR_STRING) && !expr->clock ? expr : NULL;
}

static void add_bounds(Arena *arena, Bounds *bounds, const SqlExpr *condition)
{
    if (!sql_is_comparison(condition) || condition->op->negated || condition->args.count < 2)
        return;
    SqlOp op = condition->op->meaning;
    const SqlExpr *value = condition->args.items[0];
    const SqlExpr *first = literal_of(condition->args.items[1]);
    const SqlExpr *last = literal_of(condition->args.items[condition->args.count - 1]);
    bool is_range = op == OP_EQUAL || op == OP_BETWEEN;
    if (first && (is_range || op == OP_GREATER || op == OP_GREATER_EQUAL))
        VEC_PUSH(arena, bounds, (Bound){condition, value, first, true, op == OP_GREATER});
    if (last && (is_range || op == OP_LESS || op == OP_LESS_EQUAL))
        VEC_PUSH(arena, bounds, (Bound){condition, value, last, false, op == OP_LESS});
}

static bool exclude_each_other(const Bound *lower, const Bound *upper)
{
    const char *low = lower->limit->text;
    const char *high = upper->limit->text;
    bool both_equal =
        sql_is_op(lower->condition, OP_EQUAL) && sql_is_op(upper->condition, OP_EQUAL);
    double gap = 0;
    if (lower->limit->kind != upper->limit->kind)
        return false;
    if (lower->limit->kind == EXPR_NUMBER && (both_equal || lower->value->type.kind != TYPE_TEXT))
        gap = g_ascii_strtod(low, NULL) - g_ascii_strtod(high, NULL);
    else if (calendar_starts_with_date(low) && calendar_starts_with_date(high) &&
             strlen(low) == strlen(high))
        gap = (strcmp(low, high) > 0) - (strcmp(low, high) < 0);
    else /* Other text has an order only under a collation, which may ignore case. */
        return both_equal && lower->value->type.kind == TYPE_TEXT &&
               g_ascii_strcasecmp(low, high) > 0;
    return gap > 0 || (gap == 0 && (lower->is_strict || upper->is_strict));
}

void check_contradictory_filter(Checker *checker, const SqlQuery *select)
{
    Bounds bounds = {0};
    SqlExprList conditions = conditions_of(checker, select, false);
    sql_add_conjuncts(checker->arena, &conditions, select->having);
    VEC_EACH (condition, conditions)
        if (bounds.count < MOST_BOUNDS)
            add_bounds(checker->arena, &bounds, condition);
    VEC_EACH (lower, bounds) {
        VEC_EACH (upper, bounds) {
            if (!lower.is_lower || upper.is_lower || is_constant(lower.value) ||
                !sql_same_expr(lower.value, upper.value) || !exclude_each_other(&lower, &upper))
                continue;
            if (lower.condition == upper.condition)
                report(checker, SEVERITY_ERROR, "Put the lower bound first.", "no row can meet %s",
                       shown(checker, lower.condition));
            else
                report(checker, SEVERITY_ERROR,
                       "For either, use OR or IN. For things that have both, use INTERSECT or two "
                       "EXISTS.",
                       "no row can meet both %s and %s", shown(checker, lower.condition),
                       shown(checker, upper.condition));
        }
    }
}
