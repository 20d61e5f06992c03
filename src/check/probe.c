#include "check/probe.h"

#include "check/correlation.h"
#include "query/personal.h"
#include "query/remembered.h"
#include "sql/build.h"
#include "sql/walk.h"

#include <stdarg.h>

enum { MOST_PROBES = 40, HEAD_ROWS = 100 * 1000 };

const char *part(const Checker *checker, const SqlQuery *select, const SqlExpr *expr)
{
    return say(checker, "(%s)", sql_part_expr(checker->arena, checker->dialect, select, expr));
}

static const char *from_where(const Checker *checker, const SqlQuery *select,
                              const StringList *conditions)
{
    const char *from = select->from
                           ? sql_part_source(checker->arena, checker->dialect, select, select->from)
                           : "(SELECT 1) AS one_row";
    return say(checker, "FROM %s%s%s", from, conditions->count ? " WHERE " : "",
               text_join(checker->arena, conditions, " AND "));
}

static SqlWalk stop_at_query(G_GNUC_UNUSED SqlQuery *query, G_GNUC_UNUSED void *payload)
{
    return WALK_STOP;
}

/* The conjuncts of an enclosing query's WHERE that a probe of its subquery can repeat. */
static StringList plain_conditions(const Checker *checker, const SqlQuery *outer)
{
    StringList kept = {0};
    SqlExprList conditions = conditions_of(checker, outer, false);
    VEC_EACH (condition, conditions)
        if (sql_walk_expr(condition, &(SqlVisitor){.on_query = stop_at_query}) &&
            !(correlation_is_unravelled(checker, outer) && reads_outward(outer, condition)))
            VEC_PUSH(checker->arena, &kept, part(checker, outer, condition));
    return kept;
}

/* One of the conjuncts of WHERE; NULL if a probe must do without it. */
static const char *part_condition(const Checker *checker, const SqlQuery *select,
                                  const SqlExpr *condition)
{
    if (!correlation_is_unravelled(checker, select) || !reads_outward(select, condition))
        return part(checker, select, condition);
    Correlation link = correlation_of(checker, select, condition);
    if (!link.inner)
        return NULL;
    StringList filters = plain_conditions(checker, select->parent);
    return say(checker, "%s IN (SELECT %s %s)", part(checker, select, link.inner),
               part(checker, select->parent, link.outer),
               from_where(checker, select->parent, &filters));
}

const char *part_rows(const Checker *checker, const SqlQuery *select, const SqlExpr *without,
                      const char *extra)
{
    StringList kept = {0};
    SqlExprList conditions = conditions_of(checker, select, false);
    VEC_EACH (condition, conditions) {
        const char *text = condition == without ? NULL : part_condition(checker, select, condition);
        if (text)
            VEC_PUSH(checker->arena, &kept, text);
    }
    if (extra)
        VEC_PUSH(checker->arena, &kept, say(checker, "(%s)", extra));
    return from_where(checker, select, &kept);
}

const char *part_groups(const Checker *checker, const SqlQuery *select)
{
    if (!select->aggregated)
        return "";
    StringList terms = {0};
    SqlExprList groups = correlation_groups(checker, select, &select->group_by);
    VEC_EACH (term, groups)
        if (!sql_is_literal(sql_unalias(term))) /* which would be read as a position */
            VEC_PUSH(checker->arena, &terms,
                     sql_part_expr(checker->arena, checker->dialect, select, term));
    return terms.count ? say(checker, " GROUP BY %s", text_join(checker->arena, &terms, ", ")) : "";
}

static const char *part_windows(const Checker *checker, const SqlQuery *select)
{
    StringList windows = {0};
    VEC_EACH (window, select->windows)
        VEC_PUSH(checker->arena, &windows,
                 say(checker, "%s AS %s",
                     sql_quote_name(checker->arena, checker->dialect, window->name.text),
                     sql_part_window(checker->arena, checker->dialect, select, window)));
    return windows.count ? say(checker, " WINDOW %s", text_join(checker->arena, &windows, ", "))
                         : "";
}

