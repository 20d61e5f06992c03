#include "semantic/definition.h"

#include "base/text.h"
#include "semantic/measures.h"
#include "sql/printer.h"
#include "sql/translate.h"
#include "sql/walk.h"

enum { MOST_MEASURES = 64 };

typedef struct {
    SemanticModel *model;
    SqlBinding *binding;
    GHashTable *by_name;
    Error *error;
} Binder;

/* A calculation that is arithmetic over other metrics. */
typedef struct {
    Binder *binder;
    const Metric *metric;
    Measures measures;
    size_t metrics_named;
    const char *unknown; /* a name that is no metric's */
    bool aggregates;
} Derivation;

static bool bind_metric(Binder *binder, Metric *metric);

static Metric *metric_named_by(const Binder *binder, const SqlExpr *expr)
{
    return expr->path.count == 1 ? g_hash_table_lookup(binder->by_name, sql_last_name(&expr->path))
                                 : NULL;
}

static SqlWalk survey(SqlExpr *expr, void *payload)
{
    Derivation *derivation = payload;
    const SqlFunction *function =
        expr->call
            ? sql_function_named(derivation->binder->binding->dialect, sql_last_name(&expr->path))
            : NULL;
    derivation->aggregates |=
        expr->query || (expr->call && (!function || function->kind != FUNCTION_SCALAR));
    if (expr->kind == EXPR_COLUMN && metric_named_by(derivation->binder, expr))
        derivation->metrics_named++;
    else if (expr->kind == EXPR_COLUMN)
        derivation->unknown = sql_last_name(&expr->path);
    return WALK_CONTINUE;
}

static SqlWalk expand_metric(SqlExpr *expr, void *payload)
{
    Derivation *derivation = payload;
    Binder *binder = derivation->binder;
    Metric *part = expr->kind == EXPR_COLUMN ? metric_named_by(binder, expr) : NULL;
    if (!part)
        return WALK_CONTINUE;
    if (part->is_being_bound)
        yaml_fail(derivation->metric->node, binder->error,
                  "metric \"%s\" is defined in terms of itself", part->name);
    else if (!bind_metric(binder, part))
        return WALK_STOP;
    else if (!part->formula)
        error_set(binder->error, part->is_hidden ? ERROR_SENSITIVE : ERROR_METRIC,
                  "it uses \"%s\", which cannot be compiled", part->name);
    else if (derivation->measures.count + part->formula->measures.count > MOST_MEASURES)
        error_set(binder->error, ERROR_METRIC, "it has more than %d aggregates", MOST_MEASURES);
    else {
        *expr = (SqlExpr){.kind = EXPR_KEYWORD,
                          .text = formula_as_operand(binder->binding->arena, &derivation->measures,
                                                     part->formula)};
        return WALK_PRUNE;
    }
    return WALK_STOP;
}

static StringList metric_names(const Binder *binder)
{
    StringList names = {0};
    VEC_EACH (metric, binder->model->metrics)
        if (!metric->is_hidden)
            VEC_PUSH(binder->binding->arena, &names, metric->name);
    return names;
}

static const Formula *derive(Derivation *derivation, const SqlQuery *query)
{
    Binder *binder = derivation->binder;
    Arena *arena = binder->binding->arena;
    const Metric *metric = derivation->metric;
    SqlExpr *expr = query->items.items[0]->expr;
    if (derivation->unknown) {
        StringList names = metric_names(binder);
        yaml_fail(yaml_get(metric->node, "calculation"), binder->error, "there is no metric \"%s\"",
                  derivation->unknown);
        error_hint(binder->error, "%s",
                   text_suggest(arena, derivation->unknown, &names, "metrics"));
        return NULL;
    }
    if (query->where || query->from || query->group_by.count || metric->time) {
        error_set(binder->error, ERROR_METRIC,
                  "a metric that is made of others takes its filters and dates from them");
        return NULL;
    }
    const Metric *alone = expr->kind == EXPR_COLUMN ? metric_named_by(binder, expr) : NULL;
    if (!sql_walk_expr(expr, &(SqlVisitor){expand_metric, NULL, derivation}))
        return NULL;
    return formula_new(arena, binder->binding->dialect,
                       alone ? alone->formula->written
                             : sql_print_expr(arena, binder->binding->dialect, expr),
                       derivation->measures);
}

static const Formula *read_calculation(Binder *binder, const Metric *metric)
{
    Arena *arena = binder->binding->arena;
    SqlQuery *query =
        sql_parse_translated(arena, binder->binding->dialect,
                             arena_printf(arena, "SELECT %s", metric->calculation), binder->error);
    if (!query && binder->error->code == ERROR_FUNCTION)
        return NULL;
    if (!query || query->kind != QUERY_SELECT || query->items.count != 1 ||
        query->items.items[0]->alias.text) {
        const char *reason = query ? ""
                                   : arena_strndup(arena, binder->error->message,
                                                   strcspn(binder->error->message, "("));
        error_set(binder->error, ERROR_METRIC, "its calculation is not SQL%s%s",
                  *reason ? ": " : "", g_strchomp(arena_strdup(arena, reason)));
        return NULL;
    }
    Derivation derivation = {.binder = binder, .metric = metric};
    sql_walk_expr(query->items.items[0]->expr, &(SqlVisitor){survey, sql_skip_query, &derivation});
    if (derivation.aggregates)
        return measures_read(binder->model, binder->binding, metric, binder->error);
    bool names_only_itself =
        derivation.metrics_named == 1 && text_equal_folded(metric->calculation, metric->name);
    if ((derivation.metrics_named && !names_only_itself) || metric->cumulative || metric->window ||
        metric->offset)
        return derive(&derivation, query);
    error_set(binder->error, ERROR_METRIC,
              "its calculation has no aggregate, such as SUM or COUNT, and names no other metric");
    return NULL;
}

