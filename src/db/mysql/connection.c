#include "db/mysql/maria.h"

#include "base/text.h"

#include <errmsg.h>
#include <mysqld_error.h>
#include <poll.h>
#include <sys/socket.h>

enum { CONNECT_TIMEOUT_S = 10, WIND_DOWN_S = 2, DEFAULT_PORT = 3306 };

/* MySQL's own numbers, which MariaDB's header lacks. */
enum { MYSQL_QUERY_TIMEOUT = 3024, MYSQL_IDLE_TIMEOUT = 4031 };

void maria_allow_wind_down(MariaConnection *connection)
{
    connection->task = task_within(&(Task){0}, WIND_DOWN_S);
}

int maria_wait(MariaConnection *connection, int wanted)
{
    struct pollfd socket = {.fd = mysql_get_socket(connection->link),
                            .events = (short)((wanted & MYSQL_WAIT_READ ? POLLIN : 0) |
                                              (wanted & MYSQL_WAIT_WRITE ? POLLOUT : 0))};
    for (;;) {
        if (!task_should_stop(&connection->task)) {
            if (poll(&socket, 1, task_remaining_ms(&connection->task, TASK_POLL_MS)) > 0)
                return wanted & ~MYSQL_WAIT_TIMEOUT;
        } else if (connection->is_running) {
            maria_stop_query(connection);
        } else {
            /* A call cannot be left half done, but it can be made to fail. */
            shutdown(socket.fd, SHUT_RDWR);
            connection->spoilt = true;
            return MYSQL_WAIT_TIMEOUT;
        }
    }
}

static const char *advice_on_connecting(unsigned number)
{
    switch (number) {
    case ER_ACCESS_DENIED_ERROR:
    case ER_ACCESS_DENIED_NO_PASSWORD_ERROR:
        return "Check the user and password. The password may be given apart from the URL, in "
               "QUERENT_DB_PASSWORD.";
    case ER_BAD_DB_ERROR:
    case ER_DBACCESS_DENIED_ERROR: return "Check the database's name, and the user's grants on it.";
    case CR_SSL_CONNECTION_ERROR: return "Check the URL's host, sslmode and sslrootcert.";
    case CR_PLUGIN_NOT_ALLOWED:
        return "The server asks for the password itself, which is sent only over a socket or with "
               "sslmode=verify-full.";
    default: return "Check that the server is running, and the URL's host, port and database.";
    }
}

static bool fail_connection(MariaConnection *connection, const char *doing, unsigned number,
                            const char *message, Error *error)
{
    error_set(error, ERROR_CONNECTION, "%s %s: %s", doing, connection->target->location,
              task_should_stop(&connection->task) ? "the server did not answer in time" : message);
    connection->spoilt = true;
    return error_hint(error, "%s", advice_on_connecting(number));
}

static bool is_disconnection(unsigned number)
{
    return (number >= CR_MIN_ERROR && number <= CR_MAX_ERROR) || number == ER_SERVER_SHUTDOWN ||
           number == ER_CONNECTION_KILLED || number == MYSQL_IDLE_TIMEOUT ||
           (number >= ER_NET_READ_ERROR_FROM_PIPE && number <= ER_NET_WRITE_INTERRUPTED);
}

bool maria_fail(MariaConnection *connection, unsigned number, const char *message, Error *error)
{
    /* The server cuts what it quotes at a byte. */
    g_autofree char *reason = g_utf8_make_valid(message, -1);
    if (is_disconnection(number))
        return fail_connection(connection, "lost the connection to", number, reason, error);
    if (number == ER_UNKNOWN_TIME_ZONE) {
        error_set(error, ERROR_CONFIG, "the database server does not know the time zone %s",
                  connection->target->zone);
        return error_hint(error, "Load its zone tables with mariadb-tzinfo-to-sql or "
                                 "mysql_tzinfo_to_sql, or use a zone whose offset never changes.");
    }
    bool was_stopped = number == ER_LOCK_WAIT_TIMEOUT || number == ER_STATEMENT_TIMEOUT ||
                       number == MYSQL_QUERY_TIMEOUT;
    return error_set(error, was_stopped ? ERROR_TIMEOUT : ERROR_DATABASE, "%s", reason);
}

static void free_result(void *result)
{
    mysql_free_result(result);
}

