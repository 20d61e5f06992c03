/* What the files of this folder share. */
#pragma once

#include "base/http.h"
#include "base/text.h"
#include "llm/llm.h"
#include "llm/local.h"

/* Parts of a request that an endpoint may refuse. Each refusal is learnt once, and remembered. */
enum {
    LACKS_SAMPLING = 1 << 0,
    LACKS_SCHEMA = 1 << 1,
    LACKS_USAGE_OPTION = 1 << 2,
    LACKS_NEW_TOKEN_CAP = 1 << 3, /* wants max_tokens in place of max_completion_tokens */
};

/* What the events of one reply have said so far. */
typedef struct {
    GString *text;
    LlmUsage usage;
    enum { REPLY_OPEN, REPLY_DONE, REPLY_CUT_OFF, REPLY_OUT_OF_CONTEXT, REPLY_REFUSED } state;
} LlmReply;

typedef struct {
    const char *path;
    void (*add_headers)(StringList *headers, Arena *arena, const char *api_key);
    /* The new body of a request. `schema` is NULL when it must not be sent as a constraint. */
    json_t *(*build_body)(const Llm *llm, const LlmPrompt *prompt, json_t *schema, unsigned lacks);
    /* Takes one event of a stream, or the whole reply of an endpoint that does not stream. */
    void (*read_event)(LlmReply *reply, const json_t *event);
} LlmProtocol;

extern const LlmProtocol LLM_OPENAI, LLM_ANTHROPIC, LLM_OLLAMA;

struct Llm {
    const LlmProtocol *protocol;
    const char *name, *model;
    const char *base_url;  /* without a closing slash */
    const char *shown_url; /* without credentials */
    const char *api_key, *key_variable;
    double temperature; /* negative to leave it out */
    int64_t max_tokens;
    bool is_llama;
    ModelPurpose purpose;
    LocalModel *local; /* when Querent runs the server itself */
    HttpClient *http;
    atomic_uint lacks;
};

/* llm_choose, for either purpose. */
bool llm_choose_for(Llm **out, Arena *arena, ModelPurpose purpose, const ModelSettings *settings,
                    const Environment *environment, Error *error);

/* A POST of `body` to `path` under the model's base URL. The caller adds its on_data. */
HttpRequest llm_post(Arena *arena, const Llm *llm, const char *path, const json_t *body);

/* The prompt's messages as a new array of {role, content}, with the system text first if asked. */
json_t *llm_messages(const LlmPrompt *prompt, bool with_system);
void llm_add_bearer(StringList *headers, Arena *arena, const char *api_key);
void llm_append_text(LlmReply *reply, const char *text);

/* How a failed exchange may yet succeed. */
typedef struct {
    bool may_pass;
    double wait_seconds; /* as the provider asked; negative if it did not */
    unsigned lacks;      /* what to leave out next time */
} LlmRemedy;

/* Waits before another try, if one is worth making. `lacked` is what the last one left out. */
bool llm_prepare_retry(Llm *llm, const LlmRemedy *remedy, unsigned *retries, unsigned lacked,
                       const Task *task);

/* Names the cause when http_send has failed with `error`. Returns false. */
bool llm_explain_silence(LlmRemedy *remedy, const Llm *llm, const HttpResponse *response,
                         const Task *task, Error *error);

/* One request, with no retry. */
bool llm_exchange(LlmReply *reply, LlmRemedy *remedy, Llm *llm, const LlmPrompt *prompt,
                  const Task *task, Error *error);

/* The error object in an event or a response body, in any provider's spelling; or NULL. */
const json_t *llm_fault_in(const json_t *body);

/* Names the cause of an HTTP failure or of an error event. `fault` may be NULL. Returns false. */
bool llm_explain_failure(LlmRemedy *remedy, const Llm *llm, const HttpResponse *response,
                         const json_t *fault, const char *body, Error *error);
