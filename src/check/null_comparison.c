/* x = NULL is never true, and neither is x <> NULL. */
#include "check/checker.h"

static bool compares_with_null(const SqlExpr *expr)
{
    if (expr->kind == EXPR_CASE && expr->has_subject)
        for (size_t i = 1; i + 1 < expr->args.count; i += 2)
            if (expr->args.items[i]->kind == EXPR_NULL)
                return true;
    if (!sql_is_comparison(expr) || sql_is_op(expr, OP_SAME) ||
        (sql_is_op(expr, OP_IN) && expr->op->negated))
        return false;
    VEC_EACH (operand, expr->args)
        if (operand->kind == EXPR_NULL)
            return true;
    return false;
}

void check_null_comparison(Checker *checker, const Site *site)
{
    if (compares_with_null(site->expr))
        report(checker, SEVERITY_ERROR, "Write IS NULL or IS NOT NULL.",
               "%s compares with NULL, which never matches", shown(checker, site->expr));
}
