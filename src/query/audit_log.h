/* The audit trail as the state holds it. Times are microseconds since 1970. */
#pragma once

#include "store/store.h"

typedef struct {
    int64_t ran_at, id; /* together, its place in the trail */
    const char *caller, *caller_name, *face, *database, *kind, *outcome;
    int64_t rows, microseconds;
    const char *sql;
} AuditEntry;

typedef VEC(AuditEntry) AuditEntries;

/* One transaction, which is safe to repeat. */
bool audit_log_append(const Task *task, Store *store, const AuditEntries *entries, Error *error);

typedef struct {
    const char *caller_name, *database; /* NULL for any */
    int64_t since;
    int64_t before, before_id; /* the place at which to start, not itself included */
    size_t limit;
} AuditSearch;

/* Newest first, and fewer than the limit if their SQL is long. */
bool audit_log_read(AuditEntries *out, bool *has_more, const Task *task, Store *store,
                    const AuditSearch *search, Error *error);

/* Removes the entries from before a time, a few at once so that other writers get their turns. */
bool audit_log_prune(size_t *removed, const Task *task, Store *store, int64_t before, Error *error);
