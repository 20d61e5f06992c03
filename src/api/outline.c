#include "api/outline.h"

#include "api/handlers.h"
#include "base/calendar.h"
#include "retrieval/context.h"
#include "retrieval/search.h"

enum { NAME_BYTES = 4000, METRIC_BYTES = 8000 };

static json_t *names_not_shown(Arena *arena, const RelationList *relations,
                               const RelationList *shown)
{
    json_t *names = json_array();
    size_t bytes = 0;
    VEC_EACH (relation, *relations) {
        bool is_shown = false;
        VEC_EACH (other, *shown)
            is_shown |= other == relation;
        const char *label = relation_label(arena, relation);
        if (!is_shown && (bytes += strlen(label)) > NAME_BYTES)
            break;
        if (!is_shown)
            json_array_append_new(names, json_string(label));
    }
    return names;
}

/* Those that bear on the search, or with none, all. */
static MetricList metrics_for(const Request *request, const char *search)
{
    Arena *arena = request->task.arena;
    const MetricList *all = &request->artifact->semantics.metrics;
    if (!search)
        return *all;
    StringList texts = {0};
    VEC_EACH (metric, *all)
        VEC_PUSH(arena, &texts,
                 arena_printf(arena, "%s %s %s", metric->name,
                              text_join(arena, &metric->aliases, " "),
                              metric_definition(arena, metric)));
    Search searching = search_new(request, search, false);
    HitList hits = search_texts(&searching, &texts);
    MetricList found = {0};
    VEC_EACH (hit, hits)
        VEC_PUSH(arena, &found, all->items[hit.number]);
    return found;
}

static json_t *metrics_that_fit(const Request *request, const MetricList *metrics)
{
    json_t *items = json_array();
    size_t bytes = 0;
    VEC_EACH (metric, *metrics) {
        json_t *item = describe_metric(request, metric);
        const char *key = NULL;
        json_t *value = NULL;
        void *next = NULL;
        json_object_foreach_safe (item, next, key, value)
            if (json_is_null(value) || (json_is_array(value) && !json_array_size(value)))
                json_object_del(item, key);
        json_array_append_new(items, item);
        if ((bytes += strlen(json_text(request->task.arena, item))) > METRIC_BYTES)
            break;
    }
    return items;
}

static const char *remark_on(Arena *arena, const RelationList *relations, size_t tables_left_out,
                             size_t metrics_left_out)
{
    if (!relations->count)
        return "No table matches. Try other words, or leave \"search\" out.";
    return tables_left_out || metrics_left_out
               ? arena_printf(arena, "%s and %s did not fit. Find them with \"search\".",
                              text_count(arena, tables_left_out, "table"),
                              text_count(arena, metrics_left_out, "metric"))
               : NULL;
}

json_t *outline_of(const Request *request, const RelationList *relations, const char *search)
{
    Arena *arena = request->task.arena;
    const Artifact *artifact = request->artifact;
    RelationList shown = {0};
    const char *schema = context_tables(&shown, request, relations, text_or(search, ""));
    MetricList wanted = metrics_for(request, search);
    json_t *metrics = metrics_that_fit(request, &wanted);
    const char *remark = remark_on(arena, relations, relations->count - shown.count,
                                   wanted.count - json_array_size(metrics));
    return json_adopt(arena,
                      json_pack("{ss, ss, ss, ss, so, so, ss*}", "dialect", artifact->dialect->name,
                                "summary", summarize_catalog(arena, artifact->catalog), "today",
                                calendar_format(arena, request->now, "%F"), "schema", schema,
                                "other_tables", names_not_shown(arena, relations, &shown),
                                "metrics", metrics, "message", remark));
}
