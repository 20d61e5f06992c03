/* Anthropic's Messages API. */
#include "llm/provider.h"

static void add_headers(StringList *headers, Arena *arena, const char *api_key)
{
    VEC_PUSH(arena, headers, "anthropic-version: 2023-06-01");
    if (api_key)
        VEC_PUSH(arena, headers, arena_printf(arena, "x-api-key: %s", api_key));
}

static json_t *build_body(const Llm *llm, const LlmPrompt *prompt, json_t *schema, unsigned lacks)
{
    json_t *system = json_pack("[{ss, ss, s{ss}}]", "type", "text", "text", prompt->system,
                               "cache_control", "type", "ephemeral");
    json_t *body = json_pack("{ss, so, so, sb, sI}", "model", llm->model, "system", system,
                             "messages", llm_messages(prompt, false), "stream", true, "max_tokens",
                             (json_int_t)llm->max_tokens);
    if (!(lacks & LACKS_SAMPLING) && llm->temperature >= 0)
        json_object_set_new(body, "temperature", json_real(llm->temperature));
    if (schema)
        json_object_set_new(
            body, "output_config",
            json_pack("{s{ss, sO}}", "format", "type", "json_schema", "schema", schema));
    return body;
}

/* Counts are cumulative, and a later event may leave some out. */
static void read_usage(LlmUsage *usage, const json_t *counts)
{
    int64_t cached = json_get_integer(counts, "cache_read_input_tokens");
    int64_t input = json_get_integer(counts, "input_tokens") +
                    json_get_integer(counts, "cache_creation_input_tokens") + cached;
    usage->input_tokens = MAX(usage->input_tokens, input);
    usage->cached_tokens = MAX(usage->cached_tokens, cached);
    usage->output_tokens = MAX(usage->output_tokens, json_get_integer(counts, "output_tokens"));
}

static void read_stop_reason(LlmReply *reply, const char *reason)
{
    if (text_equal(reason, "refusal"))
        reply->state = REPLY_REFUSED;
    else if (text_equal(reason, "max_tokens"))
        reply->state = REPLY_CUT_OFF;
    else if (text_equal(reason, "model_context_window_exceeded"))
        reply->state = REPLY_OUT_OF_CONTEXT;
    else if (reason)
        reply->state = REPLY_DONE;
}

/* Blocks of thinking may come first; only text is the reply. */
static void read_block(LlmReply *reply, const json_t *block)
{
    if (text_in_words(text_or(json_get_text(block, "type"), "?"), "text text_delta"))
        llm_append_text(reply, json_get_text(block, "text"));
}

static void read_event(LlmReply *reply, const json_t *event)
{
    const json_t *delta = json_object_get(event, "delta");
    const json_t *blocks = json_object_get(event, "content");
    read_usage(&reply->usage, json_object_get(json_object_get(event, "message"), "usage"));
    read_usage(&reply->usage, json_object_get(event, "usage"));
    read_block(reply, json_object_get(event, "content_block"));
    read_block(reply, delta);
    for (size_t i = 0; i < json_array_size(blocks); i++)
        read_block(reply, json_array_get(blocks, i));
    read_stop_reason(reply, json_get_text(delta ? delta : event, "stop_reason"));
}

const LlmProtocol LLM_ANTHROPIC = {"/v1/messages", add_headers, build_body, read_event};
