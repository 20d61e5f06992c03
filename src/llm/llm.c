#include "llm/provider.h"

enum { MOST_RETRIES = 3, LONGEST_WAIT_S = 30, HOSTED_DEADLINE_S = 180, LOCAL_DEADLINE_S = 600 };
static const double FIRST_WAIT_S = 0.25;

const char *llm_name(const Llm *llm)
{
    return llm->name;
}

void llm_add_usage(LlmUsage *total, const LlmUsage *part)
{
    total->calls += part->calls;
    total->input_tokens += part->input_tokens;
    total->cached_tokens += part->cached_tokens;
    total->output_tokens += part->output_tokens;
    total->milliseconds += part->milliseconds;
}

json_t *llm_messages(const LlmPrompt *prompt, bool with_system)
{
    json_t *messages = json_array();
    if (with_system)
        json_array_append_new(messages,
                              json_pack("{ss, ss}", "role", "system", "content", prompt->system));
    VEC_EACH (message, prompt->messages)
        json_array_append_new(messages, json_pack("{ss, ss}", "role",
                                                  message.role == ROLE_USER ? "user" : "assistant",
                                                  "content", message.text));
    return messages;
}

void llm_add_bearer(StringList *headers, Arena *arena, const char *api_key)
{
    if (api_key)
        VEC_PUSH(arena, headers, arena_printf(arena, "Authorization: Bearer %s", api_key));
}

void llm_append_text(LlmReply *reply, const char *text)
{
    if (text)
        g_string_append(reply->text, text);
}

static bool judge_reply(const Llm *llm, const LlmReply *reply, const Task *task, Error *error)
{
    switch (reply->state) {
    case REPLY_CUT_OFF:
        error_set(error, ERROR_MODEL_TRUNCATED,
                  "the reply of %s was cut off at its limit of %" G_GINT64_FORMAT " tokens",
                  llm->name, llm->max_tokens);
        return error_hint(error,
                          "Ask a simpler question, or raise llm.max_tokens in querent.yaml.");
    case REPLY_OUT_OF_CONTEXT:
        error_set(error, ERROR_MODEL_CONTEXT, "the reply of %s ran past its context window",
                  llm->name);
        return error_hint(error,
                          "Use a model with a larger context, or narrow the scope with --exclude.");
    case REPLY_REFUSED:
        error_set(error, ERROR_MODEL_REFUSAL, "%s refused to answer%s%s", llm->name,
                  reply->text->len ? ": " : "", text_excerpt(task->arena, reply->text->str, 200));
        return error_hint(error, "Reword the question, or use another model.");
    default: return true;
    }
}

bool llm_prepare_retry(Llm *llm, const LlmRemedy *remedy, unsigned *retries, unsigned lacked,
                       const Task *task)
{
    if (remedy->lacks & ~lacked) {
        atomic_fetch_or(&llm->lacks, remedy->lacks);
        return true;
    }
    double backoff = FIRST_WAIT_S * (1 << *retries) * g_random_double_range(0.75, 1.25);
    double wait = remedy->wait_seconds >= 0 ? remedy->wait_seconds : backoff;
    if (!remedy->may_pass || (*retries)++ == MOST_RETRIES || wait > LONGEST_WAIT_S)
        return false;
    task_report(task, (Progress){.text = "Waiting to try the model again"});
    task_sleep(task, wait);
    return true;
}

static const char *complete(Llm *llm, const LlmPrompt *prompt, LlmUsage *usage, const Task *task,
                            Error *error)
{
    for (unsigned retries = 0;;) {
        LlmReply reply = {.text = arena_string(task->arena)};
        LlmRemedy remedy = {.wait_seconds = -1};
        unsigned lacked = atomic_load(&llm->lacks);
        bool exchanged = llm_exchange(&reply, &remedy, llm, prompt, task, error);
        llm_add_usage(usage, &reply.usage);
        if (exchanged)
            return judge_reply(llm, &reply, task, error) ? reply.text->str : NULL;
        if (!llm_prepare_retry(llm, &remedy, &retries, lacked, task))
            return NULL;
    }
}

bool llm_uses_grammars(const Llm *llm)
{
    return llm->is_llama || llm->protocol == &LLM_OLLAMA;
}

bool llm_install(Llm *llm, const Task *task, Error *error)
{
    return !llm->local || local_model_fetch(llm->local, llm->http, task, error);
}

const char *llm_complete(Llm *llm, const LlmPrompt *prompt, LlmUsage *usage, const Task *task,
                         Error *error)
{
    g_autoptr(LocalLease) lease =
        llm->local ? local_model_lease(llm->local, llm->http, task, error) : NULL;
    if (llm->local && !lease)
        return NULL;
    bool is_slow = llm->is_llama || llm->protocol == &LLM_OLLAMA;
    Task call = task_within(task, is_slow ? LOCAL_DEADLINE_S : HOSTED_DEADLINE_S);
    int64_t start = g_get_monotonic_time();
    const char *text = complete(llm, prompt, usage, &call, error);
    usage->calls++;
    usage->milliseconds += milliseconds_since(start);
    if (!text && error->code == ERROR_TIMEOUT)
        error_hint(error, "Try again, or use a faster model.");
    return text;
}

const char *llm_diagnose(Llm *llm, const Task *task, Error *error)
{
    if (llm->local)
        return local_model_diagnose(llm->local, task->arena, error);
    LlmPrompt prompt = {.system = "Reply with one word."};
    VEC_PUSH(task->arena, &prompt.messages, (LlmMessage){ROLE_USER, "Ready?"});
    LlmUsage usage = {0};
    if (!llm_complete(llm, &prompt, &usage, task, error))
        return NULL;
    return arena_printf(task->arena, "%s answered from %s in %.0f ms", llm->name, llm->shown_url,
                        usage.milliseconds);
}
