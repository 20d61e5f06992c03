/* The examples are made of the team's own names, and differ in shape: a small model copies the
 * values of a lone example into every request. */
#include "analyst/offer.h"

#include "base/embedded.h"
#include "base/json.h"
#include "base/text.h"
#include "semantic/names.h"

static void add_example(GString *text, Arena *arena, const char *question, const Metric *metric,
                        json_t *parts)
{
    json_t *request = json_pack("{s[s]}", "metrics", metric->name);
    json_object_update_new(request, parts);
    const json_t *reply =
        json_adopt(arena, json_pack("{ss, so}", "action", "metrics", "request", request));
    g_string_append_printf(text, "%s%s\n  %s", text->len ? "\n" : "", question,
                           json_text(arena, reply));
}

/* A listed column that the metric can be split by; one with listed values, if there is one. */
static Column *example_column(Arena *arena, const SemanticModel *model, const Metric *metric)
{
    MetricRequest request = {.metrics = {&metric, 1, 1}};
    RelationList reach = request_reach(arena, model, &request);
    Column *best = NULL;
    VEC_EACH (column, model->listed)
        if (relations_include(&reach, column->relation) && !request_defines_by(&request, column) &&
            (!best || (!best->valid_values.count && column->valid_values.count)))
            best = column;
    return best;
}

static const char *examples_for(Arena *arena, const SemanticModel *model, const Metric *first,
                                const Metric *last)
{
    GString *text = arena_string(arena);
    const char *name = name_fold(arena, first->name);
    Column *column = example_column(arena, model, first);
    add_example(text, arena, arena_printf(arena, "What is our %s?", name_fold(arena, last->name)),
                last, json_object());
    if (first->formula->measures.items[0].time)
        add_example(text, arena,
                    arena_printf(arena, "How did %s go from week to week last quarter?", name),
                    first, json_pack("{s[s], ss}", "by", "week", "period", "last quarter"));
    if (!column)
        return text->str;
    const char *dimension = dimension_text(arena, &(Dimension){.column = column});
    add_example(
        text, arena,
        arena_printf(arena, "Which %s has the highest %s?", name_fold(arena, column->name), name),
        first,
        json_pack("{s[s], ss+, si}", "by", dimension, "order", first->name, " desc", "limit", 1));
    if (column->valid_values.count)
        add_example(
            text, arena,
            arena_printf(arena, "How much %s came from %s?", name, column->valid_values.items[0]),
            first,
            json_pack("{s[s++]}", "filters", dimension, " = ", column->valid_values.items[0]));
    return text->str;
}

Offer offer_metrics(const Request *request, const MetricList *shown, const char *question)
{
    Arena *arena = request->task.arena;
    Offer offer = {.text = ""};
    MetricList usable = {0};
    VEC_EACH (metric, *shown) {
        if (metric->formula &&
            (!question || name_is_in(arena, question, metric->name, &metric->aliases))) {
            VEC_PUSH(arena, &usable, metric);
            VEC_PUSH(arena, &offer.metrics, metric->name);
        }
    }
    if (usable.count)
        offer.text = arena_printf(
            arena, "%s\n\n",
            embedded_fill(arena, "analyst/prompts/metrics.txt", "metrics",
                          text_join(arena, &offer.metrics, ", "), "examples",
                          examples_for(arena, &request->artifact->semantics, usable.items[0],
                                       usable.items[usable.count - 1]),
                          NULL));
    return offer;
}
