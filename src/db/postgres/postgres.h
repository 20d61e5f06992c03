/* The PostgreSQL driver, on libpq. Built as a module.
 *
 *   connection.c  connecting, waiting and errors
 *   run.c         running a query, and its values
 *   catalog.c     discovery */
#pragma once

#include "db/driver.h"

#include <libpq-fe.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

typedef struct {
    PGconn *link;
    const DbTarget *target;
    bool spoilt; /* left in a state that the next query must not inherit */
    bool holds_snapshot;
} PgConnection;

/* Waits until the socket is ready for `events`. Returns false if the task should stop first. */
bool pg_wait(PGconn *link, short events, const Task *task);

/* Reports a fault of the connection itself. Returns false. */
bool pg_fail_connection(const PgConnection *connection, const char *doing, Error *error);

bool pg_run(void *connection, const char *sql, RowSink *sink, const Task *task, Error *error);
bool pg_discover(Catalog *catalog, void *connection, const Task *task, Error *error);