/* A copy in which each term that the query groups by is under MAX, which leaves it as it is. */
static SqlExpr *with_groups_aggregated(Arena *arena, const SqlQuery *select, SqlExpr *expr)
{
    expr = sql_unalias(expr);
    if (is_constant(expr) || (expr->call && expr->call->aggregates))
        return expr;
    VEC_EACH (term, select->group_by)
        if (sql_same_expr(sql_unalias(term), expr))
            return sql_call(arena, "max", expr);
    SqlExpr *copy = memcpy(ARENA_NEW(arena, SqlExpr), expr, sizeof *expr);
    copy->args = (SqlExprList){0};
    VEC_EACH (argument, expr->args)
        VEC_PUSH(arena, &copy->args, with_groups_aggregated(arena, select, argument));
    return copy;
}

static const char *part_having(const Checker *checker, const SqlQuery *select)
{
    return part(checker, select,
                checker->habits->hides_rows_from_having
                    ? with_groups_aggregated(checker->arena, select, select->having)
                    : select->having);
}

const char *part_window_input(const Checker *checker, const SqlQuery *select)
{
    return say(checker, "%s%s%s%s%s", part_rows(checker, select, NULL, NULL),
               part_groups(checker, select), select->having ? " HAVING " : "",
               select->having ? part_having(checker, select) : "", part_windows(checker, select));
}

static const char *part_qualify(const Checker *checker, const SqlQuery *select)
{
    return select->qualify ? say(checker, " QUALIFY %s", part(checker, select, select->qualify))
                           : "";
}

const char *part_body(const Checker *checker, const SqlQuery *select)
{
    return say(checker, "%s%s", part_window_input(checker, select), part_qualify(checker, select));
}

/* Whether the site is worked out only for the rows that the whole query keeps. */
static bool is_of_kept_rows(const Site *site)
{
    for (const Site *above = site->parent; above; above = above->parent)
        if (above->expr->call && (above->expr->call->aggregates || above->expr->call->over))
            return false;
    return site->clause == IN_ITEMS || site->clause == IN_ORDER_BY;
}

const char *part_site(const Checker *checker, const Site *site)
{
    const SqlQuery *select = site->select;
    if (is_of_kept_rows(site))
        return part_body(checker, select);
    if (site_is_grouped(site) && site->clause != IN_HAVING)
        return part_window_input(checker, select);
    const Site *whole = site;
    while (whole->parent)
        whole = whole->parent;
    return say(checker, "%s%s%s", part_rows(checker, select, whole->expr, NULL),
               site_is_grouped(site) ? part_groups(checker, select) : "",
               site->clause == IN_ITEMS || site->clause >= IN_QUALIFY
                   ? part_windows(checker, select)
                   : "");
}

/* A probe that reads columns of `outer` is tried for each of its rows. */
static const char *for_each_row(const Checker *checker, const SqlQuery *outer, const char *sql)
{
    StringList kept = plain_conditions(checker, outer);
    VEC_PUSH(checker->arena, &kept, say(checker, "(%s) IS NOT NULL", sql));
    return say(checker, "SELECT (%s) AS probed %s LIMIT 1", sql, from_where(checker, outer, &kept));
}

const char *part_within(const Checker *checker, const SqlQuery *select, const char *sql)
{
    bool is_correlated = false;
    for (const SqlQuery *query = select; query && strlen(sql) < (size_t)1 << 20;
         query = query->parent) {
        if (is_correlated && query->from && !correlation_is_unravelled(checker, select))
            sql = for_each_row(checker, query, sql);
        if (query->ctes.count)
            sql = say(checker, "%sSELECT * FROM (%s) AS probe",
                      sql_part_with(checker->arena, checker->dialect, query), sql);
        is_correlated = (is_correlated || query == select) && query->correlated;
    }
    return sql;
}

