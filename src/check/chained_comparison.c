/* 100 < total < 200 compares the first test's 0 or 1 with 200, and so is true for every row. */
#include "check/checker.h"

static bool compares_two(const SqlExpr *expr)
{
    return sql_is_comparison(expr) && expr->op->meaning <= OP_GREATER_EQUAL &&
           expr->args.count == 2;
}

/* As in a > b = TRUE, or a > b = 1. */
static bool tests_truth(const SqlExpr *expr)
{
    const SqlExpr *last = expr->args.items[1];
    int64_t number = 0;
    return last->type.kind == TYPE_BOOLEAN || sql_is_comparison(last) ||
           (expr->op->meaning <= OP_NOT_EQUAL && sql_integer_value(&number, last) &&
            (number == 0 || number == 1));
}

void check_chained_comparison(Checker *checker, const Site *site)
{
    const SqlExpr *expr = site->expr;
    const SqlExpr *first = compares_two(expr) ? expr->args.items[0] : NULL;
    if (!first || !compares_two(first) || first->parenthesized || tests_truth(expr))
        return;
    const char *last = shown(checker, expr->args.items[1]);
    report(checker, SEVERITY_ERROR,
           say(checker, "Write %s AND %s %s %s.", shown(checker, first),
               shown(checker, first->args.items[1]), expr->op->spelling, last),
           "comparisons do not chain: it is the truth of %s, as 0 or 1, that is compared with %s",
           shown(checker, first), last);
}
