/* A connection of the pool holds no lock while it is idle: it takes a lease for each query. */
#include "base/file.h"
#include "base/text.h"
#include "db/duckdb/files.h"
#include "db/duckdb/lease.h"

#include <stdlib.h>

/* A user's file stays open between the statements of one request. Nobody waits to write to one that
 * was made from CSV or Parquet files. */
enum { USER_FILE_LINGER_MS = 250, CACHED_FILE_LINGER_MS = 60000 };

typedef struct {
    Arena *arena;
    const DbTarget *target;
    const char *path;  /* of the database that is opened */
    const char *stamp; /* of the files that it was made from, if it was */
    DuckFile *file;
    DuckLease lease;
    int64_t time_to_open; /* not yet made up for */
    bool holds_snapshot;
} Connection;

static const char *without_links(Arena *arena, const char *path)
{
    return text_or(arena_defer(arena, free, realpath(path, NULL)), path);
}

static void *open_connection(const DbTarget *target, const Task *task, Error *error)
{
    const DuckLibrary *library = duck_library(error);
    if (!library)
        return NULL;
    g_autoptr(Arena) arena = arena_new();
    int64_t start = g_get_monotonic_time();
    Task own = *task;
    own.arena = arena;
    FilesPlan plan = {.database = without_links(arena, target->location)};
    bool is_of_files = target->engine == ENGINE_FILES;
    if (is_of_files && !files_prepare(&plan, library, target, &own, error))
        return NULL;
    DuckOptions options = {.path = plan.database, .allowed_paths = plan.allowed_paths};
    Connection *connection = ARENA_NEW(arena, Connection);
    *connection = (Connection){
        .arena = g_steal_pointer(&arena),
        .target = target,
        .path = plan.database,
        .stamp = plan.stamp,
        .time_to_open = g_get_monotonic_time() - start,
        .file = duck_file_hold(library, &options,
                               is_of_files ? CACHED_FILE_LINGER_MS : USER_FILE_LINGER_MS)};
    return connection;
}

static void close_connection(void *opaque)
{
    Connection *connection = opaque;
    if (connection->lease.session)
        duck_lease_end(&connection->lease, connection->file);
    duck_file_drop(connection->file);
    arena_free(connection->arena);
}

static bool is_usable(void *opaque)
{
    const Connection *connection = opaque;
    if (connection->stamp)
        return file_exists(connection->path) &&
               files_unchanged(connection->target, connection->stamp);
    return file_is_same(connection->path, connection->target->location);
}

/* The time that it took to read CSV files is not held against the query that had to wait. */
static Task task_of(Connection *connection, const Task *task)
{
    Task own = *task;
    own.deadline += own.deadline ? connection->time_to_open : 0;
    connection->time_to_open = 0;
    return own;
}

static bool begin_work(Connection *connection, const Task *task, Error *error)
{
    return connection->lease.session || duck_lease_begin(&connection->lease, connection->file,
                                                         connection->target->zone, task, error);
}

static bool end_work(Connection *connection, bool succeeded)
{
    if (!connection->holds_snapshot)
        duck_lease_end(&connection->lease, connection->file);
    return succeeded;
}

static bool discover(Catalog *catalog, void *opaque, const Task *task, Error *error)
{
    Connection *connection = opaque;
    Task own = task_of(connection, task);
    bool is_of_files = connection->target->engine == ENGINE_FILES;
    return begin_work(connection, &own, error) &&
           end_work(connection,
                    duck_discover(catalog, connection->lease.session, is_of_files, &own, error));
}

static bool run(void *opaque, const char *sql, RowSink *sink, const Task *task, Error *error)
{
    Connection *connection = opaque;
    Task own = task_of(connection, task);
    return begin_work(connection, &own, error) &&
           end_work(connection, duck_select(connection->lease.session, sql, sink, &own, error));
}

/* Nothing can write to a file while it is leased, so no transaction is needed. */
static void hold_snapshot(void *connection)
{
    ((Connection *)connection)->holds_snapshot = true;
}

extern const DbDriver querent_duckdb;
const DbDriver querent_duckdb = {
    .dialect = &SQL_DUCKDB,
    .open = open_connection,
    .close = close_connection,
    .is_usable = is_usable,
    .discover = discover,
    .run = run,
    .hold_snapshot = hold_snapshot,
};
