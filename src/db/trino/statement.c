/* A statement is posted, and each reply gives the address of the next, until one gives none.
 * Nothing runs until the first of those is fetched, and each may be fetched twice, so every request
 * can be repeated. A failure comes inside a reply whose status is 200. */
#include "db/trino/trino.h"

#include "base/text.h"

/* The server's limit is the backstop for when this process dies, so ours comes first. */
enum { BACKSTOP_MS = 1000 };

#define TIME_LIMIT "query_max_run_time"

typedef struct {
    TrinoConnection *connection;
    WebRequest request;
    GString *next; /* empty before the first reply, and after the last */
    TrinoPageReader *read;
    void *reader;
} Statement;

static StringList headers_for(Arena *arena, const TrinoConnection *connection, const Task *task)
{
    StringList headers = {0};
    VEC_EACH (line, connection->headers)
        VEC_PUSH(arena, &headers, line);
    VEC_PUSH(arena, &headers,
             arena_printf(arena, "X-Trino-Transaction-Id: %s",
                          text_or(connection->transaction, "NONE")));
    if (task->deadline && connection->may_limit_time)
        VEC_PUSH(arena, &headers,
                 arena_printf(arena, "X-Trino-Session: " TIME_LIMIT "=%dms",
                              task_remaining_ms(task, INT_MAX - BACKSTOP_MS) + BACKSTOP_MS));
    return headers;
}

static bool fail_status(const Statement *statement, const WebReply *reply, Error *error)
{
    const char *service = statement->request.service;
    if (reply->status == 401 || reply->status == 403) {
        error_set(error, ERROR_CONFIG, "%s refused the credentials (HTTP %ld)", service,
                  reply->status);
        return error_hint(error, "Check the user and the password. Add ssl=true to the URL if the "
                                 "server uses TLS, and auth=token if the secret is a token.");
    }
    if (statement->next->len && (reply->status == 404 || reply->status == 410)) {
        error_set(error, ERROR_CONNECTION, "%s has forgotten the query", service);
        return error_hint(error, "It may have restarted. Try again.");
    }
    return web_fail_reply(&statement->request, reply, error);
}

static bool fail_statement(TrinoConnection *connection, const json_t *failure, Error *error)
{
    const char *name = text_or(json_get_text(failure, "errorName"), "UNKNOWN");
    const char *message = text_or(json_get_text(failure, "message"), name);
    if (text_equal(name, "EXCEEDED_TIME_LIMIT"))
        return error_set(error, ERROR_TIMEOUT, "%s", message);
    if (text_in_words(name, "SERVER_STARTING_UP SERVER_SHUTTING_DOWN QUERY_QUEUE_FULL")) {
        error_set(error, ERROR_BUSY, "%s", message);
        return error_hint(error, "Try again later.");
    }
    if (text_equal(name, "PERMISSION_DENIED") && strstr(message, TIME_LIMIT))
        connection->may_limit_time = false;
    return error_set(error, ERROR_DATABASE, "%s", message);
}

static bool note_next(Statement *statement, const json_t *page, Error *error)
{
    const char *next = text_or(json_get_text(page, "nextUri"), "");
    if (*next && !web_same_origin(next, statement->connection->origin)) {
        error_set(error, ERROR_CONFIG, "%s gave another server's address for the query's results",
                  statement->request.service);
        return error_hint(error, "Name the coordinator itself in the URL. Behind a proxy, it needs "
                                 "http-server.process-forwarded=true.");
    }
    g_string_assign(statement->next, next);
    return true;
}

static void note_transaction(TrinoConnection *connection, const WebReply *reply)
{
    const char *started = http_header(&reply->headers, "X-Trino-Started-Transaction-Id");
    if (started && !connection->transaction)
        connection->transaction = g_strdup(started);
}

static bool fetch_page(WebReply *out, Statement *statement, const Task *task, Error *error)
{
    if (!web_fetch(out, &statement->request, task, error)) {
        task_check(task, "the query", error); /* to say what stopped, if it did */
        return false;
    }
    if (out->status != 200 || !json_get_text(out->json, "id"))
        return fail_status(statement, out, error);
    note_transaction(statement->connection, out);
    if (!note_next(statement, out->json, error))
        return false;
    const json_t *failure = json_object_get(out->json, "error");
    return !json_is_object(failure) || fail_statement(statement->connection, failure, error);
}

static SinkVerdict advance(Statement *statement, const Task *task, Error *error)
{
    g_autoptr(Arena) page_arena = arena_new();
    Task page_task = *task;
    page_task.arena = page_arena;
    WebReply reply;
    bool fetched = fetch_page(&reply, statement, &page_task, error);
    statement->request.url = statement->next->str;
    statement->request.body = NULL;
    if (!fetched)
        return SINK_FAILED;
    return statement->read ? statement->read(statement->reader, reply.json, error) : SINK_MORE;
}

static SinkVerdict execute_once(Statement statement, const char *sql, const Task *task,
                                Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    const TrinoConnection *connection = statement.connection;
    statement.next = arena_string(arena);
    statement.request =
        (WebRequest){.client = connection->client,
                     .service = connection->service,
                     .url = arena_printf(arena, "%s/v1/statement", connection->origin),
                     .headers = headers_for(arena, connection, task),
                     .body = sql,
                     .is_repeatable = true};
    SinkVerdict verdict = SINK_MORE;
    do
        verdict = advance(&statement, task, error);
    while (verdict == SINK_MORE && statement.next->len);
    if (statement.next->len) {
        statement.request.method = "DELETE";
        web_notify(&statement.request);
    }
    return verdict;
}

SinkVerdict trino_execute(TrinoConnection *connection, const char *sql, TrinoPageReader *read,
                          void *reader, const Task *task, Error *error)
{
    Statement statement = {.connection = connection, .read = read, .reader = reader};
    bool could_limit_time = connection->may_limit_time;
    SinkVerdict verdict = execute_once(statement, sql, task, error);
    bool limit_was_denied = could_limit_time && !connection->may_limit_time;
    return limit_was_denied ? execute_once(statement, sql, task, error) : verdict;
}
