/* What drivers share as they read an engine's catalog. */
#pragma once

#include "db/driver.h"

typedef bool DbRun(void *connection, const char *sql, RowSink *sink, const Task *task,
                   Error *error);

/* Runs a query of the driver's own, and gives `read` each row, which is valid only during the call.
 */
bool discovery_each_row(DbRun *run, void *connection, const char *sql,
                        void (*read)(void *reader, const Value *row), void *reader,
                        const Task *task, Error *error);

/* A copy of the value's text in the catalog's arena; NULL for a NULL. */
const char *discovery_keep(Catalog *catalog, const Value *value);

/* The parts of a list that a query joined with the unit separator, in the catalog's arena. */
StringList discovery_split(Catalog *catalog, const Value *value);

/* Empty if `relation` is NULL or lacks any, as when the schema changed between two queries. */
ColumnList discovery_columns(Catalog *catalog, const Relation *relation, const StringList *names);

/* Each does nothing if a list of columns is empty. */
void discovery_add_key(Catalog *catalog, Relation *relation, ColumnList columns, bool is_primary);
void discovery_add_reference(Catalog *catalog, Relation *relation, ForeignKey key);
