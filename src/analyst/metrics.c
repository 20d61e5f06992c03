#include "analyst/metrics.h"

#include "query/remembered.h"

enum { MOST_ROWS = 100 };

typedef struct {
    const Request *request;
    GHashTable *known; /* each result, by its SQL */
} Asker;

static const ResultSet *ask_data(const char *sql, void *payload, Error *error)
{
    const Asker *asker = payload;
    const Request *request = asker->request;
    ResultSet *result = g_hash_table_lookup(asker->known, sql);
    if (result)
        return result;
    result = ARENA_NEW(request->task.arena, ResultSet);
    if (!query_peek_remembered(result, request, sql, MOST_ROWS, error))
        return NULL;
    g_hash_table_insert(asker->known, (char *)sql, result);
    return result;
}

CompileSetting metrics_setting(const Request *request)
{
    Arena *arena = request->task.arena;
    const Artifact *artifact = request->artifact;
    Asker *asker = ARENA_NEW(arena, Asker);
    *asker = (Asker){request, arena_defer(arena, (GDestroyNotify)g_hash_table_unref,
                                          g_hash_table_new(g_str_hash, g_str_equal))};
    return (CompileSetting){
        arena, artifact->dialect, artifact->catalog, &artifact->semantics, request->now, ask_data,
        asker};
}

bool metrics_read_request(MetricRequest *out, const Request *request, const RequestWords *words,
                          Error *error)
{
    const Artifact *artifact = request->artifact;
    Calendar calendar = semantic_calendar(&artifact->semantics, request->now);
    return request_read(out, request->task.arena, &artifact->semantics, artifact->catalog,
                        &calendar, words, error);
}

bool metrics_admit(Statement *out, const Request *request, const char *sql, Error *error)
{
    if (!query_prepare(out, request, sql, error))
        return false;
    query_widen_sums(out, request);
    out->is_compiled = true;
    return true;
}

const Compiled *metrics_prepare(Statement *out, const Request *request, const MetricRequest *wanted,
                                Error *error)
{
    CompileSetting setting = metrics_setting(request);
    Compiled *compiled = ARENA_NEW(request->task.arena, Compiled);
    return metrics_compile(compiled, &setting, wanted, error) &&
                   metrics_admit(out, request, compiled->sql, error)
               ? compiled
               : NULL;
}
