#include "db/postgres/postgres.h"

#include "base/text.h"

#include <poll.h>

enum { CONNECT_TIMEOUT_S = 10 };

/* Waits until the socket is ready for `events`. Returns false if the task should stop first. */
static bool wait_for(PGconn *link, short events, const Task *task)
{
    struct pollfd socket = {.fd = PQsocket(link), .events = events};
    while (!task_should_stop(task))
        if (socket.fd < 0 || poll(&socket, 1, task_remaining_ms(task, TASK_POLL_MS)) > 0)
            return true;
    return false;
}

bool pg_fail_connection(const PgConnection *connection, const char *doing, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    const char *message =
        text_or(PQerrorMessage(connection->link), "the server did not answer in time");
    const char *reason = arena_strndup(arena, message, strcspn(message, "\n"));
    error_set(error, ERROR_CONNECTION, "%s %s: %s", doing, connection->target->location, reason);
    return error_hint(
        error, strstr(reason, "password")
                   ? "Check the user and password. The password may be given apart from "
                     "the URL, in QUERENT_DB_PASSWORD."
                   : "Check that the server is running, and the URL's host, port and database.");
}

bool pg_await_result(PgConnection *connection, const Task *task, Error *error)
{
    PGconn *link = connection->link;
    while (PQisBusy(link)) {
        int unsent = PQflush(link);
        if (unsent >= 0 && !wait_for(link, unsent ? POLLIN | POLLOUT : POLLIN, task))
            return task_check(task, "the query", error);
        if (unsent < 0 || !PQconsumeInput(link))
            break;
    }
    return PQstatus(link) == CONNECTION_OK ||
           pg_fail_connection(connection, "lost the connection to", error);
}

bool pg_state_is_disconnection(const char *state)
{
    return !state || g_str_has_prefix(state, "08") || g_str_has_prefix(state, "57P") ||
           text_equal(state, "25P03");
}

static void ignore_notice(G_GNUC_UNUSED void *payload, G_GNUC_UNUSED const char *message)
{
}

static bool finish_connecting(PGconn *link, const Task *task)
{
    if (PQstatus(link) == CONNECTION_BAD)
        return false;
    PostgresPollingStatusType status = PGRES_POLLING_WRITING;
    while (status == PGRES_POLLING_READING || status == PGRES_POLLING_WRITING) {
        if (!wait_for(link, status == PGRES_POLLING_READING ? POLLIN : POLLOUT, task))
            return false;
        status = PQconnectPoll(link);
    }
    return status == PGRES_POLLING_OK && PQsetnonblocking(link, 1) == 0 &&
           PQenterPipelineMode(link);
}

void pg_close(void *opaque)
{
    PgConnection *connection = opaque;
    PQfinish(connection->link);
    g_free(connection);
}

void *pg_open(const DbTarget *target, const Task *task, Error *error)
{
    /* The URL overrides what comes before it here, and what comes after overrides the URL. */
    const char *keys[] = {"fallback_application_name",
                          "keepalives_idle",
                          "tcp_user_timeout",
                          "dbname",
                          "password",
                          "client_encoding",
                          NULL};
    const char *values[] = {"querent",        "30",   "30000", target->location,
                            target->password, "UTF8", NULL};
    PgConnection *connection = g_new0(PgConnection, 1);
    connection->target = target;
    connection->link = PQconnectStartParams(keys, values, 1);
    PQsetNoticeProcessor(connection->link, ignore_notice, NULL);
    Task connecting = task_within(task, CONNECT_TIMEOUT_S);
    if (finish_connecting(connection->link, &connecting))
        return connection;
    if (task_check(task, "connecting to the database", error))
        pg_fail_connection(connection, "could not connect to", error);
    pg_close(connection);
    return NULL;
}

static bool is_usable(void *opaque)
{
    const PgConnection *connection = opaque;
    return !connection->spoilt && PQtransactionStatus(connection->link) == PQTRANS_IDLE;
}

static void hold_snapshot(void *connection)
{
    ((PgConnection *)connection)->holds_snapshot = true;
}

const ServerDrivers querent_postgres = {
    {&SQL_POSTGRES, pg_open, pg_close, is_usable, pg_discover, pg_run, hold_snapshot}, &PG_STATE};
