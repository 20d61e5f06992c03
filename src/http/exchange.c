#include "http/server_internal.h"

#include "api/document.h"

#include <errno.h>
#include <sys/socket.h>

/* A client that is still sending does not see a response, so a body that has been refused is read
 * and thrown away, unless it is longer than this. */
enum { LONGEST_DISCARDED = 64 << 20 };
enum { KEEP_ALIVE_SECONDS = 15, RETRY_SECONDS = 1 };

Wire *wire_begin(Server *server, const char *target)
{
    Arena *arena = arena_new();
    Exchange *exchange = ARENA_NEW(arena, Exchange);
    size_t path_length = strcspn(target, "?");
    exchange->wire = (Wire){arena, .reply = arena_string(arena)};
    exchange->server = server;
    exchange->start = g_get_monotonic_time();
    exchange->id = arena_printf(arena, "%08x%08x", g_random_int(), g_random_int());
    exchange->path = arena_strndup(arena, target, path_length);
    exchange->query = arena_strdup(arena, target + path_length + (target[path_length] == '?'));
    exchange->arguments = json_adopt(arena, json_object());
    exchange->caller = (Caller){.permission = PERMISSION_NOBODY};
    exchange->body = arena_string(arena);
    g_mutex_init(&exchange->lock);
    g_cond_init(&exchange->changed);
    atomic_fetch_add(&server->exchanges, 1);
    return &exchange->wire;
}

void exchange_add_header(Exchange *exchange, const char *name, const char *value)
{
    Wire *wire = &exchange->wire;
    VEC_PUSH(wire->arena, &wire->reply_headers, arena_printf(wire->arena, "%s: %s", name, value));
}

bool exchange_accepts_events(const Exchange *exchange)
{
    return strstr(text_or(exchange_header(exchange, "Accept"), ""), "text/event-stream") != NULL;
}

GString *exchange_respond(Exchange *exchange, unsigned status, const char *content_type)
{
    exchange->wire.status = status;
    exchange->wire.content_type = content_type;
    return exchange->wire.reply;
}

void exchange_send_reply(Exchange *exchange)
{
    Reply *reply = &exchange->reply;
    unsigned status = rest_status(reply);
    if (reply_error(reply)->code == ERROR_CANCELLED && atomic_load(&exchange->server->is_stopping))
        error_hint(reply_error(reply), "The server is shutting down. Try again shortly.");
    if (status == 401)
        exchange_add_header(exchange, "WWW-Authenticate", "Bearer realm=\"querent\"");
    if (status == 429 || status == 503)
        exchange_add_header(
            exchange, "Retry-After",
            arena_printf(exchange->wire.arena, "%u", MAX(reply->retry_after, RETRY_SECONDS)));
    document_write(exchange_respond(exchange, status, "application/json"), reply);
}

void exchange_refuse(Exchange *exchange, unsigned status, const Error *error)
{
    exchange->reply =
        remote_failure(exchange->operation, exchange->wire.arena, &exchange->caller, error);
    exchange_send_reply(exchange);
    if (status)
        exchange->wire.status = status;
}

static void refuse_size(Exchange *exchange)
{
    Error error;
    error_set(&error, ERROR_LIMIT, "the request's body is larger than the limit of 4 MB");
    error_hint(&error, "Put long lists of values in a table, and join to it.");
    exchange_refuse(exchange, 413, &error);
}

static void refuse_path(Exchange *exchange, const StringList *methods)
{
    Error error;
    const char *allowed = text_join(exchange->wire.arena, methods, ", ");
    if (!methods->count) {
        error_set(&error, ERROR_NOT_FOUND, "there is no such route");
        error_hint(&error, "The routes are listed in /openapi.json.");
        exchange_refuse(exchange, 0, &error);
        return;
    }
    exchange_add_header(exchange, "Allow", allowed);
    if (text_equal(exchange->wire.method, "OPTIONS")) {
        exchange_respond(exchange, 204, NULL);
        return;
    }
    error_set(&error, ERROR_USAGE, "this route does not take that method");
    error_hint(&error, "Use %s.", allowed);
    exchange_refuse(exchange, 405, &error);
}

bool wire_on_head(Wire *wire)
{
    Exchange *exchange = (Exchange *)wire;
    guint64 length =
        g_ascii_strtoull(text_or(exchange_header(exchange, "Content-Length"), ""), NULL, 10);
    exchange_add_header(exchange, "X-Request-Id", exchange->id);
    exchange_add_header(exchange, "Cache-Control", "no-store");
    exchange_add_header(exchange, "X-Content-Type-Options", "nosniff");
    StringList methods = endpoints_match(exchange);
    exchange->operation = exchange->endpoint ? exchange->endpoint->operation : NULL;
    if (gate_admit_site(exchange) && !exchange->endpoint)
        refuse_path(exchange, &methods);
    if (!wire->status && gate_admit_caller(exchange) && length > REMOTE_LONGEST_REQUEST)
        refuse_size(exchange);
    return !wire->status || (length <= LONGEST_DISCARDED && !exchange_header(exchange, "Expect"));
}

