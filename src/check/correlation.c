#include "check/correlation.h"

#include "sql/walk.h"

bool correlation_is_unravelled(const Checker *checker, const SqlQuery *select)
{
    return checker->habits->limits_correlation && select->correlated && select->from;
}

static bool has_source(const SqlQuery *query, const SqlSource *source)
{
    while (source && source->kind == SOURCE_JOIN)
        source = source->left;
    return sources_include(&query->sources, source);
}

static SqlWalk stop_at_outer_column(SqlExpr *expr, void *payload)
{
    const SqlQuery *select = payload;
    for (const SqlQuery *outer = select->parent; expr->field && outer; outer = outer->parent)
        if (expr->is_outer && has_source(outer, expr->field->source))
            return WALK_STOP;
    return WALK_CONTINUE;
}

bool reads_outward(const SqlQuery *select, const SqlExpr *expr)
{
    return !sql_walk_expr((SqlExpr *)expr,
                          &(SqlVisitor){stop_at_outer_column, NULL, (SqlQuery *)select});
}

Correlation correlation_of(const Checker *checker, const SqlQuery *select, const SqlExpr *condition)
{
    for (size_t side = 0; select->parent && sql_is_op(condition, OP_EQUAL) && side < 2; side++) {
        Correlation link = {condition->args.items[side], condition->args.items[!side]};
        if (link.inner->kind != EXPR_QUANTIFIED && link.outer->kind != EXPR_QUANTIFIED &&
            !reads_outward(select, link.inner) &&
            !sources_read(checker, select, link.outer).count && reads_outward(select, link.outer) &&
            !reads_outward(select->parent, link.outer))
            return link;
    }
    return (Correlation){0};
}

static SqlExprList unravelled_conditions(const Checker *checker, const SqlQuery *select)
{
    return correlation_is_unravelled(checker, select) ? conditions_of(checker, select, false)
                                                      : (SqlExprList){0};
}

bool correlation_is_exact(const Checker *checker, const SqlQuery *select)
{
    SqlExprList conditions = unravelled_conditions(checker, select);
    VEC_EACH (condition, conditions)
        if (reads_outward(select, condition) && !correlation_of(checker, select, condition).inner)
            return false;
    return true;
}

SqlExprList correlation_groups(const Checker *checker, const SqlQuery *select,
                               const SqlExprList *groups)
{
    SqlExprList all = {0};
    SqlExprList conditions = unravelled_conditions(checker, select);
    VEC_EACH (condition, conditions) {
        Correlation link = correlation_of(checker, select, condition);
        if (link.inner)
            VEC_PUSH(checker->arena, &all, link.inner);
    }
    VEC_EACH (term, *groups)
        VEC_PUSH(checker->arena, &all, term);
    return all;
}
