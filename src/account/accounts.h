/* What all work on accounts needs. Results are in the task's arena.
 *
 *   access.h    who a token stands for; the first admin's link
 *   sign_in.h   whatever takes a password from someone who may be a stranger
 *   throttle.h  how often they may try
 *   users.h     users, their roles and their grants
 *   tokens.h    sign-ins and API tokens
 *   password.h  Argon2id
 *   random.h    ids and secrets */
#pragma once

#include "account/caller.h"
#include "store/store.h"

typedef struct PasswordGate PasswordGate;

typedef struct {
    const Task *task;
    Store *store;
    const Caller *caller;
    PasswordGate *gate;
    unsigned *retry_after; /* receives the seconds to wait, with ERROR_THROTTLED */
} Accounts;

enum { MINUTE_SECONDS = 60, HOUR_SECONDS = 60 * MINUTE_SECONDS, DAY_SECONDS = 24 * HOUR_SECONDS };

/* Seconds since 1970, by the real clock: --now must not bring a token back to life. */
static inline int64_t accounts_now(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

/* The moment that many seconds from now, as a statement's parameter. */
static inline const char *accounts_moment(const Accounts *accounts, int64_t seconds)
{
    return store_integer(accounts->task->arena, accounts_now() + seconds);
}

/* store_write, for an array of statements. */
#define ACCOUNTS_WRITE(rows, accounts, statements, error)                  \
    store_write((rows), (accounts)->task, (accounts)->store, (statements), \
                G_N_ELEMENTS(statements), (error))
