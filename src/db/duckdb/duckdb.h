/* The DuckDB driver, which also serves CSV and Parquet files. Built as a module.
 *
 *   library.c   finding and loading libduckdb, whose C API is declared in api.h
 *   instance.c  opening a database behind the engine's walls, and sessions on it
 *   run.c       running SQL, and stopping it
 *   values.c    the types of results, and their values as text
 *   lease.c     sharing one instance of each file, and letting go of it when idle
 *   driver.c    the driver's table
 *   catalog.c   discovery
 *   file*.c     CSV and Parquet files, made into a database */
#pragma once

#include "db/driver.h"
#include "db/duckdb/api.h"
#include "sql/printer.h"

/* Loaded on first use, from any thread, and never unloaded. */
const DuckLibrary *duck_library(Error *error);

typedef struct {
    const char *path; /* NULL for a database in memory, which must be writable */
    bool writable;    /* and created if it is absent */
    /* The only other files that SQL can reach. The engine would let it write them too. */
    StringList allowed_paths;
} DuckOptions;

/* An open database. It loads no extension and has locked settings. Its memory is bounded, and it
 * spills into a folder of its own in the cache. Safe to share between threads. */
typedef struct DuckInstance DuckInstance;

/* A file that another process has locked is ERROR_BUSY. */
DuckInstance *duck_instance_open(const DuckLibrary *library, const DuckOptions *options,
                                 Error *error);
/* Its sessions must have been closed. */
void duck_instance_close(DuckInstance *instance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DuckInstance, duck_instance_close)

/* A connection to an instance, for one thread at a time. */
typedef struct {
    const DuckLibrary *library;
    DuckConnection *link;
    bool spoilt_instance; /* by a fault after which the engine answers nothing */
} DuckSession;

/* A NULL zone is UTC. */
DuckSession *duck_session_open(DuckInstance *instance, const char *zone, Error *error);
void duck_session_close(DuckSession *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DuckSession, duck_session_close)

/* Both stop the engine when the task should stop, and report its faults as ERROR_DATABASE, with the
 * cause from the first line of its text as the message, and what follows as the hint. */

/* Runs statements of the driver's own, of any kind, and discards their results. */
bool duck_execute(DuckSession *session, const char *sql, const Task *task, Error *error);

/* Streams the rows of exactly one SELECT from a DuckSession. It is a DbRun, for
 * discovery_each_row. */
bool duck_select(void *session, const char *sql, RowSink *sink, const Task *task, Error *error);

/* Of a database that was made from files, it takes only the schema main, and views as tables. */
bool duck_discover(Catalog *catalog, DuckSession *session, bool is_of_files, const Task *task,
                   Error *error);

/* `text` as a string literal. */
static inline const char *duck_literal(Arena *arena, const char *text)
{
    return sql_quote_string(arena, &SQL_DUCKDB, text);
}
