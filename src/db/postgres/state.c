/* Querent's own state, in a schema of its own that discovery leaves out. Settings and locks last
 * for one transaction, so they hold behind a connection pooler too. */
#include "db/postgres/postgres.h"

#include "base/text.h"

/* A process that freezes while it holds the lock is cut off, so that the others can go on. */
#define SETTINGS                              \
    "SET LOCAL search_path = querent_state;"  \
    "SET LOCAL lock_timeout = '" G_STRINGIFY( \
        STATE_LOCK_SECONDS) "s';"             \
                            "SET LOCAL idle_in_transaction_session_timeout = '5s';"

/* Every read follows an index, which the planner may not see before the tables are analyzed. */
#define BY_INDEX                                                                                  \
    "SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL enable_sort = " \
    "off;"                                                                                        \
    "SET LOCAL jit = off"

static StateOutcome fail_connection(const PgConnection *connection, Error *error)
{
    pg_fail_connection(connection, "lost the connection to the state database", error);
    error_hint(error, "Check that the server is running, and try again.");
    return STATE_LOST;
}

static StateOutcome fail_statement(const PgConnection *connection, const PGresult *result,
                                   Error *error)
{
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (pg_state_is_disconnection(state))
        return fail_connection(connection, error);
    error_set(error, ERROR_IO, "could not use the state database %s: %s",
              connection->target->location, PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
    error_hint(error, text_equal(state, "55P03")
                          ? "Another process holds its lock. Try again."
                          : "Its user must own the schema querent_state, or be able to create it.");
    return text_equal(state, "42P01")            ? STATE_ABSENT
           : text_in_words(state, "25006 42501") ? STATE_READ_ONLY
                                                 : STATE_FAILED;
}

static void add_rows(StateRows *rows, Arena *arena, const PGresult *result)
{
    for (int i = 0; i < PQntuples(result); i++) {
        const char **row = ARENA_ARRAY(arena, const char *, (size_t)PQnfields(result));
        for (int column = 0; column < PQnfields(result); column++)
            if (!PQgetisnull(result, i, column))
                row[column] = arena_strdup(arena, PQgetvalue(result, i, column));
        VEC_PUSH(arena, rows, row);
    }
}

static StateOutcome run(StateRows *rows, void *opaque, StateStatement statement, const Task *task,
                        Error *error)
{
    PgConnection *connection = opaque;
    PGconn *link = connection->link;
    if (!(statement.count ? PQsendQueryParams(link, statement.sql, (int)statement.count, NULL,
                                              statement.parameters, NULL, NULL, 0)
                          : PQsendQuery(link, statement.sql)))
        return fail_connection(connection, error);
    StateOutcome outcome = STATE_DONE;
    while (pg_await_result(connection, task, error)) {
        g_autoptr(PGresult) result = PQgetResult(link);
        if (!result)
            return outcome;
        if (PQresultStatus(result) == PGRES_FATAL_ERROR)
            outcome = fail_statement(connection, result, error);
        else
            add_rows(rows, task->arena, result);
    }
    return task_check(task, "the wait for the state database", error)
               ? fail_connection(connection, error)
               : STATE_FAILED;
}

static StateOutcome open_state(void **out, const DbTarget *target, G_GNUC_UNUSED bool may_create,
                               const Task *task, Error *error)
{
    PgConnection *connection = *out = pg_open(target, task, error);
    if (connection) {
        PQexitPipelineMode(connection->link); /* which cannot run a script */
        return STATE_DONE;
    }
    if (error->code == ERROR_CONNECTION)
        error_hint(error, "Check that the server is running, and the URL, user and password "
                          "under \"state\" in querent.yaml.");
    return STATE_FAILED;
}

/* Under a stricter isolation, the snapshot would be taken before the lock was granted. CREATE
 * SCHEMA IF NOT EXISTS would ask for the right to create one even when it does exist. */
const StateDriver PG_STATE = {
    open_state,
    pg_close,
    run,
    .begin_reading = "BEGIN READ ONLY;" SETTINGS BY_INDEX,
    .begin_writing = "BEGIN ISOLATION LEVEL READ COMMITTED;" SETTINGS
                     "SELECT pg_advisory_xact_lock(x'71756572656e74'::bigint)", /* "querent" */
    .create_namespace = "DO $$ BEGIN IF to_regnamespace('querent_state') IS NULL THEN "
                        "CREATE SCHEMA querent_state; END IF; END $$",
};
