/* An outer join that keeps things with no match, and is then undone: by a filter in WHERE that
 * drops them, or by a COUNT(*) that counts each of them as one. */
#include "check/probe.h"

/* Whether the query has a group for each thing on the kept side, and `optional` has many rows to
 * each. */
static bool is_detail_of_groups(const Checker *checker, const SqlQuery *select,
                                const SqlSource *optional)
{
    SqlFixed *by_kept = sql_fixed_new(checker->arena, select);
    VEC_EACH (source, select->sources)
        if (!source->optional)
            sql_fix_source(by_kept, source);
    VEC_EACH (term, select->group_by) {
        SqlSourceList read = sources_read(checker, select, term);
        if (sources_include(&read, optional))
            return false;
    }
    return select->group_by.count && !sql_has_grouping_sets(select) &&
           !sql_source_is_fixed(by_kept, optional);
}

/* Groups with nothing in them would not be shown anyway. */
static bool wants_only_the_largest(const SqlQuery *select)
{
    bool has_floor = select->having && (sql_is_op(select->having, OP_GREATER) ||
                                        sql_is_op(select->having, OP_GREATER_EQUAL));
    return has_floor ||
           (select->limit && select->order_by.count && select->order_by.items[0].descending);
}

static const SqlExpr *optional_column_in(const SqlExpr *condition)
{
    VEC_EACH (operand, condition->args) {
        const SqlExpr *column = operand;
        while ((column->kind == EXPR_CAST ||
                sql_is_call(column, "date strftime date_format to_char year month lower upper "
                                    "extract date_trunc")) &&
               column->args.count)
            column =
                column->args.items[is_constant(column->args.items[0]) ? column->args.count - 1 : 0];
        if (column->field && column->field->source && column->field->source->optional &&
            !column->is_outer && rejects_null(condition, operand))
            return column;
    }
    return NULL;
}

static void check_filter(Checker *checker, const Site *site)
{
    const SqlQuery *select = site->select;
    const SqlExpr *column =
        sql_is_op(site->expr, OP_IS_NULL) ? NULL : optional_column_in(site->expr);
    if (!column || !sources_include(&select->sources, column->field->source) ||
        !is_detail_of_groups(checker, select, column->field->source) ||
        wants_only_the_largest(select))
        return;
    if (probe(checker, select, "SELECT 1 %s%s HAVING COUNT(CASE WHEN %s THEN 1 END) = 0 LIMIT 1",
              part_rows(checker, select, site->expr, NULL), part_groups(checker, select),
              part(checker, select, site->expr)))
        report(checker, SEVERITY_ERROR,
               "Move the condition into the join's ON. If those groups are not wanted, use an "
               "inner join.",
               "%s in WHERE drops the groups that the outer join to %s was to keep",
               shown(checker, site->expr), source_label(column->field->source));
}

/* A column of the optional side that is NULL exactly when the join found no match. `partner`
 * receives what it is matched with. */
static const SqlExpr *match_witness(const SqlExpr **partner, const Checker *checker,
                                    const SqlQuery *select, const SqlSource *optional)
{
    SqlExprList filters = conditions_of(checker, select, false);
    VEC_EACH (filter, filters) {
        SqlSourceList read = sources_read(checker, select, filter);
        if (sources_include(&read, optional))
            return NULL;
    }
    SqlExprList conditions = conditions_of(checker, select, true);
    VEC_EACH (condition, conditions) {
        const SqlExpr *column =
            sql_is_op(condition, OP_EQUAL) ? optional_column_in(condition) : NULL;
        if (column && column->field->source != optional)
            column = condition->args.items[1];
        if (column && column->field && column->field->source == optional) {
            *partner = condition->args.items[condition->args.items[0] == column];
            return column;
        }
    }
    return NULL;
}

static bool is_unique_in_data(Checker *checker, const Column *column)
{
    return probe_is_unique(checker, column->relation, TEXTS(part_column(checker, column)));
}

/* In tables that have no keys, as on many warehouses, the data shows which is the one and which
 * the many. */
static bool is_one_to_many_in_data(Checker *checker, const SqlExpr *one, const SqlExpr *many)
{
    const Column *key = one->field ? one->field->column : NULL;
    return key && many->field->column && !key->relation->unique_keys.count &&
           is_unique_in_data(checker, key) && !is_unique_in_data(checker, many->field->column);
}

/* Otherwise the optional side might be a lookup, and COUNT(*) then rightly counts the kept rows. */
static bool points_at_the_kept_side(Checker *checker, const SqlQuery *select,
                                    const SqlExpr *witness, const SqlExpr *partner)
{
    SqlFixed *fixed = sql_fixed_new(checker->arena, select);
    sql_fix_source(fixed, witness->field->source);
    if (partner->field && sources_include(&select->sources, partner->field->source) &&
        is_one_to_many_in_data(checker, partner, witness))
        sql_fix_source(fixed, partner->field->source);
    VEC_EACH (source, select->sources)
        if (!source->optional && !sql_source_is_fixed(fixed, source))
            return false;
    return true;
}

static void check_count(Checker *checker, const Site *site)
{
    const SqlQuery *select = site->select;
    /* As in COUNT(*) - COUNT(matched), or a CASE that deals with the unmatched itself. */
    if (site->parent &&
        (sql_is_op(site->parent->expr, OP_SUBTRACT) || site->parent->expr->kind == EXPR_CASE))
        return;
    VEC_EACH (source, select->sources) {
        const SqlExpr *partner = NULL;
        const SqlExpr *witness = source->optional && is_detail_of_groups(checker, select, source)
                                     ? match_witness(&partner, checker, select, source)
                                     : NULL;
        if (witness && points_at_the_kept_side(checker, select, witness, partner) &&
            probe(checker, select, "SELECT 1 %s LIMIT 1",
                  part_rows(checker, select, NULL,
                            say(checker, "%s IS NULL", part(checker, select, witness)))))
            report(checker, wants_only_the_largest(select) ? SEVERITY_NOTE : SEVERITY_ERROR,
                   say(checker, "Write COUNT(%s).", shown(checker, witness)),
                   "%s counts 1, not 0, for each row that has no match in %s",
                   shown(checker, site->expr), source_label(source));
    }
}

void check_outer_join(Checker *checker, const Site *site)
{
    const SqlExpr *expr = site->expr;
    if (site->clause == IN_WHERE && !site->parent)
        check_filter(checker, site);
    else if (sql_is_call(expr, "count sum") && expr->call->aggregates && !expr->call->filter &&
             (expr->call->star || (expr->args.count == 1 && sql_is_literal(expr->args.items[0]))))
        check_count(checker, site);
}
