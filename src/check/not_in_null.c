/* x NOT IN (…) is never true once the list holds a NULL. */
#include "check/probe.h"

#include <math.h>

static bool is_negated(const Site *site)
{
    bool negated = site->expr->op->negated;
    for (const Site *above = site->parent; above && sql_is_op(above->expr, OP_NOT);
         above = above->parent)
        negated = !negated;
    return negated;
}

/* The subquery of NOT IN, or of its other spelling, <> ALL. */
static const SqlQuery *excluded_set(const Site *site)
{
    const SqlExpr *expr = site->expr;
    if (sql_is_op(expr, OP_IN))
        return is_negated(site) ? expr->query : NULL;
    const SqlExpr *right = sql_is_op(expr, OP_NOT_EQUAL) ? expr->args.items[1] : NULL;
    return right && right->kind == EXPR_QUANTIFIED && text_equal(right->text, "ALL") ? right->query
                                                                                     : NULL;
}

/* The general way comes last, since in MariaDB a WITH clause cannot see those around it. */
static bool holds_null(Checker *checker, const SqlQuery *set)
{
    bool is_cut = set->limit || set->skip || set->distinct_on.count;
    if (!is_cut && set->kind == QUERY_COMPOUND && set->set_operator == SET_UNION) {
        VEC_EACH (term, set->terms)
            if (term->fields.items[0]->nullable && holds_null(checker, term))
                return true;
        return false;
    }
    if (!is_cut && set->kind == QUERY_SELECT)
        return probe(checker, set,
                     "SELECT 1 FROM (SELECT %s AS v %s) AS members WHERE v IS NULL LIMIT 1",
                     part(checker, set, set->fields.items[0]->expr), part_body(checker, set));
    SqlQuery place = place_of(set);
    return probe(checker, &place,
                 "WITH querent_set (v) AS (%s) SELECT 1 FROM querent_set WHERE v IS NULL LIMIT 1",
                 sql_part_query(checker->arena, checker->dialect, &place, set));
}

static void probe_set(Checker *checker, const SqlQuery *set)
{
    if (set->fields.count != 1 || !set->fields.items[0]->nullable)
        return;
    const SqlField *field = set->fields.items[0];
    if (field->expr && is_filtered_non_null(checker, set, field->expr))
        return;
    if (holds_null(checker, set))
        report(checker, SEVERITY_ERROR,
               "Use NOT EXISTS, or leave the NULLs out of the subquery with IS NOT NULL.",
               "the subquery's %s holds NULL, so NOT IN matches no row at all", field->name);
}

/* Whether a NULL in the set would leave the outermost query no row, so that its result can tell. */
static bool decides_every_row(const Checker *checker, const Site *site, const SqlQuery *set)
{
    return site->select == checker->root && site->clause == IN_WHERE && !site->parent &&
           !set->correlated;
}

void check_not_in_null(Checker *checker, const Site *site)
{
    const SqlExpr *expr = site->expr;
    for (size_t i = 1; sql_is_op(expr, OP_IN) && expr->op->negated && i < expr->args.count; i++)
        if (expr->args.items[i]->kind == EXPR_NULL)
            report(checker, SEVERITY_ERROR, "Take NULL out of the list, and add IS NOT NULL.",
                   "%s is never true, because its list holds NULL", shown(checker, expr));
    const SqlQuery *set = excluded_set(site);
    if (set && !decides_every_row(checker, site, set))
        probe_set(checker, set);
}

static bool some_row_passed(const SqlQuery *select, const ResultSet *result)
{
    if (!result->rows.count || !select->aggregated ||
        (select->group_by.count && !sql_has_grouping_sets(select)))
        return result->rows.count > 0;
    VEC_EACH (field, select->fields)
        if (field->expr && sql_is_call(field->expr, "count sum avg min max") &&
            field->expr->call->aggregates &&
            fabs(value_to_double(&result->rows.items[0][field->index])) > 0)
            return true;
    return false;
}

void check_not_in_null_in_result(Checker *checker, const ResultSet *result)
{
    const SqlQuery *select = checker->root;
    if (select->kind != QUERY_SELECT || some_row_passed(select, result))
        return;
    SqlExprList conditions = conditions_of(checker, select, false);
    VEC_EACH (condition, conditions) {
        Site site = {select, IN_WHERE, condition, NULL};
        const SqlQuery *set = excluded_set(&site);
        if (set && decides_every_row(checker, &site, set))
            probe_set(checker, set);
    }
}
