#include "http/server_internal.h"

unsigned rest_status(Reply *reply)
{
    const Answer *answer = reply->answer;
    ErrorCode code =
        answer && answer->status == STATUS_ANSWERED ? ERROR_NONE : reply_error(reply)->code;
    switch (code) {
    case ERROR_NONE: return 200;
    case ERROR_USAGE: return 400;
    case ERROR_UNAUTHENTICATED: return 401;
    case ERROR_FORBIDDEN: return 403;
    case ERROR_NOT_FOUND: return 404;
    case ERROR_CONFLICT: return 409;
    case ERROR_DATABASE: /* it rejected the query */
    case ERROR_BUDGET: return 422;
    case ERROR_THROTTLED: return 429;
    case ERROR_CONFIG:
    case ERROR_IO: return 500;
    case ERROR_BUSY:
    case ERROR_CANCELLED:
        return 503;
        /* A query that passes its limit will do so again; a model may be quicker next time. */
    case ERROR_TIMEOUT:
        return answer && (answer->statement.sql || !answer->receipt.usage.calls) ? 422 : 504;
    default: return error_exit_status(code) == EXIT_REFUSED ? 422 : 502;
    }
}

bool rest_has_body(const Endpoint *endpoint)
{
    return !text_in_words(endpoint->method, "GET DELETE");
}

static bool refuse_repeat(const char *name, Error *error)
{
    return error_set(error, ERROR_USAGE, "\"%.100s\" is given twice", name);
}

static bool add_field(Exchange *exchange, const char *name, const char *text, Error *error)
{
    const Parameter *parameter = remote_parameter(exchange->operation, FACE_REST, name);
    json_t *known = json_object_get(exchange->arguments, name);
    json_t *value = json_adopt(exchange->wire.arena,
                               parameter ? parameter_value(parameter, text) : json_string(text));
    if (!value || !g_utf8_validate(name, -1, NULL))
        return error_set(error, ERROR_USAGE, "the query string is not UTF-8 text");
    bool is_list = parameter && parameter->type == PARAMETER_TEXTS;
    if (known && !(is_list && json_is_array(known)))
        return refuse_repeat(name, error);
    if (known)
        json_array_append(known, value);
    else
        json_object_set_new(exchange->arguments, name, json_pack(is_list ? "[O]" : "O", value));
    return true;
}

bool rest_add_fields(Exchange *exchange, const char *fields, Error *error)
{
    Arena *arena = exchange->wire.arena;
    g_autoptr(GError) failure = NULL;
    GUriParamsIter iterator;
    char *name = NULL;
    char *text = NULL;
    g_uri_params_iter_init(&iterator, fields, -1, "&", G_URI_PARAMS_WWW_FORM);
    while (g_uri_params_iter_next(&iterator, &name, &text, &failure))
        if (!add_field(exchange, arena_adopt(arena, name), arena_adopt(arena, text), error))
            return false;
    /* GLib would end the text there, and go on as if that were all of it. */
    if (!failure && !strstr(fields, "%00"))
        return true;
    error_set(error, ERROR_USAGE, "cannot read the query string");
    return error_hint(error, "Write it as name=value pairs of percent-encoded UTF-8.");
}

/* jansson's message ends by quoting the text, which may be a password. */
static bool refuse_json(json_error_t *failure, Error *error)
{
    char *quotation = strstr(failure->text, " near ");
    if (quotation)
        *quotation = '\0';
    error_set(error, ERROR_USAGE, "the body is not JSON: %s at line %d, column %d", failure->text,
              failure->line, failure->column);
    return error_hint(error, "Send the arguments as one object, in UTF-8.");
}

static bool add_body(Exchange *exchange, Error *error)
{
    const GString *body = exchange->body;
    json_error_t failure;
    if (!body->len)
        return true;
    json_t *object = json_adopt(exchange->wire.arena,
                                json_loadb(body->str, body->len, JSON_REJECT_DUPLICATES, &failure));
    if (!object)
        return refuse_json(&failure, error);
    if (!json_is_object(object))
        return error_set(error, ERROR_USAGE, "the body must be a JSON object");
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (exchange->arguments, name, value)
        if (json_object_get(object, name))
            return refuse_repeat(name, error);
    json_object_update(exchange->arguments, object);
    return true;
}

Call rest_call(Exchange *exchange)
{
    return (Call){.runtime = exchange->server->runtime,
                  .task = {.arena = exchange->wire.arena, .cancelled = &exchange->cancelled},
                  .caller = &exchange->caller,
                  .face = FACE_REST,
                  .arguments = exchange->arguments};
}

static void work(Exchange *exchange)
{
    Call call = rest_call(exchange);
    exchange->reply = remote_call(exchange->operation, &call);
    exchange_send_reply(exchange);
}

/* Proxies log URLs, so what may be a password or a query is never taken from one. */
static bool check_no_query(const Exchange *exchange, Error *error)
{
    if (!*exchange->query)
        return true;
    error_set(error, ERROR_USAGE, "this route takes no query string");
    return error_hint(error, "Send the arguments as a JSON object in the body.");
}

void rest_handle(Exchange *exchange)
{
    const Operation *operation = exchange->operation;
    Error error;
    bool is_read = rest_has_body(exchange->endpoint)
                       ? check_no_query(exchange, &error) && add_body(exchange, &error)
                       : rest_add_fields(exchange, exchange->query, &error);
    bool streams = operation->streams ||
                   (operation_gives_answer(operation) && exchange_accepts_events(exchange));
    if (!is_read) {
        exchange_refuse(exchange, 0, &error);
        return;
    }
    if (streams)
        exchange_add_header(exchange, "X-Accel-Buffering", "no");
    exchange_defer(exchange, streams ? events_work : work);
}
