/* Passwords, hashed with Argon2id. */
#pragma once

#include "account/accounts.h"

/* A hash takes 64 MiB, so threads that share a gate make only a few at once. A few more may wait
 * their turn; the rest fail at once with ERROR_THROTTLED. The arena frees it. */
PasswordGate *password_gate_new(Arena *arena);

/* Whether the user called `name` may choose this password. */
bool password_check_new(const char *password, const char *name, Error *error);

/* A salted hash, in the task's arena, that records its own cost. */
const char *password_hash(const Accounts *accounts, const char *password, Error *error);

/* Nothing matches a NULL `hash`, but it takes just as long to say so. */
bool password_verify(bool *matches, const Accounts *accounts, const char *password,
                     const char *hash, Error *error);