static const ResultSet *run_probe(Checker *checker, const char *sql, size_t max_rows)
{
    if (checker->rehearsing) {
        checker->probes++;
        return NULL;
    }
    if (g_hash_table_contains(checker->asked, sql))
        return g_hash_table_lookup(checker->asked, sql);
    Statement statement;
    Error error;
    ResultSet *result = ARENA_NEW(checker->arena, ResultSet);
    bool ran =
        (++checker->probes <= MOST_PROBES ||
         error_set(&error, ERROR_BUDGET, "the query needs more than %d probes", MOST_PROBES)) &&
        query_prepare_own(&statement, checker->request, sql, &error) &&
        query_probe(result, checker->request, &statement, max_rows, &error);
    if (!ran) {
        g_debug("%s: %s", error.message, sql);
        report_unfinished(checker, error.code == ERROR_TIMEOUT || error.code == ERROR_BUDGET
                                       ? error.message
                                       : "its probe could not be run");
    }
    g_hash_table_insert(checker->asked, (char *)sql, ran ? result : NULL);
    return ran ? result : NULL;
}

const Value *probe(Checker *checker, const SqlQuery *select, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *sql = arena_adopt(checker->arena, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    const ResultSet *result = run_probe(checker, part_within(checker, select, sql), 1);
    if (!result || !result->rows.count || result->rows.items[0]->kind == VALUE_NULL)
        return NULL;
    if (correlation_is_exact(checker, select))
        return result->rows.items[0];
    report_unfinished(checker, "its probe cannot be run for each row of the outer query");
    return NULL;
}

const ResultSet *probe_rows(Checker *checker, size_t max_rows, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *sql = arena_adopt(checker->arena, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    return run_probe(checker, sql, max_rows);
}

const char *part_column(const Checker *checker, const Column *column)
{
    return sql_quote_name(checker->arena, checker->dialect, column->name);
}

const char *part_string(const Checker *checker, const char *text)
{
    return sql_quote_string(checker->arena, checker->dialect, text);
}

const char *part_table(const Checker *checker, const Relation *relation)
{
    return sql_quote_relation(checker->arena, checker->dialect, relation);
}

const ResultSet *probe_values(Checker *checker, const Column *column, size_t rows,
                              size_t max_values)
{
    const char *name = part_column(checker, column);
    return probe_rows(
        checker, max_values,
        "SELECT DISTINCT v FROM (SELECT %s AS v FROM %s WHERE %s IS NOT NULL LIMIT %zu) AS head",
        name, part_table(checker, column->relation), name, rows);
}

bool probe_is_unique(Checker *checker, const Relation *relation, const StringList *names)
{
    const char *table = part_table(checker, relation);
    const char *key = text_join(checker->arena, names, ", ");
    const char *present = text_join(checker->arena, names, " IS NOT NULL AND ");
    const ResultSet *head =
        probe_rows(checker, 1,
                   "SELECT MAX(n), SUM(n) FROM (SELECT COUNT(*) AS n FROM (SELECT %s FROM %s WHERE "
                   "%s IS NOT NULL LIMIT %d) AS head GROUP BY %s) AS counts",
                   key, table, present, HEAD_ROWS, key);
    if (!head || value_to_double(&head->rows.items[0][0]) > 1)
        return false;
    if (!(value_to_double(&head->rows.items[0][1]) >= HEAD_ROWS))
        return true;
    const ResultSet *repeated = probe_rows(
        checker, 1, "SELECT 1 FROM %s WHERE %s IS NOT NULL GROUP BY %s HAVING COUNT(*) > 1 LIMIT 1",
        table, present, key);
    return repeated && repeated->rows.count == 0;
}

const char *shown_value(const Checker *checker, const SqlExpr *column, const char *value)
{
    enum { LONGEST = 40 };
    SqlField computed = {.name = "", .expr = (SqlExpr *)column};
    if (privacy_of_field(checker->arena, column->field ? column->field : &computed) !=
            PRIVACY_NONE ||
        privacy_shows_in_value(value))
        return "a value";
    return part_string(checker, text_excerpt(checker->arena, value, LONGEST));
}
