/* In "id IN (SELECT id FROM t)", if t has no id then the name reaches the outer row, and every row
 * matches itself. So does it in "WHERE o.id = o.id", written where two tables were meant. */
#include "check/checker.h"

static void check_self_comparison(Checker *checker, const SqlExpr *equality)
{
    const SqlExpr *left = equality->args.items[0];
    /* Of a float, this is a test for NaN. */
    if (left->kind == EXPR_COLUMN && left->type.kind != TYPE_FLOAT &&
        sql_same_expr(left, equality->args.items[1]))
        report(checker, SEVERITY_ERROR, "Name a different table on each side.",
               "%s compares a column with itself, so it links nothing", shown(checker, equality));
}

void check_outer_column(Checker *checker, const Site *site)
{
    if (sql_is_op(site->expr, OP_EQUAL) && (site->clause == IN_WHERE || site->clause == IN_JOIN))
        check_self_comparison(checker, site->expr);
    const SqlQuery *inner = site->expr->query;
    if (!inner || !inner->from ||
        !(sql_is_op(site->expr, OP_IN) || site->expr->kind == EXPR_QUANTIFIED))
        return;
    VEC_EACH (field, inner->fields)
        if (field->expr->kind == EXPR_COLUMN && field->expr->is_outer)
            report(checker, SEVERITY_ERROR,
                   say(checker, "Select a column of %s in the subquery.",
                       source_label(inner->sources.items[0])),
                   "the subquery selects %s from the outer query, not from its own table",
                   shown(checker, field->expr));
}
