/* A database behind a small pool of connections. Safe to share between threads.
 *
 * Only src/query may run SQL through it. */
#pragma once

#include "db/driver.h"

typedef struct Database Database;

/* Loads the driver, but does not connect yet. The arena closes the database, and must own the
 * target's strings. */
Database *database_new(Arena *arena, const DbTarget *target, Error *error);

const SqlDialect *database_dialect(const Database *database);
const DbTarget *database_target(const Database *database);

/* Sets the time zone of its sessions. Call it before the first query, from one thread at a
 * time. Fails if another zone has been set. */
bool database_set_zone(Database *database, const char *zone, Error *error);

/* The catalog as it is now, in `arena`. */
Catalog *database_discover(Arena *arena, Database *database, const Task *task, Error *error);

/* Runs one query. If the connection turns out to have died before any of the result arrived, it is
 * run once more on a new one. */
bool database_run(Database *database, const char *sql, RowSink *sink, const Task *task,
                  Error *error);

/* A database, for one thread, whose queries all see the data at one moment. It keeps a connection
 * and a transaction until it is freed, so it must not be held while a model is waited for. */
Database *database_snapshot(Database *database, const Task *task, Error *error);
void database_snapshot_free(Database *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Database, database_snapshot_free)
