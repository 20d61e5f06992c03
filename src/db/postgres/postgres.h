/* The PostgreSQL driver, on libpq. Built as a module.
 *
 *   connection.c  connecting, waiting and errors
 *   run.c         running a query, and its values
 *   catalog.c     discovery
 *   state.c       Querent's own state */
#pragma once

#include "db/state_driver.h"

#include <libpq-fe.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

typedef struct {
    PGconn *link;
    const DbTarget *target;
    bool spoilt; /* left in a state that the next query must not inherit */
    bool holds_snapshot;
} PgConnection;

extern const StateDriver PG_STATE;

/* A PgConnection, which does not block and is in pipeline mode. */
void *pg_open(const DbTarget *target, const Task *task, Error *error);
void pg_close(void *connection);

/* Moves bytes until the next result can be read without blocking. */
bool pg_await_result(PgConnection *connection, const Task *task, Error *error);

/* Whether an error's SQLSTATE, which may be NULL, means that the connection has ended. */
bool pg_state_is_disconnection(const char *state);

/* Reports a fault of the connection itself. Returns false. */
bool pg_fail_connection(const PgConnection *connection, const char *doing, Error *error);

bool pg_run(void *connection, const char *sql, RowSink *sink, const Task *task, Error *error);
bool pg_discover(Catalog *catalog, void *connection, const Task *task, Error *error);
