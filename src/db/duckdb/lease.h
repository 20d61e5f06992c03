/* One read-only instance of each file in the process, open only while it is in use.
 *
 * An open file is locked against writers, such as dbt. The lock belongs to the process, and closing
 * any descriptor of the file ends it, so two instances would undo each other's. */
#pragma once

#include "db/duckdb/duckdb.h"

typedef struct DuckFile DuckFile;

/* The process's one DuckFile for `options->path`, which is not opened yet. It stays open for
 * `linger_ms` after its last lease. Safe to share between threads. */
DuckFile *duck_file_hold(const DuckLibrary *library, const DuckOptions *options, int linger_ms);
/* The holder's leases must have ended. */
void duck_file_drop(DuckFile *file);

/* A session on the file as it is now. Until the lease ends, its data cannot change. */
typedef struct {
    DuckSession *session; /* NULL when there is no lease */
    struct DuckOpening *opening;
} DuckLease;

/* Waits briefly for a writer to finish. */
bool duck_lease_begin(DuckLease *out, DuckFile *file, const char *zone, const Task *task,
                      Error *error);
void duck_lease_end(DuckLease *lease, DuckFile *file);
