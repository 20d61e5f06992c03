/* One exchange with a model. Server-sent events and JSON lines are both read a line at a time. */
#include "llm/provider.h"

enum { LARGEST_RESPONSE = 32 << 20 };

typedef struct {
    const LlmProtocol *protocol;
    LlmReply *reply;
    GString *unread; /* the last, unfinished line; or all of a body that is not a stream */
    size_t received;
    json_t *fault;
} Stream;

static void read_json(Stream *stream, const char *text, size_t length)
{
    g_autoptr(json_t) event = json_loadb(text, length, 0, NULL);
    const json_t *fault = llm_fault_in(event);
    if (fault && !stream->fault)
        stream->fault = json_incref((json_t *)fault);
    else if (json_is_object(event))
        stream->protocol->read_event(stream->reply, event);
}

static void read_line(Stream *stream, const char *line, size_t length)
{
    size_t prefix = g_str_has_prefix(line, "data:") ? strlen("data:") : 0;
    if (prefix && g_strstr_len(line, (gssize)MIN(length, strlen("data: [DONE]")), "[DONE]")) {
        if (stream->reply->state == REPLY_OPEN)
            stream->reply->state = REPLY_DONE;
    } else if (prefix || *line == '{') {
        read_json(stream, line + prefix, length - prefix);
    }
}

static void read_lines(Stream *stream, size_t searched)
{
    GString *unread = stream->unread;
    size_t start = 0;
    for (const char *end; (end = memchr(unread->str + searched, '\n', unread->len - searched));) {
        searched = (size_t)(end - unread->str) + 1;
        read_line(stream, unread->str + start, searched - start);
        start = searched;
    }
    g_string_erase(unread, 0, (gssize)start);
}

static bool is_streamed(const HttpResponse *response)
{
    const char *type = text_or(http_header(&response->headers, "Content-Type"), "");
    return response->status == 200 && (strstr(type, "event-stream") || strstr(type, "ndjson"));
}

static bool on_data(const HttpResponse *response, const char *data, size_t size, void *payload)
{
    Stream *stream = payload;
    size_t searched = stream->unread->len;
    g_string_append_len(stream->unread, data, (gssize)size);
    stream->received += size;
    if (is_streamed(response))
        read_lines(stream, searched);
    return stream->received <= LARGEST_RESPONSE && !stream->fault;
}

/* Bounds keep a small model from rambling, but only llama-server takes them. */
static void remove_bounds(json_t *schema)
{
    const char *name = NULL;
    json_t *property = NULL;
    if (!json_is_object(schema))
        return;
    json_object_del(schema, "maxItems");
    json_object_del(schema, "maxLength");
    remove_bounds(json_object_get(schema, "items"));
    json_object_foreach (json_object_get(schema, "properties"), name, property)
        remove_bounds(property);
}

HttpRequest llm_post(Arena *arena, const Llm *llm, const char *path, const json_t *body)
{
    HttpRequest request = {.url = arena_printf(arena, "%s%s", llm->base_url, path),
                           .unix_socket = llm->local ? local_model_socket(llm->local) : NULL,
                           .body = json_text(arena, body)};
    VEC_PUSH(arena, &request.headers, "Content-Type: application/json");
    llm->protocol->add_headers(&request.headers, arena, llm->api_key);
    return request;
}

static HttpRequest build_request(Llm *llm, const LlmPrompt *prompt, Arena *arena)
{
    unsigned lacks = atomic_load(&llm->lacks);
    LlmPrompt sent = *prompt;
    json_t *schema =
        prompt->schema && !(lacks & LACKS_SCHEMA) ? json_parse(arena, prompt->schema) : NULL;
    if (!llm->is_llama)
        remove_bounds(schema);
    if (prompt->schema && !schema)
        sent.system =
            arena_printf(arena, "%s\n\nYour reply must be JSON that fits this schema:\n%s",
                         prompt->system, prompt->schema);
    g_autoptr(json_t) body = llm->protocol->build_body(llm, &sent, schema, lacks);
    HttpRequest request = llm_post(arena, llm, llm->protocol->path, body);
    request.on_data = on_data;
    return request;
}

bool llm_explain_silence(LlmRemedy *remedy, const Llm *llm, const HttpResponse *response,
                         const Task *task, Error *error)
{
    if (!task_check(task, "the model's reply", error) || error->code != ERROR_CONNECTION)
        return false;
    remedy->may_pass = true;
    error_set(error, ERROR_MODEL_UNAVAILABLE, "%s %s at %s: %s",
              response->status ? "lost the connection to" : "could not reach", llm->name,
              llm->local ? "its socket" : llm->shown_url, error->message);
    return error_hint(error, "Check that the server is running, the address and the network.");
}

static bool explain_unfinished(LlmRemedy *remedy, const Llm *llm, const Stream *stream,
                               bool streamed, Error *error)
{
    remedy->may_pass = streamed && stream->received <= LARGEST_RESPONSE;
    if (remedy->may_pass) {
        error_set(error, ERROR_MODEL_TRUNCATED, "the stream from %s ended before its reply did",
                  llm->name);
        return error_hint(error, "Try again.");
    }
    error_set(error, ERROR_MODEL_REPLY, "%s did not send a chat reply", llm->shown_url);
    return error_hint(error, "Check the base URL, and that it is this provider's API.");
}

bool llm_exchange(LlmReply *reply, LlmRemedy *remedy, Llm *llm, const LlmPrompt *prompt,
                  const Task *task, Error *error)
{
    Stream stream = {
        .protocol = llm->protocol, .reply = reply, .unread = arena_string(task->arena)};
    HttpRequest request = build_request(llm, prompt, task->arena);
    request.payload = &stream;
    HttpResponse response;
    bool received = http_send(&response, llm->http, &request, task, error);
    if (received && !is_streamed(&response))
        read_json(&stream, stream.unread->str, stream.unread->len);
    /* What is left may be a last line without its line break, or a stream under another type. */
    if (received && response.status == 200 && reply->state == REPLY_OPEN && !stream.fault) {
        g_string_append_c(stream.unread, '\n');
        read_lines(&stream, 0);
    }
    json_adopt(task->arena, stream.fault);
    if (!received)
        return llm_explain_silence(remedy, llm, &response, task, error);
    if (response.status != 200 || stream.fault)
        return llm_explain_failure(remedy, llm, &response, stream.fault, stream.unread->str, error);
    return reply->state != REPLY_OPEN ||
           explain_unfinished(remedy, llm, &stream, is_streamed(&response), error);
}
