#include "check/checker.h"

#include "sql/walk.h"

/* All of a query's probes get the time of PROBE_TURNS. */
enum { PROBE_TURNS = 3, MOST_SITES = 20000 };

static const struct {
    const char *name;
    void (*on_select)(Checker *checker, const SqlQuery *select);
    void (*on_expr)(Checker *checker, const Site *site);
    bool reads_compiled; /* the fault may lie in a definition or a filter, not only in how tables
                            are put together */
} CHECKS[] = {
    {"null_comparison", NULL, check_null_comparison, true},
    {"chained_comparison", NULL, check_chained_comparison, true},
    {"quoted_name", check_quoted_terms, check_quoted_name, false},
    {"outer_column", NULL, check_outer_column, true},
    {"contradictory_filter", check_contradictory_filter, NULL, true},
    {"join_key", check_cross_product, check_join_key, false},
    {"unknown_value", NULL, check_unknown_value, true},
    {"fan_out", NULL, check_fan_out, false},
    {"integer_division", NULL, check_integer_division, true},
    {"rounded_number", NULL, check_rounded_number, true},
    {"not_in_null", NULL, check_not_in_null, true},
    {"date_format", NULL, check_date_format, true},
    {"date_format", check_date_order, check_date_rank, true},
    {"date_arithmetic", NULL, check_date_arithmetic, true},
    {"date_boundary", NULL, check_date_boundary, true},
    {"outer_join", NULL, check_outer_join, false},
    {"ungrouped_column", check_ungrouped_column, NULL, false},
    {"grouped_by_key", check_grouped_by_key, NULL, false},
    {"grouped_by_name", check_grouped_by_name, NULL, false},
    {"text_number", check_text_order, check_text_number, true},
    {"null_first", check_null_first, check_null_rank, false},
    {"many_rows", NULL, check_many_rows, true},
    {"broad_pattern", NULL, check_broad_pattern, false},
    {"negated_detail", NULL, check_negated_detail, false},
    {"either_for_both", NULL, check_either_for_both, false},
    {"needless_join", check_needless_join, NULL, false},
    {"counted_thing", NULL, check_counted_thing, false},
    {"metric_filter", NULL, check_metric_filter, false},
};

typedef struct {
    Checker *checker;
    Site site; /* of the expression whose children are being walked; its expr is NULL at the top */
    size_t *sites_seen;
} Walk;

static bool applies(const Checker *checker, size_t check)
{
    return !checker->is_compiled || CHECKS[check].reads_compiled;
}

static SqlWalk visit_expr(SqlExpr *expr, void *payload)
{
    const Walk *above = payload;
    Walk walk = *above;
    walk.site.expr = expr;
    walk.site.parent = above->site.expr ? &above->site : NULL;
    /* No probe could give a lambda its parameters. */
    if (sql_is_literal(expr) || expr->kind == EXPR_COLUMN || expr->kind == EXPR_LAMBDA)
        return WALK_PRUNE;
    if (++*walk.sites_seen > MOST_SITES)
        return WALK_STOP;
    for (size_t i = 0; i < G_N_ELEMENTS(CHECKS); i++) {
        walk.checker->check = CHECKS[i].name;
        if (CHECKS[i].on_expr && applies(walk.checker, i))
            CHECKS[i].on_expr(walk.checker, &walk.site);
    }
    sql_walk_children(expr, &(SqlVisitor){visit_expr, sql_skip_query, &walk});
    return WALK_PRUNE;
}

static void visit_clause(Walk walk, Clause clause, SqlExpr *expr)
{
    SqlExprList terms = {0};
    walk.site.clause = clause;
    sql_add_conjuncts(walk.checker->arena, &terms, expr);
    VEC_EACH (term, terms)
        sql_walk_expr(term, &(SqlVisitor){visit_expr, sql_skip_query, &walk});
}

static void visit_joins(Walk walk, const SqlSource *source)
{
    if (!source || source->kind != SOURCE_JOIN)
        return;
    visit_joins(walk, source->left);
    visit_joins(walk, source->right);
    VEC_EACH (condition, source->conditions)
        visit_clause(walk, IN_JOIN, condition);
}

