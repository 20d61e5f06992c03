/* A model's SQL that computes a defined metric's aggregate over rows that its definition leaves
 * out. */
#include "check/probe.h"

#include "semantic/names.h"
#include "sql/build.h"

static bool says(const Checker *checker, const char *name, const StringList *aliases)
{
    return name_is_in(checker->arena, checker->question, name, aliases);
}

/* The reference to the measure's table, if the aggregate is the measure's own; otherwise NULL. */
static const SqlSource *computed_over(const Site *site, const Measure *measure)
{
    const SqlExpr *call = site->expr;
    const SqlSource *table = NULL;
    if (!sql_is_call(call, measure->function) || call->call->distinct != measure->distinct ||
        !measure->argument.text)
        return NULL;
    bool counts_rows = text_equal(measure->function, "COUNT") && !measure->distinct;
    if (counts_rows && call->call->star)
        return site->select->sources.count == 1 && site->select->from->relation == measure->base
                   ? site->select->from
                   : NULL;
    const Column *column = call->args.count == 1 ? sql_origin(call->args.items[0], &table) : NULL;
    bool is_same = counts_rows ? column && column->relation == measure->base
                               : text_equal(measure->argument.text, SLOT "1") &&
                                     column == measure->argument.columns.items[0].column;
    return is_same ? table : NULL;
}

/* The condition in terms of the query's own tables, or NULL if it lacks one of them. */
static const char *condition_in(const Checker *checker, const SqlQuery *select,
                                const Snippet *condition)
{
    StringList columns = {0};
    VEC_EACH (use, condition->columns) {
        VEC_EACH (source, select->sources) {
            if (source->relation == use.column->relation) {
                VEC_PUSH(checker->arena, &columns,
                         part(checker, select,
                              sql_field_reference(checker->arena,
                                                  source->fields.items[use.column->index], 0)));
                break;
            }
        }
    }
    return columns.count == condition->columns.count
               ? text_fill_marks(checker->arena, condition->text, SLOT, &columns)
               : NULL;
}

/* "Revenue by status" or "cancelled revenue" sets the definition aside on purpose. */
static bool is_set_aside(const Checker *checker, const Snippet *condition)
{
    VEC_EACH (use, condition->columns) {
        VEC_EACH (value, use.column->valid_values)
            if (says(checker, value, &(StringList){0}) &&
                !strstr(condition->text, part_string(checker, value)))
                return true;
        if (says(checker, use.column->name, &use.column->aliases))
            return true;
    }
    return false;
}

static bool takes_other_rows(Checker *checker, const Site *site, const Snippet *condition)
{
    const SqlQuery *select = site->select;
    const char *test = condition_in(checker, select, condition);
    if (test) {
        const SqlExpr *own = site->expr->call->filter;
        return probe(checker, select, "SELECT 1 %s LIMIT 1",
                     part_rows(checker, select, NULL,
                               say(checker, "CASE WHEN %s THEN 0 ELSE 1 END = 1 AND %s", test,
                                   own ? part(checker, select, own) : "1 = 1")));
    }
    SqlLineage *lineage = sql_lineage_new(checker->arena);
    sql_lineage_add_rows(lineage, (SqlQuery *)select);
    sql_lineage_add_expr(lineage, (SqlExpr *)site->expr);
    VEC_EACH (read, lineage->columns)
        VEC_EACH (use, condition->columns)
            if (read == use.column)
                return false;
    return true;
}

static void check_measure(Checker *checker, const Site *site, const Metric *metric,
                          const Measure *measure)
{
    bool is_named = says(checker, metric->name, &metric->aliases);
    /* A count of a table's rows is rarely meant as some metric that the question does not name. */
    if (!computed_over(site, measure) || (!is_named && text_equal(measure->function, "COUNT")))
        return;
    VEC_EACH (condition, measure->conditions) {
        if (!takes_other_rows(checker, site, &condition))
            continue;
        StringList names = {0};
        VEC_EACH (use, condition.columns)
            VEC_PUSH(checker->arena, &names, column_label(checker, use.column));
        const char *text = text_fill_marks(checker->arena, condition.text, SLOT, &names);
        report(checker,
               is_named && !is_set_aside(checker, &condition) ? SEVERITY_ERROR : SEVERITY_NOTE,
               say(checker, "For %s, add %s, or request the metric.", metric->name, text),
               "%s is not %s: it takes in rows that fail %s", shown(checker, site->expr),
               metric->name, text);
    }
}

/* With gross and net revenue both defined, a sum that is the one is no faulty try at the other. */
static bool is_an_unfiltered_metric(const Checker *checker, const Site *site)
{
    VEC_EACH (metric, checker->request->artifact->semantics.metrics)
        if (metric->formula && says(checker, metric->name, &metric->aliases))
            VEC_EACH (measure, metric->formula->measures)
                if (!measure.conditions.count && computed_over(site, &measure))
                    return true;
    return false;
}

void check_metric_filter(Checker *checker, const Site *site)
{
    const MetricList *metrics = &checker->request->artifact->semantics.metrics;
    if (!checker->question || !site->expr->call || !site->expr->call->aggregates ||
        is_an_unfiltered_metric(checker, site))
        return;
    VEC_EACH (metric, *metrics)
        for (size_t i = 0; metric->formula && i < metric->formula->measures.count; i++)
            if (text_equal(metric->formula->measures.items[i].label, metric->name) &&
                !measure_is_shifted(&metric->formula->measures.items[i]))
                check_measure(checker, site, metric, &metric->formula->measures.items[i]);
}
