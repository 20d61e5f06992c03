/* A statement is submitted asynchronously, so that there is a handle to cancel it by from the
 * start. Links in replies are never followed: every URL is built here, on the account's own host.
 */
#include "db/snowflake/snowflake.h"

#include "base/text.h"

enum {
    HTTP_OK = 200,
    HTTP_RUNNING = 202,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_TIMED_OUT = 408,
    HTTP_STATEMENT_FAILED = 422,
};

enum { LONGEST_TIMEOUT_S = 7 * 24 * 60 * 60, PARTITION_MB = 16, RECALL_S = 2 };

static const double FIRST_POLL_S = 0.02, LONGEST_POLL_S = 1, POLL_GROWTH = 1.4;

/* Failures that no change to the query would mend. */
static const struct {
    const char *codes;
    const char *hint;
} SETUP_FAULTS[] = {
    {"000606 391920", "Name a warehouse that the role may use, with warehouse=NAME."},
    {"390186 390189", "Name a role that is granted to the user, and that the token or key allows."},
    {"090030", "The catalog is too large to list. Use a role that is granted fewer schemas."},
};

/* Snowflake's messages run over several lines, and end in a full stop. */
static const char *message_of(Arena *arena, const WebReply *reply)
{
    const char *message = json_get_text(reply->json, "message");
    if (text_is_empty(message))
        return NULL;
    char *line = g_strstrip(g_strdelimit(arena_strdup(arena, message), "\r\n", ' '));
    if (g_str_has_suffix(line, "."))
        line[strlen(line) - 1] = '\0';
    return line;
}

static bool fail_statement(const WebReply *reply, const char *message, Error *error)
{
    const char *code = text_or(json_get_text(reply->json, "code"), "none");
    for (size_t i = 0; i < G_N_ELEMENTS(SETUP_FAULTS); i++) {
        if (text_in_words(code, SETUP_FAULTS[i].codes)) {
            error_set(error, ERROR_CONFIG, "%s", message);
            return error_hint(error, "%s", SETUP_FAULTS[i].hint);
        }
    }
    if (reply->status != HTTP_TIMED_OUT)
        return error_set(error, ERROR_DATABASE, "%s", message);
    error_set(error, ERROR_TIMEOUT, "%s", message);
    return error_hint(error, "Narrow the query, or raise STATEMENT_TIMEOUT_IN_SECONDS.");
}

static bool fail_reply(const SfConnection *connection, const WebRequest *request,
                       const WebReply *reply, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *message = message_of(arena, reply);
    if (reply->status == HTTP_UNAUTHORIZED)
        return sf_fail_credentials(connection->credentials, text_or(message, "HTTP 401"), error);
    if (reply->status == HTTP_FORBIDDEN || (reply->status == HTTP_NOT_FOUND && request->body)) {
        error_set(error, ERROR_CONNECTION, "%s turned the request away (HTTP %ld)",
                  connection->service, reply->status);
        return error_hint(error, "Check the account identifier, which is ORG-ACCOUNT or a locator "
                                 "with its region, and the account's network policy.");
    }
    bool is_refusal = reply->status >= HTTP_BAD_REQUEST && reply->status <= HTTP_STATEMENT_FAILED;
    return message && is_refusal ? fail_statement(reply, message, error)
                                 : web_fail_reply(request, reply, error);
}

static bool prepare(WebRequest *out, Arena *arena, const SfConnection *connection, const char *url,
                    const char *body, Error *error)
{
    *out = (WebRequest){.client = connection->client,
                        .service = connection->service,
                        .url = url,
                        .body = body,
                        .is_repeatable = true};
    VEC_PUSH(arena, &out->headers, "Accept: application/json");
    VEC_PUSH(arena, &out->headers, "Content-Type: application/json");
    return sf_authorize(&out->headers, arena, connection->credentials, error);
}

/* Succeeds if the statement is running or has a result. `out` has any reply, even on failure. */
static bool call(WebReply *out, const SfConnection *connection, const char *url, const char *body,
                 const Task *task, Error *error)
{
    WebRequest request;
    *out = (WebReply){0};
    if (!prepare(&request, task->arena, connection, url, body, error))
        return false;
    if (!web_fetch(out, &request, task, error)) {
        if (task_check(task, "the query", error) && error->code == ERROR_CONNECTION)
            error_hint(error, "Check the account identifier, and the network.");
        return false;
    }
    return ((out->status == HTTP_OK || out->status == HTTP_RUNNING) && json_is_object(out->json)) ||
           fail_reply(connection, &request, out, error);
}