static bool read_span(Span *out, const Metric *metric, const char *key, const char *text,
                      Error *error)
{
    return !text || span_read(out, text) ||
           yaml_fail(yaml_get(metric->node, key), error,
                     "\"%s\" must be a number of days, weeks, months, quarters or years, such as "
                     "\"7 days\"",
                     key);
}

/* The metric's own offset and window, as a measure's would be. */
static bool read_shift(Measure *out, const Metric *metric, Error *error)
{
    static const int days[] = {[UNIT_DAY] = 1, [UNIT_WEEK] = 7, [UNIT_YEAR] = 0};
    static const int months[] = {[UNIT_MONTH] = 1, [UNIT_QUARTER] = 3, [UNIT_YEAR] = 12};
    Span offset = {0};
    if (!read_span(&offset, metric, "offset", metric->offset, error) ||
        !read_span(&out->span, metric, "window", metric->window, error))
        return false;
    out->days_back = offset.count * days[offset.unit];
    out->months_back = offset.count * months[offset.unit];
    out->window = metric->window ? WINDOW_ROLLING : WINDOW_NONE;
    if (!metric->cumulative)
        return true;
    if (metric->window)
        return yaml_fail(metric->node, error,
                         "a metric may have \"cumulative\" or \"window\", not both");
    out->span = (Span){1, unit_named(metric->cumulative)};
    out->window = out->span.unit ? WINDOW_SINCE_START : WINDOW_ALL;
    return out->span.unit || text_in_words(metric->cumulative, "all true") ||
           yaml_fail(yaml_get(metric->node, "cumulative"), error,
                     "\"cumulative\" must be all, year, quarter, month or week");
}

static bool apply_shift(const Formula *formula, const Measure *shift, const Metric *metric,
                        Error *error)
{
    for (size_t i = 0; measure_is_shifted(shift) && i < formula->measures.count; i++) {
        Measure *measure = &formula->measures.items[i];
        if (!measure->time)
            return yaml_fail(
                metric->node, error,
                "metric \"%s\" moves over time, but what it is made of has no \"time\"",
                metric->name);
        if (shift->window && measure->window)
            return error_set(error, ERROR_METRIC, "it is a window over a window");
        measure->days_back += shift->days_back;
        measure->months_back += shift->months_back;
        if (shift->window) {
            measure->window = shift->window;
            measure->span = shift->span;
        }
    }
    return true;
}

static void label_measures(const Metric *metric, bool has_moved_them)
{
    const Measures *measures = &metric->formula->measures;
    for (size_t i = 0; i < measures->count; i++)
        if (has_moved_them || !measures->items[i].label)
            measures->items[i].label = metric->name;
}

/* Returns false only for a fault of the file. */
static bool bind_metric(Binder *binder, Metric *metric)
{
    Error *error = binder->error;
    Measure shift = {0};
    if (metric->formula || metric->why_not || metric->is_hidden)
        return true;
    if (!read_shift(&shift, metric, error))
        return false;
    metric->is_being_bound = true;
    const Formula *formula = read_calculation(binder, metric);
    metric->is_being_bound = false;
    if (formula && apply_shift(formula, &shift, metric, error) &&
        (status_is_trusted(metric->status) ||
         error_set(error, ERROR_METRIC, "its status is \"%s\"", metric->status))) {
        metric->formula = formula;
        label_measures(metric, measure_is_shifted(&shift));
        return true;
    }
    metric->is_hidden = error->code == ERROR_SENSITIVE;
    metric->why_not = arena_strdup(binder->binding->arena, error->message);
    return error->code != ERROR_CONFIG;
}

/* A metric's own join is a join like any other. */
static bool declare_joins(const Binder *binder)
{
    VEC_EACH (notes, binder->model->joins)
        if (!joins_declare(binder->model, binder->binding, notes, binder->error))
            return false;
    VEC_EACH (metric, binder->model->metrics) {
        if (!metric->join || metric->is_hidden)
            continue;
        JoinNotes *notes = ARENA_NEW(binder->binding->arena, JoinNotes);
        *notes = (JoinNotes){
            .node = yaml_get(metric->node, "join"), .on = metric->join, .status = metric->status};
        if (!joins_declare_condition(binder->model, binder->binding, notes, (RelationList){0},
                                     binder->error))
            return false;
    }
    return true;
}

bool definitions_bind(SemanticModel *model, SqlBinding *binding, Error *error)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(text_folded_hash, text_folded_key_equal);
    Binder binder = {model, binding, by_name, error};
    VEC_EACH (metric, model->metrics) {
        const Metric *twin = g_hash_table_lookup(by_name, metric->name);
        if (twin) {
            yaml_fail(metric->node, error, "metric \"%s\" is already defined, at %s:%u",
                      metric->name, twin->node->file, twin->node->line);
            return error_hint(error, "Rename or remove one of them.");
        }
        g_hash_table_insert(by_name, (char *)metric->name, metric);
    }
    if (!declare_joins(&binder))
        return false;
    VEC_EACH (metric, model->metrics)
        if (!bind_metric(&binder, metric))
            return false;
    return true;
}
