#include "semantic/compile_internal.h"

/* A query whose metrics are yet to be added. */
typedef struct {
    StringList keys;   /* an expression for each of the compiler's */
    StringList values; /* and for each of its parts */
    const char *rows;
    bool is_grouped;
} Source;

static Source source_of_scan(Compiler *compiler, Scan *scan)
{
    Source source = {.is_grouped = true};
    StringList conditions = {0};
    source.values = scan_aggregates(&conditions, compiler, scan);
    VEC_EACH (key, compiler->keys)
        VEC_PUSH(compiler->arena, &source.keys, scan_key(compiler, scan, &key));
    source.rows = scan_rows(compiler, scan, conditions);
    return source;
}

static const char *named(const Compiler *compiler, const char *expr, const char *name)
{
    return g_str_has_suffix(expr, WRITE(compiler, ".%s", name)) && !strchr(expr, '(') &&
                   !strchr(expr, ' ')
               ? expr
               : WRITE(compiler, "%s AS %s", expr, name);
}

/* A key that is shown goes by its position if it is more than a column. */
static const char *group_by(const Compiler *compiler, const Source *source)
{
    StringList terms = {0};
    for (size_t i = 0; source->is_grouped && i < source->keys.count; i++)
        VEC_PUSH(compiler->arena, &terms,
                 strchr(source->keys.items[i], '(') && compiler->keys.items[i].is_shown
                     ? WRITE(compiler, "%zu", i + 1)
                     : source->keys.items[i]);
    return terms.count ? WRITE(compiler, " GROUP BY %s", text_join(compiler->arena, &terms, ", "))
                       : "";
}

static const char *scan_cte(Compiler *compiler, Scan *scan)
{
    if (needs_window(compiler, scan->parts.items[0]->measure))
        return window_ctes(compiler, scan);
    Source source = source_of_scan(compiler, scan);
    StringList items = {0};
    for (size_t i = 0; i < source.keys.count; i++)
        VEC_PUSH(compiler->arena, &items,
                 named(compiler, source.keys.items[i], compiler->keys.items[i].name));
    for (size_t i = 0; i < source.values.count; i++)
        VEC_PUSH(compiler->arena, &items,
                 named(compiler, source.values.items[i], scan->parts.items[i]->name));
    return WRITE(compiler, "%s AS (SELECT %s %s%s)", scan->name,
                 text_join(compiler->arena, &items, ", "), source.rows,
                 group_by(compiler, &source));
}

/* An engine may take two bare NULLs in a row for text. */
static const char *absent(const Compiler *compiler, const Part *part, size_t scan_count)
{
    if (scan_count < 3 || !compiler->phrases->types_each_union)
        return WRITE(compiler, "NULL AS %s", part->name);
    return WRITE(compiler, "(SELECT %s FROM %s WHERE FALSE) AS %s", part->name, part->scan->name,
                 part->name);
}

static const char *stack_scans(const Compiler *compiler, const Scans *scans)
{
    StringList terms = {0};
    VEC_EACH (scan, *scans) {
        StringList items = {0};
        VEC_EACH (key, compiler->keys)
            VEC_PUSH(compiler->arena, &items, key.name);
        VEC_EACH (part, compiler->parts)
            VEC_PUSH(compiler->arena, &items,
                     part->scan == scan ? part->name
                                        : absent(compiler, part, terms.count ? 0 : scans->count));
        VEC_PUSH(compiler->arena, &terms,
                 WRITE(compiler, "SELECT %s FROM %s", text_join(compiler->arena, &items, ", "),
                       scan->name));
    }
    return WRITE(compiler, "FROM (%s) AS parts", text_join(compiler->arena, &terms, " UNION ALL "));
}

/* Each group has a part's value in one row at most, so any aggregate would pick it out. A sum is
 * used where it is one, since facts are drawn from what a column is. */
static Source source_of_ctes(const Compiler *compiler, const Scans *scans)
{
    Source source = {.is_grouped = scans->count > 1};
    source.rows = source.is_grouped ? stack_scans(compiler, scans)
                                    : WRITE(compiler, "FROM %s AS parts", scans->items[0]->name);
    VEC_EACH (key, compiler->keys)
        VEC_PUSH(compiler->arena, &source.keys, WRITE(compiler, "parts.%s", key.name));
    VEC_EACH (part, compiler->parts) {
        const Measure *measure = part->measure;
        const char *value = WRITE(compiler, "parts.%s", part->name);
        if (source.is_grouped)
            value = measure_is_additive(measure) && !measure->window
                        ? compiler_total(compiler, measure, value)
                        : WRITE(compiler, "MAX(%s)", value);
        VEC_PUSH(compiler->arena, &source.values,
                 source.is_grouped && text_equal(measure->function, "COUNT")
                     ? WRITE(compiler, "COALESCE(%s, 0)", value)
                     : value);
    }
    return source;
}

static const char *metric_value(const Compiler *compiler, const Source *source,
                                const Metric *metric)
{
    StringList values = {0};
    VEC_EACH (measure, metric->formula->measures)
        for (size_t i = 0; i < compiler->parts.count; i++)
            if (is_same_measure(compiler->parts.items[i]->measure, &measure))
                VEC_PUSH(compiler->arena, &values, source->values.items[i]);
    return text_fill_marks(compiler->arena, metric->formula->text, SLOT, &values);
}

