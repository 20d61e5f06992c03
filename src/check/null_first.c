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
        term.nulls == NULLS_DEFAULT && sql_nulls_lead(checker->dialect, term.descending);
    return nulls_lead && key->nullable && !is_filtered_non_null(checker, select, key) ? key : NULL;
}

static const SqlExpr *exposed_key(const Checker *checker, const SqlQuery *select)
{
    bool is_ranking = select->kind == QUERY_SELECT && select->limit && select->order_by.count;
    return is_ranking ? key_led_by_nulls(checker, select, select->order_by.items[0]) : NULL;
}

/* What must be NULL in every row behind `key` for it to be NULL: a total's values, or the key
 * itself. */
static const SqlExpr *value_behind(const SqlQuery *select, const SqlExpr *key)
{
    if (!select->aggregated)
        return key;
    return sql_is_call(key, "sum avg min max") && key->call->aggregates && !key->call->filter &&
                   key->args.count == 1
               ? key->args.items[0]
               : NULL;
}

/* `body` gives the rows that are ranked. */
static bool has_nulls(Checker *checker, const SqlQuery *select, const SqlExpr *key,
                      const char *body)
{
    /* A total is NULL only if its values are, and one scan shows that far sooner than grouping
     * does. */
    const SqlExpr *value = select->aggregated ? value_behind(select, key) : NULL;
    if (value && !probe(checker, select, "SELECT 1 %s LIMIT 1",
                        part_rows(checker, select, NULL,
                                  say(checker, "%s IS NULL", part(checker, select, value)))))
        return false;
    return probe(checker, select,
                 "SELECT 1 FROM (SELECT %s AS v %s) AS ranked WHERE v IS NULL LIMIT 1",
                 part(checker, select, key), body);
}

static void report_nulls(Checker *checker, const SqlExpr *key)
{
    const char *mend = checker->dialect->writing & LACKS_NULLS_ORDER
                           ? say(checker, "Sort by %s IS NULL first", shown(checker, key))
                           : "Add NULLS LAST";
    report(checker, SEVERITY_ERROR,
           say(checker, "%s, or leave those rows out with IS NOT NULL.", mend),
           "rows in which %s is NULL sort first, and take the top places", shown(checker, key));
}

static bool is_plain_column(const SqlField *field)
{
    return field->expr && field->expr->kind == EXPR_COLUMN &&
           (field->type.kind == TYPE_INTEGER || field->type.kind == TYPE_TEXT);
}

/* Whether the outermost query shows enough to find the rows behind its first place again. */
static bool shows_its_leader(const Checker *checker, const SqlQuery *select, const SqlExpr *key)
{
    if (select != checker->root || select->skip || select->qualify || !value_behind(select, key) ||
        sql_has_grouping_sets(select))
        return false;
    SqlFixed *fixed = sql_fixed_proven(checker->arena, select);
    VEC_EACH (field, select->fields)
        if (is_plain_column(field))
            sql_fix_expr(fixed, field->expr);
    VEC_EACH (term, select->group_by)
        if (!sql_expr_is_fixed(fixed, term))
            return false;
    return select->aggregated || sql_row_is_fixed(fixed);
}

/* One row with a value clears the first place, and with it all the others. */
static bool leader_has_a_value(Checker *checker, const SqlExpr *key, const Value *leader)
{
    const SqlQuery *select = checker->root;
    GString *condition = arena_string(checker->arena);
    g_string_printf(condition, "%s IS NOT NULL", part(checker, select, value_behind(select, key)));
    VEC_EACH (field, select->fields) {
        const Value *value = &leader[field->index];
        if (is_plain_column(field))
            g_string_append_printf(condition, " AND %s %s%s", part(checker, select, field->expr),
                                   value->kind == VALUE_NULL ? "IS NULL" : "= ",
                                   value->kind == VALUE_NULL || value->kind == VALUE_INTEGER
                                       ? value->text
                                       : part_string(checker, value->text));
    }
    return probe(checker, select, "SELECT 1 %s LIMIT 1",
                 part_rows(checker, select, NULL, condition->str));
}

void check_null_first(Checker *checker, const SqlQuery *select)
{
    const SqlExpr *key = exposed_key(checker, select);
    if (key && shown_position(checker, select, key) == SIZE_MAX &&
        !shows_its_leader(checker, select, key) &&
        has_nulls(checker, select, key, part_body(checker, select)))
        report_nulls(checker, key);
}

void check_null_first_in_result(Checker *checker, const ResultSet *result)
{
    const SqlQuery *select = checker->root;
    const SqlExpr *key = result->rows.count ? exposed_key(checker, select) : NULL;
    if (!key)
        return;
    const Value *leader = result->rows.items[0];
    size_t position = shown_position(checker, select, key);
    if (position != SIZE_MAX
            ? leader[position].kind == VALUE_NULL
            : shows_its_leader(checker, select, key) && !leader_has_a_value(checker, key, leader) &&
                  has_nulls(checker, select, key, part_body(checker, select)))
        report_nulls(checker, key);
}

void check_null_rank(Checker *checker, const Site *site)
{
    const SqlWindow *window =
        sql_is_call(site->expr, "row_number rank dense_rank") ? site->expr->call->over : NULL;
    const SqlExpr *key = window && window->order_by.count
                             ? key_led_by_nulls(checker, site->select, window->order_by.items[0])
                             : NULL;
    if (key && has_nulls(checker, site->select, key, part_window_input(checker, site->select)))
        report_nulls(checker, key);
}
