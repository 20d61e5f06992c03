/* What each engine provides. A connection is used by one thread at a time.
 *
 * A driver is the second wall behind the guard. Whatever SQL it is given, it runs one statement,
 * read-only, and stops it in the engine when the task should stop or the sink has had enough. */
#pragma once

#include "base/task.h"
#include "catalog/catalog.h"
#include "catalog/result.h"
#include "db/target.h"
#include "sql/dialect.h"

typedef struct {
    const SqlDialect *dialect;
    void *(*open)(const DbTarget *target, const Task *task, Error *error);
    void (*close)(void *connection);
    /* Whether the connection may be used again, as far as can be told without asking the engine. */
    bool (*is_usable)(void *connection);
    bool (*discover)(Catalog *catalog, void *connection, const Task *task, Error *error);
    /* ERROR_CONNECTION means that the connection was lost; the engine's own faults are
     * ERROR_DATABASE. A column whose type the engine does not fix is TYPE_UNKNOWN. */
    bool (*run)(void *connection, const char *sql, RowSink *sink, const Task *task, Error *error);
    /* From now until the connection is closed, every query sees the data as the first one does. */
    void (*hold_snapshot)(void *connection);
} DbDriver;

extern const DbDriver DB_SQLITE;
