/* Marks each way of reading the present, so that the printer can write the request's own clock. */
#include "sql/binder_internal.h"

#include "sql/walk.h"

static void mark_word(const SqlDialect *dialect, SqlExpr *expr)
{
    static const char *const days[] = {"yesterday", "today", "tomorrow"};
    if (expr->kind != EXPR_STRING)
        return;
    if (dialect->clock_literals[CLOCK_NOW_TEXT] && text_equal_folded(expr->text, "now"))
        expr->clock = CLOCK_NOW_TEXT;
    for (size_t i = 0; dialect->clock_literals[CLOCK_DAY_TEXT] && i < G_N_ELEMENTS(days); i++) {
        if (text_equal_folded(expr->text, days[i])) {
            expr->clock = CLOCK_DAY_TEXT;
            expr->clock_days = (int8_t)((int)i - 1);
        }
    }
}

/* Reaches the 'now' of date(COALESCE(ended, 'now')), but not that of a condition inside it. */
static SqlWalk mark_possible_values(SqlExpr *expr, void *dialect)
{
    mark_word(dialect, expr);
    return expr->kind == EXPR_CASE || sql_is_call(expr, "coalesce ifnull iif if") ? WALK_CONTINUE
                                                                                  : WALK_PRUNE;
}

static void mark_call(Binder *binder, SqlExpr *expr, const SqlFunction *function)
{
    expr->clock = function->clock == CLOCK_EPOCH && expr->args.count ? CLOCK_NONE : function->clock;
    if (function->flags & FUNCTION_FROM_TODAY && expr->args.count == 1) {
        SqlExpr *today = sql_call(binder->arena, "current_date", NULL);
        today->call->bare = true;
        bind_expr(binder, today, &(Scope){.query = binder->query});
        VEC_PUSH(binder->arena, &expr->args, expr->args.items[0]);
        expr->args.items[0] = today;
    }
    if (!(function->flags & FUNCTION_DEFAULTS_TO_NOW))
        return;
    size_t moment = function->flags & FUNCTION_AFTER_FORMAT ? 1 : 0;
    if (expr->args.count == moment) {
        expr->call->star = false; /* date(*) is date() */
        VEC_PUSH(binder->arena, &expr->args, sql_literal(binder->arena, EXPR_STRING, "now"));
    }
    SqlVisitor marker = {mark_possible_values, sql_skip_query, (void *)binder->dialect};
    for (size_t i = moment; i < expr->args.count; i++)
        sql_walk_expr(expr->args.items[i], &marker);
}

/* Whether the engine turns the node's string operands into dates. */
static bool reads_strings_as_dates(const Binder *binder, const SqlExpr *expr)
{
    if (!(binder->dialect->syntax & SYNTAX_TYPED_LITERALS))
        return false;
    if (expr->kind == EXPR_CAST)
        return type_is_dated(infer_named_type(binder, expr->target).kind);
    if (!sql_is_comparison(expr) && !sql_is_op(expr, OP_SUBTRACT) &&
        !sql_is_call(expr, "coalesce greatest least age"))
        return sql_is_call(expr, "date daterange tsrange tstzrange");
    VEC_EACH (operand, expr->args)
        if (type_is_dated(operand->type.kind))
            return true;
    return false;
}

void bind_clock(Binder *binder, SqlExpr *expr)
{
    if (expr->call && expr->call->function)
        mark_call(binder, expr, expr->call->function);
    if (reads_strings_as_dates(binder, expr))
        VEC_EACH (operand, expr->args)
            mark_word(binder->dialect, operand);
}