static const char *having(Compiler *compiler, const Source *source)
{
    StringList tests = {0};
    VEC_EACH (filter, compiler->request.filters)
        if (filter.metric)
            VEC_PUSH(compiler->arena, &tests,
                     filter_condition(
                         compiler, &filter,
                         WRITE(compiler, "(%s)", metric_value(compiler, source, filter.metric)),
                         TYPE_DECIMAL));
    if (tests.count && !compiler->keys.count)
        return compiler_refuse(compiler, ERROR_METRIC, "Add a dimension, or filter on a column.",
                               "a filter on a metric keeps some of the groups, and there are none");
    return tests.count ? WRITE(compiler, " %s %s", source->is_grouped ? "HAVING" : "WHERE",
                               text_join(compiler->arena, &tests, " AND "))
                       : "";
}

/* Unless asked otherwise, a series is in order of time, and anything else from the largest. */
static const char *order_by(Compiler *compiler)
{
    const StringList *names = &compiler->names;
    MetricRequest request = compiler->request;
    bool is_series = false;
    VEC_EACH (dimension, request.by)
        is_series |= dimension.grain || type_is_dated(dimension.column->type.kind);
    if (!request.by.count || !names->count || request.is_unordered)
        return "";
    StringList terms = {0};
    if (!request.order.count && (!is_series || request.limit))
        VEC_PUSH(compiler->arena, &request.order, (Sort){request.by.count, true});
    VEC_EACH (sort, request.order)
        VEC_PUSH(compiler->arena, &terms,
                 WRITE(compiler, "%s%s%s", names->items[sort.column],
                       sort.descending ? " DESC" : "",
                       sql_nulls_lead(compiler->setting->dialect, sort.descending) ? " NULLS LAST"
                                                                                   : ""));
    for (size_t i = 0; !request.order.count && i < request.by.count; i++)
        VEC_PUSH(compiler->arena, &terms, names->items[i]);
    return WRITE(compiler, " ORDER BY %s%s", text_join(compiler->arena, &terms, ", "),
                 request.limit ? WRITE(compiler, " LIMIT %zu", request.limit) : "");
}

static const char *final_select(Compiler *compiler, const Source *source)
{
    StringList items = {0};
    /* From here on, the only names are those of the result's columns, in order. */
    compiler->names = (StringList){0};
    for (size_t i = 0; i < MIN(compiler->request.by.count, source->keys.count); i++) {
        VEC_PUSH(compiler->arena, &compiler->names, compiler->keys.items[i].name);
        VEC_PUSH(compiler->arena, &items,
                 named(compiler, source->keys.items[i], compiler->keys.items[i].name));
    }
    VEC_EACH (metric, compiler->request.metrics)
        VEC_PUSH(compiler->arena, &items,
                 named(compiler, metric_value(compiler, source, metric),
                       compiler_name(compiler, metric->name)));
    return WRITE(compiler, "SELECT %s %s%s%s%s", text_join(compiler->arena, &items, ", "),
                 source->rows, group_by(compiler, source), having(compiler, source),
                 order_by(compiler));
}

static void remark_on_ranking(const Compiler *compiler, StringList *remarks)
{
    const MetricRequest *request = &compiler->request;
    if (!request_is_ranking(request))
        return;
    VEC_EACH (dimension, request->by)
        if (dimension.column &&
            (dimension.column->nullable ||
             dimension.column->relation != compiler->parts.items[0]->measure->base))
            VEC_PUSH(compiler->arena, remarks,
                     WRITE(compiler, "Rows with no %s are left out of the ranking.",
                           dimension_text(compiler->arena, &dimension)));
    if (request->order.count && !request->order.items[0].descending)
        VEC_PUSH(compiler->arena, remarks, "Only what has at least one row is ranked.");
}

bool metrics_compile(Compiled *out, const CompileSetting *setting, const MetricRequest *request,
                     Error *error)
{
    Compiler compiler = {.setting = setting,
                         .arena = setting->arena,
                         .phrases = setting->dialect->phrases,
                         .calendar = semantic_calendar(setting->model, setting->now),
                         .request = *request,
                         .error = error};
    *out = (Compiled){0};
    Scans scans = compiler_plan(&compiler, &out->remarks);
    if (compiler.failed || scans.count == 0)
        return false;
    bool is_direct = scans.count == 1 && !needs_window(&compiler, compiler.parts.items[0]->measure);
    StringList ctes = {0};
    for (size_t i = 0; !is_direct && i < scans.count; i++)
        VEC_PUSH(compiler.arena, &ctes, scan_cte(&compiler, scans.items[i]));
    Source source =
        is_direct ? source_of_scan(&compiler, scans.items[0]) : source_of_ctes(&compiler, &scans);
    out->sql = WRITE(&compiler, "%s%s %s", is_direct ? "" : "WITH ",
                     text_join(compiler.arena, &ctes, ", "), final_select(&compiler, &source));
    out->request = compiler.request;
    remark_on_ranking(&compiler, &out->remarks);
    return !compiler.failed;
}