bool wire_on_data(Wire *wire, const char *data, size_t size)
{
    Exchange *exchange = (Exchange *)wire;
    exchange->bytes_received += size;
    if (!wire->status && exchange->bytes_received > REMOTE_LONGEST_REQUEST)
        refuse_size(exchange);
    if (!wire->status)
        g_string_append_len(exchange->body, data, (gssize)size);
    return exchange->bytes_received <= LONGEST_DISCARDED;
}

void wire_on_end(Wire *wire)
{
    Exchange *exchange = (Exchange *)wire;
    if (!wire->status)
        exchange->endpoint->handle(exchange);
}

static bool client_has_left(const Exchange *exchange)
{
    char byte = 0;
    ssize_t count = recv(exchange->wire.socket, &byte, 1, MSG_PEEK | MSG_DONTWAIT);
    return count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
}

static void cancel_if_unwanted(Exchange *exchange, bool has_left)
{
    if ((has_left && !exchange->outlives_client) || atomic_load(&exchange->server->is_stopping))
        atomic_store(&exchange->cancelled, true);
}

/* Waits, under the lock, for the worker to do something or for a short while. */
static void watch(Exchange *exchange, bool has_left)
{
    int64_t until = g_get_monotonic_time() + TASK_POLL_MS * G_TIME_SPAN_MILLISECOND;
    if (!g_cond_wait_until(&exchange->changed, &exchange->lock, until))
        cancel_if_unwanted(exchange, has_left || client_has_left(exchange));
}

void exchange_work(void *opaque)
{
    Exchange *exchange = opaque;
    exchange->work(exchange);
    HOLD_LOCK(&exchange->lock);
    exchange->is_working = false;
    g_cond_signal(&exchange->changed);
}

void exchange_defer(Exchange *exchange, void (*work)(Exchange *exchange))
{
    Server *server = exchange->server;
    bool is_draining = atomic_load(&server->is_draining);
    exchange->work = work;
    exchange->is_working = true;
    if (is_draining || !crew_take(server->crew, exchange)) {
        Error error;
        error_set(&error, ERROR_BUSY,
                  is_draining ? "the server is shutting down"
                              : "the server has too many requests waiting");
        error_hint(&error, "Try again shortly.");
        exchange->is_working = false;
        exchange_refuse(exchange, 0, &error);
        return;
    }
    HOLD_LOCK(&exchange->lock);
    while (exchange->is_working && !exchange->wire.is_streamed)
        watch(exchange, false);
}

void exchange_send_event(Exchange *exchange, const char *name, const GString *data)
{
    Wire *wire = &exchange->wire;
    HOLD_LOCK(&exchange->lock);
    if (!wire->is_streamed) {
        exchange_respond(exchange, 200, "text/event-stream");
        wire->is_streamed = true;
    }
    g_string_append_printf(wire->reply, "event: %s\ndata: ", name);
    g_string_append(g_string_append_len(wire->reply, data->str, (gssize)data->len), "\n\n");
    g_cond_signal(&exchange->changed);
}

size_t wire_read(Wire *wire, char *buffer, size_t size)
{
    Exchange *exchange = (Exchange *)wire;
    Task quiet = task_within(&(Task){0}, KEEP_ALIVE_SECONDS);
    HOLD_LOCK(&exchange->lock);
    while (exchange->is_working && exchange->bytes_streamed == wire->reply->len) {
        watch(exchange, false);
        if (task_should_stop(&quiet))
            g_string_append(wire->reply, ": still working\n\n");
    }
    size = MIN(size, wire->reply->len - exchange->bytes_streamed);
    memcpy(buffer, wire->reply->str + exchange->bytes_streamed, size);
    exchange->bytes_streamed += size;
    return size;
}

static void await_worker(Exchange *exchange)
{
    HOLD_LOCK(&exchange->lock);
    while (exchange->is_working)
        watch(exchange, true);
}

void wire_finish(Wire *wire)
{
    Exchange *exchange = (Exchange *)wire;
    Server *server = exchange->server;
    await_worker(exchange);
    meters_record(exchange);
    g_cond_clear(&exchange->changed);
    g_mutex_clear(&exchange->lock);
    arena_free(wire->arena);
    atomic_fetch_sub(&server->exchanges, 1);
}