bool maria_command(MYSQL_RES **out, Arena *arena, MariaConnection *connection, const char *sql,
                   Error *error)
{
    MYSQL *link = connection->link;
    int failed = 0;
    MARIA_AWAIT(connection, &failed, mysql_real_query, link, sql, strlen(sql));
    if (!failed && out) {
        MARIA_AWAIT(connection, out, mysql_store_result, link);
        failed = !arena_defer(arena, free_result, *out);
    }
    return !failed || maria_fail(connection, mysql_errno(link), mysql_error(link), error);
}

static bool sign_in(MariaConnection *connection, Error *error)
{
    MariaRoute route;
    if (!maria_configure(&route, connection, error))
        return false;
    const DbAddress *address = &route.address;
    MYSQL *link = connection->link;
    MYSQL *connected = NULL;
    /* The TLS handshake blocks, and only this ends it. */
    unsigned seconds = task_remaining_ms(&connection->task, CONNECT_TIMEOUT_S * 1000) / 1000 + 1;
    mysql_options(link, MYSQL_OPT_CONNECT_TIMEOUT, &seconds);
    MARIA_AWAIT(connection, &connected, mysql_real_connect, link,
                route.socket ? NULL : address->host, address->user, connection->target->password,
                address->database, address->port < 0 ? DEFAULT_PORT : address->port, route.socket,
                0);
    if (!connected)
        return fail_connection(connection, "could not connect to", mysql_errno(link),
                               mysql_error(link), error);
    /* The library goes on without TLS if the server has none. */
    return !route.needs_tls || mysql_get_ssl_cipher(link) ||
           fail_connection(connection, "could not connect to", CR_SSL_CONNECTION_ERROR,
                           "the server does not offer TLS", error);
}

/* Text that a query makes takes the database's collation, or the two could not be compared. */
static bool meet_server(MariaConnection *connection, Error *error)
{
    MYSQL_RES *result = NULL;
    if (!maria_command(&result, connection->arena, connection,
                       "SELECT CONCAT_WS(' ', @@hostname, @@port, @@server_id), "
                       "@@collation_database LIMIT 1",
                       error))
        return false;
    MYSQL_ROW row = mysql_num_fields(result) == 2 ? mysql_fetch_row(result) : NULL;
    connection->server = row ? row[0] : NULL;
    bool fits = row && row[1] && g_regex_match_simple("^utf8mb4_\\w+$", row[1], 0, 0);
    connection->collation = fits ? row[1] : "utf8mb4_general_ci";
    return true;
}

static void close_connection(void *opaque)
{
    MariaConnection *connection = opaque;
    mysql_close(connection->link);
    arena_free(connection->arena);
}

static void *open_connection(const DbTarget *target, const Task *task, Error *error)
{
    Arena *arena = arena_new();
    MariaConnection *connection = ARENA_NEW(arena, MariaConnection);
    *connection = (MariaConnection){.link = mysql_init(NULL),
                                    .target = target,
                                    .arena = arena,
                                    .task = task_within(task, CONNECT_TIMEOUT_S)};
    if (sign_in(connection, error) && meet_server(connection, error))
        return connection;
    task_check(task, "connecting to the database", error);
    close_connection(connection);
    return NULL;
}

void maria_stop_query(MariaConnection *connection)
{
    Error ignored;
    connection->is_running = false;
    maria_allow_wind_down(connection);
    MariaConnection *other = open_connection(connection->target, &connection->task, &ignored);
    if (!other)
        return;
    /* Behind a load balancer, the same number on another server is someone else's query. */
    if (text_equal(other->server, connection->server))
        maria_command(
            NULL, NULL, other,
            arena_printf(other->arena, "KILL QUERY %lu", mysql_thread_id(connection->link)),
            &ignored);
    close_connection(other);
}

static bool is_usable(void *connection)
{
    return !((MariaConnection *)connection)->spoilt;
}

static void hold_snapshot(void *connection)
{
    ((MariaConnection *)connection)->holds_snapshot = true;
}

const DbDriver querent_mysql = {.dialect = &SQL_MYSQL,
                                .open = open_connection,
                                .close = close_connection,
                                .is_usable = is_usable,
                                .discover = maria_discover,
                                .run = maria_run,
                                .hold_snapshot = hold_snapshot};
