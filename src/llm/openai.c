/* Chat Completions, as spoken by OpenAI, Azure, Gemini, vLLM and llama-server. */
#include "llm/provider.h"

static json_t *build_body(const Llm *llm, const LlmPrompt *prompt, json_t *schema, unsigned lacks)
{
    json_t *body = json_pack("{ss, so, sb, sI}", "model", text_or(llm->model, "local"), "messages",
                             llm_messages(prompt, true), "stream", true,
                             lacks & LACKS_NEW_TOKEN_CAP ? "max_tokens" : "max_completion_tokens",
                             (json_int_t)llm->max_tokens);
    if (!(lacks & LACKS_USAGE_OPTION))
        json_object_set_new(body, "stream_options", json_pack("{sb}", "include_usage", true));
    if (!(lacks & LACKS_SAMPLING) && llm->temperature >= 0)
        json_object_set_new(body, "temperature", json_real(llm->temperature));
    if (schema)
        json_object_set_new(body, "response_format",
                            json_pack("{ss, s{ss, sb, sO}}", "type", "json_schema", "json_schema",
                                      "name", "reply", "strict", true, "schema", schema));
    /* On a laptop, thinking aloud would take many times longer than the query. */
    if (llm->is_llama)
        json_object_set_new(body, "chat_template_kwargs",
                            json_pack("{sb}", "enable_thinking", false));
    return body;
}

static void read_event(LlmReply *reply, const json_t *event)
{
    const json_t *usage = json_object_get(event, "usage");
    if (json_is_object(usage)) {
        reply->usage.input_tokens = json_get_integer(usage, "prompt_tokens");
        reply->usage.output_tokens = json_get_integer(usage, "completion_tokens");
        reply->usage.cached_tokens =
            json_get_integer(json_object_get(usage, "prompt_tokens_details"), "cached_tokens");
    }
    const json_t *choice = json_array_get(json_object_get(event, "choices"), 0);
    const json_t *whole = json_object_get(choice, "message");
    const json_t *message = whole ? whole : json_object_get(choice, "delta");
    const char *refusal = text_or(json_get_text(message, "refusal"), NULL);
    const char *finish = text_or(json_get_text(choice, "finish_reason"), whole ? "stop" : NULL);
    llm_append_text(reply, json_get_text(message, "content"));
    llm_append_text(reply, refusal);
    if (refusal || text_equal(finish, "content_filter"))
        reply->state = REPLY_REFUSED;
    else if (finish && reply->state == REPLY_OPEN)
        reply->state = text_equal(finish, "length") ? REPLY_CUT_OFF : REPLY_DONE;
}

const LlmProtocol LLM_OPENAI = {"/chat/completions", llm_add_bearer, build_body, read_event};
