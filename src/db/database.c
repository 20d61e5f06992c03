#include "db/database.h"

#include "base/module.h"

#include <string.h>

enum { MOST_CONNECTIONS = 8 };

struct Database {
    const DbDriver *driver;
    DbTarget target;
    GMutex lock;
    GCond released;
    GQueue idle;
    unsigned busy;
    bool has_zone;
    Database *pool; /* of a snapshot: where its one connection came from */
    void *held;
};

static void close_idle(Database *database)
{
    HOLD_LOCK(&database->lock);
    g_queue_clear_full(&database->idle, database->driver->close);
}

static void close_database(void *opaque)
{
    Database *database = opaque;
    close_idle(database);
    g_cond_clear(&database->released);
    g_mutex_clear(&database->lock);
}

Database *database_new(Arena *arena, const DbTarget *target, Error *error)
{
    const DbDriver *driver =
        db_target_module(target) ? module_load(db_target_module(target), error) : &DB_SQLITE;
    if (!driver)
        return NULL;
    Database *database = ARENA_NEW(arena, Database);
    database->driver = driver;
    database->target = *target;
    g_mutex_init(&database->lock);
    g_cond_init(&database->released);
    return arena_defer(arena, close_database, database);
}

const SqlDialect *database_dialect(const Database *database)
{
    return database->driver->dialect;
}

const DbTarget *database_target(const Database *database)
{
    return &database->target;
}

bool database_set_zone(Database *database, const char *zone, Error *error)
{
    if (!database->has_zone) {
        database->target.zone = g_intern_string(zone);
        database->has_zone = true;
    }
    if (strcmp(database->target.zone, zone) == 0)
        return true;
    error_set(error, ERROR_CONFIG, "the time zone has changed from %s to %s", database->target.zone,
              zone);
    return error_hint(error, "Start Querent again.");
}

/* Takes a place among the busy connections, and an idle connection if there is one. */
static bool reserve(void **connection, Database *database, const Task *task, Error *error)
{
    HOLD_LOCK(&database->lock);
    while (database->busy == MOST_CONNECTIONS)
        if (!task_wait(task, &database->released, &database->lock, "the wait for a connection",
                       error))
            return false;
    database->busy++;
    while ((*connection = g_queue_pop_head(&database->idle)) &&
           !database->driver->is_usable(*connection))
        database->driver->close(*connection);
    return true;
}

static void release(Database *database, void *connection)
{
    HOLD_LOCK(&database->lock);
    if (connection)
        g_queue_push_head(&database->idle, connection);
    database->busy--;
    g_cond_signal(&database->released);
}

static void *acquire(Database *database, const Task *task, Error *error)
{
    void *connection = NULL;
    if (!reserve(&connection, database, task, error))
        return NULL;
    if (!connection && !(connection = database->driver->open(&database->target, task, error)))
        release(database, NULL);
    return connection;
}

Catalog *database_discover(Arena *arena, Database *database, const Task *task, Error *error)
{
    void *connection = acquire(database, task, error);
    if (!connection)
        return NULL;
    Catalog *catalog = catalog_new(arena);
    bool found = database->driver->discover(catalog, connection, task, error);
    release(database, connection);
    return found ? catalog : NULL;
}

/* Notes whether the caller's sink has seen anything, after which a query cannot be run again. */
typedef struct {
    RowSink sink;
    RowSink *inner;
    bool begun;
} Witness;

static bool witness_begin(RowSink *sink, const ResultColumns *columns, Error *error)
{
    Witness *witness = (Witness *)sink;
    witness->begun = true;
    return witness->inner->begin(witness->inner, columns, error);
}

static SinkVerdict witness_row(RowSink *sink, const Value *values, Error *error)
{
    RowSink *inner = ((Witness *)sink)->inner;
    return inner->row(inner, values, error);
}

bool database_run(Database *database, const char *sql, RowSink *sink, const Task *task,
                  Error *error)
{
    if (database->held)
        return database->driver->run(database->held, sql, sink, task, error);
    Witness witness = {{witness_begin, witness_row, sink->most_rows}, sink, false};
    for (bool may_retry = true;; may_retry = false) {
        void *connection = acquire(database, task, error);
        if (!connection)
            return false;
        bool ran = database->driver->run(connection, sql, &witness.sink, task, error);
        release(database, connection);
        if (ran || error->code != ERROR_CONNECTION || witness.begun || !may_retry)
            return ran;
        close_idle(database); /* whatever killed one has probably killed them all */
    }
}

Database *database_snapshot(Database *database, const Task *task, Error *error)
{
    void *connection = acquire(database, task, error);
    if (!connection)
        return NULL;
    database->driver->hold_snapshot(connection);
    Database *snapshot = g_new(Database, 1);
    *snapshot = (Database){.driver = database->driver,
                           .target = database->target,
                           .pool = database,
                           .held = connection};
    return snapshot;
}

void database_snapshot_free(Database *snapshot)
{
    snapshot->driver->close(snapshot->held);
    release(snapshot->pool, NULL);
    g_free(snapshot);
}
