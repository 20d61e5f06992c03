/* A subquery that stands for one value, but has several. SQLite takes the first without complaint;
 * other engines refuse the query themselves. */
#include "check/probe.h"

void check_many_rows(Checker *checker, const Site *site)
{
    const SqlQuery *inner = site->expr->query;
    if (site->expr->kind != EXPR_SUBQUERY || !checker->habits->is_loosely_typed ||
        inner->fields.count != 1)
        return;
    SqlKeys keys = sql_find_keys(checker->arena, inner);
    if (keys.count && keys.items[0].count == 0)
        return;
    SqlQuery place = place_of(inner);
    const Value *count = probe(checker, &place,
                               "WITH querent_set (v) AS (%s) SELECT COUNT(DISTINCT v) FROM "
                               "querent_set HAVING COUNT(DISTINCT v) > 1",
                               sql_part_query(checker->arena, checker->dialect, &place, inner));
    if (count)
        report(
            checker, SEVERITY_ERROR,
            "Use IN to match any of them, or pick one with an aggregate or ORDER BY and LIMIT 1.",
            "the subquery for %s has %s values, and only the first is used",
            inner->fields.items[0]->name, count->text);
}
