/* The /embeddings call, as OpenAI, Azure, Gemini, Ollama, vLLM and llama-server take it. */
#include "llm/embedder.h"

#include "llm/provider.h"

#include <math.h>

/* No character is more than a token to the small encoders, which read 512. */
enum { LONGEST_TEXT = 480, MOST_DIMENSIONS = 8192, LARGEST_RESPONSE = 32 << 20 };

struct Embedder {
    Arena *arena; /* used under the lock */
    GMutex lock;
    ModelSettings settings;
    const Environment *environment;
    bool is_chosen;
    Llm *llm; /* NULL until first used */
    const char *identity;
    Error fault;
};

Embedder *embedder_new(Arena *arena, const ModelSettings *settings, const Environment *environment)
{
    Embedder *embedder = ARENA_NEW(arena, Embedder);
    embedder->arena = arena_new_child(arena);
    embedder->settings = settings ? *settings : (ModelSettings){.provider = "local"};
    embedder->environment = environment;
    embedder->is_chosen = settings != NULL;
    g_mutex_init(&embedder->lock);
    arena_defer(arena, (GDestroyNotify)g_mutex_clear, &embedder->lock);
    return embedder;
}

Embedder *embedder_new_faulty(Arena *arena, const Error *fault)
{
    Embedder *embedder = embedder_new(arena, &(ModelSettings){0}, NULL);
    embedder->fault = *fault;
    return embedder;
}

bool embedder_is_chosen(const Embedder *embedder)
{
    return embedder->is_chosen;
}

static bool choose(Embedder *embedder, Error *error)
{
    const ModelSettings *settings = &embedder->settings;
    Llm *llm = NULL;
    if (text_equal_folded(settings->provider, "anthropic"))
        return error_set(error, ERROR_CONFIG, "anthropic has no embedding models");
    if (!llm_choose_for(&llm, embedder->arena, PURPOSE_EMBEDDING, settings, embedder->environment,
                        error))
        return false;
    embedder->llm = llm;
    embedder->identity =
        arena_printf(embedder->arena, "%s %s %s", llm->name, llm->model, llm->shown_url);
    return true;
}

static bool is_usable(Embedder *embedder, Error *error)
{
    HOLD_LOCK(&embedder->lock);
    if (embedder->llm || (embedder->fault.code == ERROR_NONE && choose(embedder, &embedder->fault)))
        return true;
    *error = embedder->fault;
    return false;
}

bool embedder_is_installed(Embedder *embedder)
{
    return !is_usable(embedder, &(Error){0}) || !embedder->llm->local ||
           local_model_is_fetched(embedder->llm->local);
}

bool embedder_install(Embedder *embedder, const Task *task, Error *error)
{
    return is_usable(embedder, error) && llm_install(embedder->llm, task, error);
}

const char *embedder_name(const Embedder *embedder)
{
    return embedder->llm->name;
}

const char *embedder_identity(const Embedder *embedder)
{
    return embedder->identity;
}

static bool read_vector(float *out, const json_t *numbers, size_t dimensions)
{
    double squares = 0;
    for (size_t i = 0; i < dimensions; i++) {
        if (!json_is_number(json_array_get(numbers, i)))
            return false;
        squares += pow(json_number_value(json_array_get(numbers, i)), 2);
    }
    for (size_t i = 0; squares > 0 && i < dimensions; i++)
        out[i] = (float)(json_number_value(json_array_get(numbers, i)) / sqrt(squares));
    return json_array_size(numbers) == dimensions && isfinite(squares);
}

static bool read_vectors(Embeddings *out, Arena *arena, const json_t *data, size_t count)
{
    size_t dimensions = json_array_size(json_object_get(json_array_get(data, 0), "embedding"));
    if (json_array_size(data) != count || dimensions == 0 || dimensions > MOST_DIMENSIONS)
        return false;
    *out = (Embeddings){dimensions, ARENA_ARRAY(arena, float, count *dimensions)};
    bool *is_read = ARENA_ARRAY(arena, bool, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_array_get(data, i);
        size_t at = json_object_get(item, "index") ? (size_t)json_get_integer(item, "index") : i;
        if (at >= count || is_read[at] ||
            !read_vector(out->numbers + at * dimensions, json_object_get(item, "embedding"),
                         dimensions))
            return false;
        is_read[at] = true;
    }
    return true;
}

static bool collect(G_GNUC_UNUSED const HttpResponse *response, const char *data, size_t size,
                    void *body)
{
    return g_string_append_len(body, data, (gssize)size)->len <= LARGEST_RESPONSE;
}

static bool exchange(Embeddings *out, LlmRemedy *remedy, const Llm *llm, const StringList *texts,
                     const Task *task, Error *error)
{
    Arena *arena = task->arena;
    g_autoptr(json_t) body = json_pack("{ss, so}", "model", text_or(llm->model, "local"), "input",
                                       json_from_strings(texts));
    HttpRequest request =
        llm_post(arena, llm, llm->protocol == &LLM_OLLAMA ? "/v1/embeddings" : "/embeddings", body);
    g_autoptr(GString) received = g_string_new(NULL);
    request.on_data = collect;
    request.payload = received;
    HttpResponse response;
    if (!http_send(&response, llm->http, &request, task, error))
        return llm_explain_silence(remedy, llm, &response, task, error);
    g_autoptr(json_t) reply = json_loadb(received->str, received->len, 0, NULL);
    if (response.status != 200 || llm_fault_in(reply))
        return llm_explain_failure(remedy, llm, &response, llm_fault_in(reply), received->str,
                                   error);
    return read_vectors(out, arena, json_object_get(reply, "data"), texts->count) ||
           error_set(error, ERROR_MODEL_REPLY, "%s did not send one embedding for each text",
                     llm->shown_url);
}

bool embedder_embed(Embeddings *out, Embedder *embedder, const StringList *texts, const Task *task,
                    Error *error)
{
    Llm *llm = embedder->llm;
    g_autoptr(LocalLease) lease =
        llm->local ? local_model_lease(llm->local, llm->http, task, error) : NULL;
    if (llm->local && !lease)
        return false;
    StringList starts = {0};
    VEC_EACH (text, *texts)
        VEC_PUSH(task->arena, &starts, text_or(text_excerpt(task->arena, text, LONGEST_TEXT), "-"));
    for (unsigned retries = 0;;) {
        LlmRemedy remedy = {.wait_seconds = -1};
        if (exchange(out, &remedy, llm, &starts, task, error))
            return true;
        remedy.lacks = 0; /* the request has no part to leave out */
        if (!llm_prepare_retry(llm, &remedy, &retries, 0, task))
            return false;
    }
}
