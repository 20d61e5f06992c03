/* What an engine provides to hold Querent's own state. Unlike a DbDriver it writes, so it is only
 * ever given Querent's own SQL, by src/store. A connection is used by one thread at a time. */
#pragma once

#include "db/driver.h"

/* How long a statement waits for another process's lock. */
#define STATE_LOCK_SECONDS 10

/* The parameters $1, $2… are texts, any of which may be NULL. SQL that has none may be a script. */
typedef struct {
    const char *sql;
    const char *const *parameters;
    size_t count;
} StateStatement;

/* Each row is its columns as texts, which may be NULL. */
typedef VEC(const char *const *) StateRows;

/* All but the first come with an error. */
typedef enum {
    STATE_DONE,
    STATE_ABSENT,    /* there is no such file or table */
    STATE_READ_ONLY, /* it may not be written */
    STATE_LOST,      /* the connection has gone, and any open transaction with it */
    STATE_FAILED,
} StateOutcome;

typedef struct {
    /* `target` must outlive the connection. Closing one rolls its transaction back. */
    StateOutcome (*open)(void **out, const DbTarget *target, bool may_create, const Task *task,
                         Error *error);
    void (*close)(void *connection);
    /* Appends any rows to `rows`, in the task's arena. */
    StateOutcome (*run)(StateRows *rows, void *connection, StateStatement statement,
                        const Task *task, Error *error);
    /* Scripts. Transactions that write run one at a time, across all processes. */
    const char *begin_reading, *begin_writing, *create_namespace;
} StateDriver;

/* What the "postgres" module exports. It may be used as a DbDriver too. */
typedef struct {
    DbDriver data;
    const StateDriver *state;
} ServerDrivers;
