/* Ollama's own API. Its OpenAI-style one cannot raise the context, and past that silently drops the
 * start of the prompt. */
#include "llm/provider.h"

/* Fixed, because a change of size makes Ollama load the model again. */
enum { CONTEXT_TOKENS = 16384 };

static json_t *build_body(const Llm *llm, const LlmPrompt *prompt, json_t *schema, unsigned lacks)
{
    json_t *options = json_pack("{si, sI}", "num_ctx", CONTEXT_TOKENS, "num_predict",
                                (json_int_t)llm->max_tokens);
    if (!(lacks & LACKS_SAMPLING))
        json_object_update_new(options,
                               json_pack("{sf, si}", "temperature", llm->temperature, "seed", 1));
    return json_pack("{ss, so, sb, sb, so, sO*}", "model", llm->model, "messages",
                     llm_messages(prompt, true), "stream", true, "truncate", false, "options",
                     options, "format", schema);
}

static void read_event(LlmReply *reply, const json_t *event)
{
    llm_append_text(reply, json_get_text(json_object_get(event, "message"), "content"));
    if (!json_is_true(json_object_get(event, "done")))
        return;
    reply->state =
        text_equal(json_get_text(event, "done_reason"), "length") ? REPLY_CUT_OFF : REPLY_DONE;
    reply->usage.input_tokens = json_get_integer(event, "prompt_eval_count");
    reply->usage.output_tokens = json_get_integer(event, "eval_count");
}

const LlmProtocol LLM_OLLAMA = {"/api/chat", llm_add_bearer, build_body, read_event};
