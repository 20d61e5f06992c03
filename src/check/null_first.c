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

/* The term's key, if it would put NULLs first; otherwise NULL. */
static const SqlExpr *key_led_by_nulls(const Checker *checker, const SqlQuery *select,
                                       SqlOrderTerm term)
{
    const SqlExpr *key = sql_unalias(term.expr);
    bool nulls_lead =
        term.nulls == NULLS_DEFAULT && term.descending == checker->dialect->nulls_sort_high;
    return nulls_lead && key->nullable && !is_filtered_non_null(checker, select, key) ? key : NULL;
}

static const SqlExpr *exposed_key(const Checker *checker, const SqlQuery *select)
{
    bool is_ranking = select->kind == QUERY_SELECT && select->limit && select->order_by.count;
    return is_ranking ? key_led_by_nulls(checker, select, select->order_by.items[0]) : NULL;
}

static bool has_nulls(Checker *checker, const SqlQuery *select, const SqlExpr *key)
{
    /* A total is NULL only if its values are, and one scan shows that far sooner than grouping
     * does. */
    if (sql_is_call(key, "sum avg min max") && key->call->aggregates && !key->call->filter &&
        key->args.count == 1 &&
        !probe(checker, select, "SELECT 1 %s LIMIT 1",
               part_rows(checker, select, NULL,
                         say(checker, "%s IS NULL", part(checker, select, key->args.items[0])))))
        return false;
    return probe(checker, select,
                 "SELECT 1 FROM (SELECT %s AS v %s) AS ranked WHERE v IS NULL LIMIT 1",
                 part(checker, select, key), part_body(checker, select));
}

static void report_nulls(Checker *checker, const SqlExpr *key)
{
    report(checker, SEVERITY_ERROR, "Add NULLS LAST, or leave those rows out with IS NOT NULL.",
           "rows in which %s is NULL sort first, and take the top places", shown(checker, key));
}

void check_null_first(Checker *checker, const SqlQuery *select)
{
    const SqlExpr *key = exposed_key(checker, select);
    if (key && shown_position(checker, select, key) == SIZE_MAX && has_nulls(checker, select, key))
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

void check_null_rank(Checker *checker, const Site *site)
{
    const SqlWindow *window =
        sql_is_call(site->expr, "row_number rank dense_rank") ? site->expr->call->over : NULL;
    const SqlExpr *key = window && window->order_by.count
                             ? key_led_by_nulls(checker, site->select, window->order_by.items[0])
                             : NULL;
    if (key && has_nulls(checker, site->select, key))
        report_nulls(checker, key);
}
