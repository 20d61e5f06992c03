/* Names the cause of a provider's failure, and says whether trying again could help. */
#include "llm/provider.h"

#include <stdio.h>

typedef struct {
    long status;
    const char *message; /* safe to show */
    const char *clues;   /* the whole fault, in lower case */
} Failure;

const json_t *llm_fault_in(const json_t *body)
{
    if (json_is_array(body))
        body = json_array_get(body, 0);
    const json_t *fault = json_object_get(body, "error");
    if (fault && !json_is_null(fault))
        return fault;
    return text_equal(json_get_text(body, "object"), "error") ? body : NULL;
}

/* Whether the fault holds any of the phrases, which are separated by "|". */
static bool mentions(const Failure *failure, const char *phrases)
{
    g_auto(GStrv) split = g_strsplit(phrases, "|", -1);
    for (char **phrase = split; *phrase; phrase++)
        if (strstr(failure->clues, *phrase))
            return true;
    return false;
}

static double requested_wait(const HttpResponse *response)
{
    const char *milliseconds = http_header(&response->headers, "retry-after-ms");
    return milliseconds && g_ascii_isdigit(*milliseconds)
               ? g_ascii_strtod(milliseconds, NULL) / 1000
               : http_retry_after(&response->headers);
}

static unsigned lacks_named(const Failure *failure)
{
    if (failure->status != 400 && failure->status != 422)
        return 0;
    return (mentions(failure, "temperature|seed") ? LACKS_SAMPLING : 0) |
           (mentions(failure, "response_format|json_schema|output_config|structured output")
                ? LACKS_SCHEMA
                : 0) |
           (mentions(failure, "stream_options") ? LACKS_USAGE_OPTION : 0) |
           (mentions(failure, "max_completion_tokens") ? LACKS_NEW_TOKEN_CAP : 0);
}

static bool name_cause(LlmRemedy *remedy, const Llm *llm, const Failure *failure, Error *error)
{
    long status = failure->status;
    if (status == 402 || mentions(failure, "insufficient_quota|credit_balance|credit "
                                           "balance|spend_limit_exceeded|usage_limit_exceeded")) {
        error_set(error, ERROR_MODEL_QUOTA, "the account for %s is out of credit: %s", llm->name,
                  failure->message);
        return error_hint(error, "Check the plan and billing with the provider.");
    }
    if (status == 401 || status == 403 || mentions(failure, "api key not valid|api_key_invalid")) {
        error_set(error, ERROR_MODEL_AUTH, "%s did not accept the API key: %s", llm->name,
                  failure->message);
        return error_hint(error, "Check %s.",
                          text_or(llm->key_variable, "llm.api_key in querent.yaml"));
    }
    if (status == 429 || mentions(failure, "rate_limit")) {
        remedy->may_pass = true;
        error_set(error, ERROR_MODEL_RATE_LIMIT, "%s is limiting the rate of requests: %s",
                  llm->name, failure->message);
        return error_hint(error, "Try again later.");
    }
    if (status == 413 ||
        mentions(failure, "context_length|context length|context size|context_size|context "
                          "window|prompt is too long|input token count")) {
        error_set(error, ERROR_MODEL_CONTEXT, "the prompt does not fit the context of %s: %s",
                  llm->name, failure->message);
        return error_hint(error, "Give the model a context of 8,192 tokens or more, or narrow the "
                                 "scope with --exclude.");
    }
    if (status == 404) {
        error_set(error, ERROR_MODEL_NOT_FOUND, "%s was not found at %s: %s", llm->name,
                  llm->shown_url, failure->message);
        return error_hint(error, "Check the model's name and the base URL.");
    }
    /* An error that arrives inside a successful response is a fault in generating it. */
    remedy->may_pass = status == 200 || status == 408 || status == 409 || status >= 500;
    if (remedy->may_pass) {
        error_set(error, ERROR_MODEL_UNAVAILABLE, "%s failed (HTTP %ld): %s", llm->name, status,
                  failure->message);
        return error_hint(error, "Try again later.");
    }
    remedy->lacks = lacks_named(failure);
    error_set(error, ERROR_MODEL_REQUEST, "%s rejected the request (HTTP %ld): %s", llm->name,
              status, failure->message);
    return error_hint(error, "Check the model's name, its settings and the base URL.");
}

bool llm_explain_failure(LlmRemedy *remedy, const Llm *llm, const HttpResponse *response,
                         const json_t *fault, const char *body, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *whole =
        fault ? json_text(arena, fault) : arena_adopt(arena, g_utf8_make_valid(body, -1));
    GString *message =
        g_string_append(arena_string(arena), text_or(json_get_text(fault, "message"),
                                                     text_or(json_string_value(fault), whole)));
    if (llm->api_key)
        g_string_replace(message, llm->api_key, "(the key)", 0);
    Failure failure = {response->status,
                       text_or(text_excerpt(arena, message->str, 240), "no reason was given"),
                       arena_adopt(arena, g_ascii_strdown(whole, -1))};
    remedy->wait_seconds = requested_wait(response);
    return name_cause(remedy, llm, &failure, error);
}
