/* Groups that are too fine, because each is one row, or too coarse, because two things share a
 * name. */
#include "check/probe.h"

#include "sql/walk.h"

static SqlWalk find_aggregate(SqlExpr *expr, void *found)
{
    if (!expr->call || !expr->call->aggregates)
        return WALK_CONTINUE;
    *(const SqlExpr **)found = expr;
    return WALK_STOP;
}

void check_grouped_by_key(Checker *checker, const SqlQuery *select)
{
    if (select->sources.count != 1 || !select->from->relation || !select->group_by.count ||
        sql_has_grouping_sets(select) || sql_row_is_fixed(sql_fixed_new(checker->arena, select)) ||
        !sql_row_is_fixed(fix_group(sql_fixed_new(checker->arena, select), select)))
        return;
    const SqlExpr *aggregate = NULL;
    sql_walk_clauses((SqlQuery *)select, &(SqlVisitor){find_aggregate, sql_skip_query, &aggregate});
    if (!aggregate)
        return;
    /* A sum over one row is only needless. A count of one is no answer, unless duplicates were
     * sought. */
    bool is_useless = sql_is_call(aggregate, "count") && !select->having;
    report(checker, is_useless ? SEVERITY_ERROR : SEVERITY_WARNING,
           "Group by what the rows have in common, or aggregate the table that has many rows for "
           "each of these.",
           "the query groups %s by its own key, so %s covers a single row each time",
           source_label(select->from), shown(checker, aggregate));
}

void check_grouped_by_name(Checker *checker, const SqlQuery *select)
{
    if (select->sources.count < 2 || sql_has_grouping_sets(select))
        return;
    VEC_EACH (term, select->group_by) {
        const SqlField *field = sql_unalias(term)->field;
        const Column *name = field ? field->column : NULL;
        const ColumnList *key = name ? &name->relation->primary_key : NULL;
        if (!key || key->count != 1 || !columns_are_readable(key) ||
            !column_names_its_row(checker->arena, name) ||
            !sources_include(&select->sources, field->source) ||
            sql_source_is_fixed(fix_group(sql_fixed_new(checker->arena, select), select),
                                field->source))
            continue;
        const char *column = part_column(checker, name);
        const ResultSet *shared = probe_rows(
            checker, 1,
            "SELECT 1 FROM %s WHERE %s IS NOT NULL GROUP BY %s HAVING COUNT(*) > 1 LIMIT 1",
            part_table(checker, name->relation), column, column);
        const char *identity =
            say(checker, "%s.%s",
                sql_quote_name(checker->arena, checker->dialect, sql_source_name(field->source)),
                sql_quote_name(checker->arena, checker->dialect,
                               field->source->fields.items[key->items[0]->index]->name));
        if (shared && shared->rows.count &&
            probe(checker, select, "SELECT 1 %s%s HAVING COUNT(DISTINCT %s) > 1 LIMIT 1",
                  part_rows(checker, select, NULL, NULL), part_groups(checker, select), identity))
            report(checker, SEVERITY_WARNING, say(checker, "Group by %s as well.", identity),
                   "different rows of %s share a name, and grouping by it merges them",
                   source_label(field->source));
    }
}
