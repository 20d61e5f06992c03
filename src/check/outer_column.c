/* In "id IN (SELECT id FROM t)", if t has no id then the name reaches the outer row, and every row
 * matches itself. */
#include "check/checker.h"

void check_outer_column(Checker *checker, const Site *site)
{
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