static SqlWalk visit_query(SqlQuery *query, void *payload)
{
    Walk walk = *(Walk *)payload;
    walk.site.select = query;
    /* The compiler may list thousands of periods as the terms of a UNION. */
    bool lists_period = walk.checker->is_compiled && !query->from && query->parent &&
                        query->parent->kind == QUERY_COMPOUND;
    if (query->kind != QUERY_SELECT || lists_period)
        return WALK_CONTINUE;
    for (size_t i = 0; i < G_N_ELEMENTS(CHECKS); i++) {
        walk.checker->check = CHECKS[i].name;
        if (CHECKS[i].on_select && applies(walk.checker, i))
            CHECKS[i].on_select(walk.checker, query);
    }
    visit_joins(walk, query->from);
    visit_clause(walk, IN_WHERE, query->where);
    visit_clause(walk, IN_HAVING, query->having);
    visit_clause(walk, IN_QUALIFY, query->qualify);
    VEC_EACH (item, query->items)
        visit_clause(walk, IN_ITEMS, item->expr);
    VEC_EACH (term, query->group_by)
        visit_clause(walk, IN_GROUP_BY, term);
    VEC_EACH (term, query->order_by)
        visit_clause(walk, IN_ORDER_BY, term.expr);
    *walk.sites_seen += query->fields.count + query->sources.count;
    return *walk.sites_seen > MOST_SITES ? WALK_STOP : WALK_CONTINUE;
}

static void *run_checks(void *payload)
{
    Checker *checker = payload;
    size_t sites_seen = 0;
    if (!sql_walk_query((SqlQuery *)checker->root,
                        &(SqlVisitor){NULL, visit_query, &(Walk){checker, {0}, &sites_seen}})) {
        report_unfinished(checker, "the query is too large");
    }
    return NULL;
}

static Checker new_checker(const Request *request, const Statement *statement, const char *question)
{
    Arena *arena = request->task.arena;
    return (Checker){.request = request,
                     .arena = arena,
                     .dialect = request->artifact->dialect,
                     .habits = sql_habits(request->artifact->dialect),
                     .root = statement->tree,
                     .is_compiled = statement->is_compiled,
                     .question = question,
                     .asked = arena_defer(arena, (GDestroyNotify)g_hash_table_unref,
                                          g_hash_table_new(g_str_hash, g_str_equal))};
}

static Findings gravest_first(Arena *arena, const Findings *findings)
{
    Findings sorted = {0};
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--)
        VEC_EACH (finding, *findings)
            if ((int)finding.severity == severity)
                VEC_PUSH(arena, &sorted, finding);
    return sorted;
}

bool check_and_fetch(CheckedResult *out, const Request *request, const Statement *statement,
                     const char *question, Error *error)
{
    Request probing = *request;
    probing.task = task_within(&request->task, PROBE_TURNS * query_patience(request));
    probing.task.arena = arena_new_child(request->task.arena);
    /* Most queries are proved safe from keys and types, and need no thread or second connection. */
    Checker checker = new_checker(&probing, statement, question);
    checker.rehearsing = true;
    run_checks(&checker);
    checker.rehearsing = false;
    GThread *thread = NULL;
    if (checker.probes) {
        checker = new_checker(&probing, statement, question);
        thread = g_thread_new("checks", run_checks, &checker);
    }
    int64_t start = g_get_monotonic_time();
    bool fetched = query_fetch(&out->result, request, statement, error);
    double milliseconds = milliseconds_since(start);
    if (thread)
        g_thread_join(thread);
    if (!fetched ||
        (task_is_cancelled(&request->task) && !task_check(&request->task, "the query", error)))
        return false;
    probing.task.deadline = request->task.deadline;
    check_result(&checker, statement, &out->result, milliseconds);
    out->findings = gravest_first(request->task.arena, &checker.findings);
    return true;
}
