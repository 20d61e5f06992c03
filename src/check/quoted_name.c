/* ORDER BY 'Total Sales' sorts by a string, though AS 'Total Sales' gave a column that name. */
#include "check/checker.h"

static const SqlField *field_named(const SqlFieldList *fields, const SqlExpr *string)
{
    VEC_EACH (field, *fields)
        if (text_equal_folded(field->name, string->text))
            return field;
    return NULL;
}

/* The column that a string spells, or NULL. SELECT 'web' AS web … GROUP BY 'web' is meant. */
static const SqlField *column_spelt(const SqlQuery *select, const SqlExpr *expr)
{
    if (expr->kind != EXPR_STRING)
        return NULL;
    VEC_EACH (item, select->items)
        if (sql_same_expr(item->expr, expr))
            return NULL;
    const SqlField *field = field_named(&select->fields, expr);
    return field || !select->from ? field : field_named(&select->from->fields, expr);
}

static void check_term(Checker *checker, const SqlQuery *select, const SqlExpr *term,
                       const char *clause)
{
    const SqlField *field = column_spelt(select, term);
    if (field)
        report(checker, SEVERITY_ERROR,
               say(checker, "Write %s.",
                   sql_quote_name(checker->arena, checker->dialect, field->name)),
               "%s in %s is a string, the same in every row, and not the column of that name",
               shown(checker, term), clause);
    else if (term->kind == EXPR_GROUPING)
        VEC_EACH (member, term->args)
            check_term(checker, select, member, clause);
}

void check_quoted_terms(Checker *checker, const SqlQuery *select)
{
    VEC_EACH (term, select->order_by)
        check_term(checker, select, term.expr, "ORDER BY");
    VEC_EACH (term, select->group_by)
        check_term(checker, select, term, "GROUP BY");
}

void check_quoted_name(Checker *checker, const Site *site)
{
    const SqlExpr *expr = site->expr;
    const SqlWindow *window = expr->call ? expr->call->over : NULL;
    if (window) {
        VEC_EACH (term, window->order_by)
            check_term(checker, site->select, term.expr, "ORDER BY");
        VEC_EACH (term, window->partition_by)
            check_term(checker, site->select, term, "PARTITION BY");
    }
    if (sql_is_comparison(expr) && expr->args.count > 1 && expr->args.items[1]->kind == EXPR_NUMBER)
        check_term(checker, site->select, expr->args.items[0], "a comparison");
}
