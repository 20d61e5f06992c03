/* A ranking whose top places go to NULLs: PostgreSQL sorts them above every value, SQLite below. */
#include "check/probe.h"

/* The position of the result column that the outermost query is ranked by, or SIZE_MAX. */
static size_t shown_position(const Checker *checker, const SqlQuery *select, const SqlExpr *key)
{
    VEC_EACH (field, select->fields)
        if (select == checker->root && sql_same_expr(field->expr, key))
            return field->index;
    return SIZE_MAX;
}

/* The key of a ranking that would put NULLs first, or NULL. */
static const SqlExpr *exposed_key(const Checker *checker, const SqlQuery *select)
{
    if (select->kind != QUERY_SELECT || !select->limit || !select->order_by.count)
        return NULL;
    SqlOrderTerm first = select->order_by.items[0];
    const SqlExpr *key = sql_unalias(first.expr);
    bool nulls_lead =
        first.nulls == NULLS_DEFAULT && first.descending == checker->dialect->nulls_sort_high;
    return nulls_lead && key->nullable && !is_filtered_non_null(checker, select, key) ? key : NULL;
}

static void report_nulls(Checker *checker, const SqlExpr *key)
{
    report(checker, SEVERITY_ERROR, "Add NULLS LAST, or leave those rows out with IS NOT NULL.",
           "rows in which %s is NULL sort first, and take the top places", shown(checker, key));
}

void check_null_first(Checker *checker, const SqlQuery *select)
{
    const SqlExpr *key = exposed_key(checker, select);
    if (key && shown_position(checker, select, key) == SIZE_MAX &&
        probe(checker, select,
              "SELECT 1 FROM (SELECT %s AS v %s) AS ranked WHERE v IS NULL LIMIT 1",
              part(checker, select, key), part_body(checker, select)))
        report_nulls(checker, key);
}

void check_null_first_in_result(Checker *checker, const ResultSet *result)
{
    const SqlExpr *key = exposed_key(checker, checker->root);
    size_t position = key ? shown_position(checker, checker->root, key) : SIZE_MAX;
    if (position != SIZE_MAX && result->rows.count &&
        result->rows.items[0][position].kind == VALUE_NULL)
        report_nulls(checker, key);
}