static void put_name(JsonWriter *writer, const char *key, const char *name)
{
    if (name)
        json_put_text(writer, key, name);
}

static const char *submission(const SfConnection *connection, const char *sql, size_t most_rows,
                              const Task *task)
{
    JsonWriter writer = {.out = arena_string(task->arena)};
    json_open(&writer, NULL, '{');
    json_put_text(&writer, "statement", sql);
    /* The server's own timeout is the backstop for when this process dies. */
    json_put_integer(&writer, "timeout",
                     task_remaining_ms(task, (LONGEST_TIMEOUT_S - 2) * 1000) / 1000 + 2);
    put_name(&writer, "database", connection->database);
    put_name(&writer, "schema", connection->schema);
    put_name(&writer, "warehouse", connection->warehouse);
    put_name(&writer, "role", connection->role);
    /* Each is sent even at its default, which an account or a user may have changed. */
    json_open(&writer, "parameters", '{');
    json_put_text(&writer, "multi_statement_count", "1");
    json_put_text(&writer, "timezone", g_time_zone_get_identifier(connection->zone));
    json_put_text(&writer, "query_tag", connection->query_tag);
    json_put_text(&writer, "binary_output_format", "HEX");
    json_put_integer(&writer, "rows_per_resultset", most_rows > INT32_MAX ? 0 : (int64_t)most_rows);
    json_put_integer(&writer, "client_result_chunk_size", PARTITION_MB);
    json_close(&writer, '}');
    json_close(&writer, '}');
    return writer.out->str;
}

static bool send_submission(SfStatement *statement, const char *url, const char *body,
                            const Task *task, Error *error)
{
    const SfConnection *connection = statement->connection;
    WebReply reply;
    if (!call(&reply, connection, url, body, task, error))
        return false;
    const char *handle = json_get_text(reply.json, "statementHandle");
    if (!handle || !g_uuid_string_is_valid(handle))
        return web_fail_reply(&(WebRequest){.service = connection->service}, &reply, error);
    statement->url = arena_printf(task->arena, "%s/%s", connection->statements, handle);
    statement->is_running = reply.status == HTTP_RUNNING;
    statement->head = statement->is_running ? NULL : reply.json;
    return true;
}

bool sf_submit(SfStatement *out, const SfConnection *connection, const char *sql, size_t most_rows,
               const Task *task, Error *error)
{
    *out = (SfStatement){.connection = connection};
    if (!task_check(task, "the query", error))
        return false;
    /* With an id and retry=true, a request that is sent again does not run again. */
    g_autofree char *id = g_uuid_string_random();
    const char *url = arena_printf(task->arena, "%s?async=true&requestId=%s&retry=true",
                                   connection->statements, id);
    const char *body = submission(connection, sql, most_rows, task);
    if (send_submission(out, url, body, task, error))
        return true;
    /* It may have started all the same, and asking again is the only way to learn its handle. */
    if (task_should_stop(task)) {
        Task recall = task_within(&(Task){.arena = task->arena}, RECALL_S);
        send_submission(out, url, body, &recall, &(Error){0});
    }
    return false;
}

static bool poll_once(SfStatement *statement, const Task *task, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    Task step = *task;
    step.arena = arena;
    WebReply reply;
    bool is_well = call(&reply, statement->connection, statement->url, NULL, &step, error);
    if (is_well && reply.status == HTTP_OK)
        statement->head = json_adopt(task->arena, json_incref(reply.json));
    statement->is_running =
        !statement->head && reply.status != HTTP_STATEMENT_FAILED && reply.status != HTTP_TIMED_OUT;
    return is_well;
}

bool sf_await(SfStatement *statement, const Task *task, Error *error)
{
    double pause = FIRST_POLL_S;
    while (!statement->head) {
        if (!poll_once(statement, task, error))
            return false;
        if (!statement->head)
            task_sleep(task, pause);
        pause = MIN(pause * POLL_GROWTH, LONGEST_POLL_S);
    }
    return true;
}

const json_t *sf_fetch_partition(const SfStatement *statement, size_t number, const Task *task,
                                 Error *error)
{
    const char *url = arena_printf(task->arena, "%s?partition=%zu", statement->url, number);
    WebReply reply;
    return call(&reply, statement->connection, url, NULL, task, error) ? reply.json : NULL;
}

void sf_stop(SfStatement *statement)
{
    if (!statement->is_running)
        return;
    statement->is_running = false;
    g_autoptr(Arena) arena = arena_new();
    WebRequest request;
    if (prepare(&request, arena, statement->connection,
                arena_printf(arena, "%s/cancel", statement->url), "{}", &(Error){0}))
        web_notify(&request);
}
