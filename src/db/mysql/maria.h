/* The driver for MySQL and MariaDB, on libmariadb. Built as a module. Its names start with maria_,
 * because mysql_ and my_ are the library's.
 *
 *   options.c     what the URL asks for: where to connect, and TLS
 *   connection.c  connecting, waiting, stopping a query, and errors
 *   session.c     the settings that a query runs under, and the warnings that it leaves
 *   run.c         running a query
 *   values.c      its columns and values
 *   catalog.c     discovery */
#pragma once

#include "db/driver.h"

#include <mysql.h>

typedef struct {
    MYSQL *link;
    const DbTarget *target;
    Arena *arena;
    const char *server;    /* tells one server from another behind the same address */
    const char *collation; /* of the text in queries */
    GTimeZone *zone;       /* NULL until the first query */
    Task task;             /* bounds every wait */
    bool is_running;       /* a query that has not been asked to stop */
    bool spoilt;           /* left in a state that the next query must not inherit */
    bool holds_snapshot, in_transaction;
} MariaConnection;

/* Calls one of the library's functions without blocking, for as long as the connection's task
 * allows. After that a running query is stopped; any other call loses the connection and fails. */
#define MARIA_AWAIT(connection, outcome, function, handle, ...)                    \
    for (int wanted_ = function##_start(outcome, handle, ##__VA_ARGS__); wanted_;) \
    wanted_ = function##_cont(outcome, handle, maria_wait(connection, wanted_))
int maria_wait(MariaConnection *connection, int wanted);

/* Asks the server to end the running query, and renews the task for long enough to see it do so. */
void maria_stop_query(MariaConnection *connection);

/* Gives the connection a task of its own, just long enough for tidying up. */
void maria_allow_wind_down(MariaConnection *connection);

/* Runs a statement of the driver's own. Its few rows, if `out` asks for them, last as long as
 * `arena`. */
bool maria_command(MYSQL_RES **out, Arena *arena, MariaConnection *connection, const char *sql,
                   Error *error);

/* Reports one of the library's errors. Returns false. */
bool maria_fail(MariaConnection *connection, unsigned number, const char *message, Error *error);

typedef struct {
    DbAddress address;
    const char *socket; /* may be NULL */
    bool needs_tls;
} MariaRoute;

/* Sets the link's options from its URL. */
bool maria_configure(MariaRoute *out, MariaConnection *connection, Error *error);

/* Every query runs between these two. `most_rows` is as in RowSink. The second undoes whatever the
 * query did to the session. */
bool maria_begin_session(MariaConnection *connection, size_t most_rows, Error *error);
void maria_end_session(MariaConnection *connection);

/* Fails if the server has warned that it made up or cut a value in the last query. */
bool maria_check_warnings(MariaConnection *connection, Error *error);

enum { MARIA_OFFSET_SIZE = 16 };

/* Writes an offset from UTC as +hh:mm. Returns `out`. */
const char *maria_offset_text(char out[MARIA_OFFSET_SIZE], int seconds);

typedef struct MariaCell MariaCell;

/* Where the rows of a statement arrive, one at a time. */
typedef struct {
    ResultColumns columns;
    MYSQL_STMT *statement;
    GTimeZone *zone;
    MYSQL_BIND *binds;
    MariaCell *cells;
    Value *values;
} MariaRow;

/* For a statement that has been executed. */
MariaRow maria_bind_row(Arena *arena, MYSQL_STMT *statement, GTimeZone *zone);

/* Sets `values` from the row that was just fetched. They last until the next is. */
bool maria_read_row(MariaRow *row, Error *error);

bool maria_run(void *connection, const char *sql, RowSink *sink, const Task *task, Error *error);
bool maria_discover(Catalog *catalog, void *connection, const Task *task, Error *error);
