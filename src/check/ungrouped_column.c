/* SQLite and MySQL let a grouped query select a column that it does not group by, and take the
 * value from any one row of the group. Other engines refuse such a query themselves. */
#include "check/probe.h"

#include "sql/walk.h"

typedef struct {
    Arena *arena;
    SqlFixed *fixed;
    SqlExprList rolled_up; /* the terms of ROLLUP, which fix nothing else in a row of totals */
    SqlExprList loose;     /* values that the group does not fix */
    SqlExprList extremes;
} Search;

static bool is_rolled_up(const Search *search, const SqlExpr *expr)
{
    VEC_EACH (term, search->rolled_up)
        if (sql_same_expr(term, expr))
            return true;
    return false;
}

static SqlWalk find_loose_values(SqlExpr *expr, void *payload)
{
    Search *search = payload;
    if (expr->call && expr->call->aggregates) {
        if (sql_is_call(expr, "min max") &&
            !(search->extremes.count && sql_same_expr(search->extremes.items[0], expr)))
            VEC_PUSH(search->arena, &search->extremes, expr);
        return WALK_PRUNE;
    }
    if (sql_unalias(expr) != expr || sql_expr_is_fixed(search->fixed, expr) ||
        is_rolled_up(search, expr))
        return WALK_PRUNE;
    size_t known = search->loose.count;
    sql_walk_children(expr, &(SqlVisitor){find_loose_values, sql_skip_query, search});
    /* MONTHNAME(day) may be the same throughout a group in which the day is not. */
    bool stands_for_its_parts = search->loose.count > known && is_of_one_row(expr) &&
                                expr->kind != EXPR_ROW && expr->type.kind != TYPE_INTERVAL;
    if (expr->kind == EXPR_COLUMN || stands_for_its_parts) {
        search->loose.count = known;
        VEC_PUSH(search->arena, &search->loose, expr);
    }
    return WALK_PRUNE;
}

/* ORDER BY and LIMIT, since a group that is not shown does no harm. */
static const char *part_cut(const Checker *checker, const SqlQuery *select)
{
    if (!select->limit || select->skip || !select->order_by.count)
        return "";
    return say(checker, " ORDER BY %s LIMIT %s",
               sql_part_order(checker->arena, checker->dialect, select, &select->order_by),
               part(checker, select, select->limit));
}

void check_ungrouped_column(Checker *checker, const SqlQuery *select)
{
    if (!select->aggregated || !checker->habits->takes_any_row)
        return;
    Search search = {.arena = checker->arena,
                     .fixed = fix_group(sql_fixed_proven(checker->arena, select), select)};
    VEC_EACH (term, select->group_by)
        if (term->kind == EXPR_GROUPING)
            search.rolled_up = term->args;
    SqlVisitor visitor = {find_loose_values, sql_skip_query, &search};
    VEC_EACH (field, select->fields)
        if (field->item || field->expr->field->column == NULL ||
            column_is_readable(field->expr->field->column))
            sql_walk_expr(field->expr, &visitor);
    sql_walk_expr(select->having, &visitor);
    VEC_EACH (term, select->order_by)
        sql_walk_expr(term.expr, &visitor);
    /* Beside a lone MIN or MAX, SQLite promises the values of the row that has it. */
    if (search.extremes.count == 1 && checker->habits->takes_extreme_row)
        return;
    VEC_EACH (value, search.loose) {
        const char *term = part(checker, select, value);
        const Value *most =
            probe(checker, select,
                  "SELECT MAX(n) FROM (SELECT COUNT(DISTINCT %s) + MAX(%s IS NULL) AS n %s%s) AS "
                  "each_group WHERE n > 1",
                  term, term, part_body(checker, select), part_cut(checker, select));
        if (most) {
            report(checker, SEVERITY_ERROR,
                   say(checker, "Add %s to GROUP BY, aggregate it, or leave it out.",
                       shown(checker, value)),
                   "%s is not grouped by, and has up to %s values in a group, of which any one is "
                   "taken",
                   shown(checker, value), most->text);
            return;
        }
    }
}
