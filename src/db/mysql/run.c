/* A query is prepared before it runs. So the server parses it as one statement and says whether it
 * returns rows, which one with INTO does not; and a FLOAT arrives with more than six digits.
 *
 *   SET, which makes every transaction read-only | prepare | execute and fetch | warnings | reset
 */
#include "db/mysql/maria.h"

#include "base/text.h"

/* How long to read on past the cap before stopping the query, which takes a second connection. */
static const double PATIENCE_S = 0.02;

typedef struct {
    MariaConnection *connection;
    MYSQL_STMT *statement;
    const Task *task;
    bool is_whole; /* the last row has come */
} Fetch;

/* The library leaves an error that comes among the rows on the link, not on the statement. */
static bool fail_statement(const Fetch *fetch, Error *error)
{
    MYSQL *link = fetch->connection->link;
    unsigned number = mysql_stmt_errno(fetch->statement);
    return maria_fail(fetch->connection, number ? number : mysql_errno(link),
                      number ? mysql_stmt_error(fetch->statement) : mysql_error(link), error);
}

/* Other statements return rows too, and SET STATEMENT … FOR would lift the session's settings. */
static bool starts_as_query(const char *sql)
{
    const char *start = sql + strspn(sql, "( \t\r\n");
    g_autofree char *word = g_strndup(start, strspn(start, G_CSET_A_2_Z G_CSET_a_2_z));
    return text_in_words(word, "SELECT WITH VALUES TABLE");
}

static bool refuse_statement(Error *error)
{
    return error_set(error, ERROR_DATABASE, "cannot run anything but a query that returns rows");
}

static bool execute(const Fetch *fetch, const char *sql, Error *error)
{
    MariaConnection *connection = fetch->connection;
    int failed = 0;
    connection->is_running = true;
    MARIA_AWAIT(connection, &failed, mysql_stmt_prepare, fetch->statement, sql, strlen(sql));
    bool is_query = !failed && mysql_stmt_field_count(fetch->statement) > 0 &&
                    mysql_stmt_param_count(fetch->statement) == 0;
    /* If it was asked to stop while it was being prepared, it must not start. */
    if (is_query && connection->is_running)
        MARIA_AWAIT(connection, &failed, mysql_stmt_execute, fetch->statement);
    connection->is_running &= is_query && !failed;
    if (failed)
        return fail_statement(fetch, error);
    return is_query ? connection->is_running : refuse_statement(error);
}

/* Whether a row has arrived. If not, the statement has ended or failed. */
static bool fetch_row(Fetch *fetch)
{
    int outcome = 0;
    MARIA_AWAIT(fetch->connection, &outcome, mysql_stmt_fetch, fetch->statement);
    bool has_row = outcome == 0 || outcome == MYSQL_DATA_TRUNCATED;
    fetch->connection->is_running &= has_row;
    fetch->is_whole = outcome == MYSQL_NO_DATA;
    return has_row;
}

/* Leaves the connection ready for another command, or else spoilt. */
static void discard_rows(Fetch *fetch)
{
    MariaConnection *connection = fetch->connection;
    if (connection->is_running)
        connection->task = task_within(fetch->task, PATIENCE_S);
    while (fetch_row(fetch)) {
        if (!task_should_stop(&connection->task))
            continue;
        if (connection->is_running)
            maria_stop_query(connection);
        else
            maria_wait(connection, 0);
    }
}

static bool deliver_rows(Fetch *fetch, RowSink *sink, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    MariaRow row = maria_bind_row(arena, fetch->statement, fetch->connection->zone);
    SinkVerdict verdict = sink->begin(sink, &row.columns, error) ? SINK_MORE : SINK_FAILED;
    while (verdict == SINK_MORE && fetch_row(fetch))
        verdict = task_check(fetch->task, "the query", error) && maria_read_row(&row, error)
                      ? sink->row(sink, row.values, error)
                      : SINK_FAILED;
    if (verdict == SINK_MORE)
        return fetch->is_whole || fail_statement(fetch, error);
    discard_rows(fetch);
    return verdict == SINK_ENOUGH;
}

bool maria_run(void *opaque, const char *sql, RowSink *sink, const Task *task, Error *error)
{
    if (!starts_as_query(sql))
        return refuse_statement(error);
    MariaConnection *connection = opaque;
    connection->task = *task;
    Fetch fetch = {connection, mysql_stmt_init(connection->link), task, false};
    bool ran = maria_begin_session(connection, sink->most_rows, error) &&
               execute(&fetch, sql, error) && deliver_rows(&fetch, sink, error);
    /* A query that is stopped may end as if it had finished. */
    ran = task_check(task, "the query", error) && ran;
    maria_allow_wind_down(connection);
    /* The library does not pass on the count of a prepared statement's warnings. */
    ran = ran && (connection->spoilt || maria_check_warnings(connection, error));
    my_bool failed = 0;
    MARIA_AWAIT(connection, &failed, mysql_stmt_close, fetch.statement);
    maria_end_session(connection);
    return ran;
}
