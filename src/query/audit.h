/* The audit trail: who ran which SQL. Entries wait in memory, and a thread that starts with the
 * first of them writes them to the state within a second. While the state cannot be written they
 * are kept and tried again. Safe to share between threads. audit_log.h reads them back. */
#pragma once

#include "query/request.h"
#include "store/store.h"

typedef struct Audit Audit;

/* The arena flushes and stops it. `store` must outlive it. */
Audit *audit_new(Arena *arena, Store *store);

/* Waits until all that was recorded so far is in the state. Accepts NULL. */
bool audit_flush(Audit *audit, const Task *task, Error *error);

typedef struct {
    const char *kind;
    const char *sql; /* is stored as it stands: see redact.h */
    ErrorCode outcome;
    size_t rows;
    int64_t microseconds; /* from its start until now */
} AuditEvent;

/* Ask before doing what must be recorded. When too many entries are waiting, this waits for them to
 * be written, and fails if they cannot be. */
bool audit_make_room(Audit *audit, const Task *task, Error *error);

/* Copies the event, with the request's caller, face and database. */
void audit_record(Audit *audit, const Request *request, const AuditEvent *event);
