/* The operation that lists a semantic model's metrics. */
#include "api/handlers.h"

#include "base/text.h"
#include "semantic/names.h"

/* The listed columns that the metric can be split by: those with one way to them. */
static StringList dimensions_of(Arena *arena, const SemanticModel *model, const Metric *metric)
{
    StringList names = {0};
    RelationList reach =
        metric->formula ? request_reach(arena, model, &(MetricRequest){.metrics = {&metric, 1, 1}})
                        : (RelationList){0};
    VEC_EACH (table, reach) {
        g_autoptr(Arena) scratch = arena_new();
        bool is_sure = true;
        VEC_EACH (measure, metric->formula->measures)
            is_sure &= joins_find(&(JoinPath){0}, scratch, model,
                                  &(Journey){.from = measure.base, .to = table}, &(Error){0});
        VEC_EACH (column, table->columns)
            if (is_sure && columns_include(&model->listed, column))
                VEC_PUSH(arena, &names, dimension_text(arena, &(Dimension){.column = column}));
    }
    return names;
}

json_t *describe_metric(const Request *request, const Metric *metric)
{
    Arena *arena = request->task.arena;
    StringList dimensions = dimensions_of(arena, &request->artifact->semantics, metric);
    bool may_describe =
        metric->description && !scope_hides_part_of(&request->artifact->guard, metric->description);
    return json_pack("{ss, so, ss?, ss, ss?, so, ss?}", "name", metric->name, "aliases",
                     json_from_strings(&metric->aliases), "description",
                     may_describe ? metric->description : NULL, "definition",
                     metric_definition(arena, metric), "unit", metric->unit, "dimensions",
                     json_from_strings(&dimensions), "not_compiled", metric->why_not);
}

static bool handle_list(Reply *reply, const Call *call, Error *error)
{
    Arena *arena = call->task.arena;
    Request request;
    if (!call_request(&request, call, error))
        return false;
    const SemanticModel *model = &request.artifact->semantics;
    json_t *items = json_array();
    VEC_EACH (metric, model->metrics)
        json_array_append_new(items, describe_metric(&request, metric));
    const char *message = model->metrics.count
                              ? text_count(arena, model->metrics.count, "metric")
                              : "No metrics are defined. Start a semantic model with: querent init";
    reply->report = json_adopt(arena, json_pack("{so, ss}", "items", items, "message", message));
    return true;
}

static const Parameter LIST[] = {DATABASE_PARAMETER, {0}};

const Operation METRIC_OPERATIONS[] = {
    {"metrics list", "Show the defined metrics, and what each can be split by", LIST, handle_list,
     .gives = "metrics", .route = "GET /metrics"},
    {0},
};
