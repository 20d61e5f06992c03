/* Sign-ins and API tokens. Only a digest of each is kept. */
#pragma once

#include "account/users.h"

typedef struct {
    const char *id, *kind;          /* "sign_in" or "api" */
    const char *label;              /* may be NULL */
    int64_t created_at, expires_at; /* 0 for never */
    const char *secret;             /* known only when it has just been made */
} Token;

typedef VEC(Token) Tokens;

/* Fails if the password has changed since `user` was read. Ends the oldest of too many. */
bool tokens_add_sign_in(Token *out, const Accounts *accounts, const User *user, Error *error);

/* It lasts for `days`, or with 0 until it is revoked; but never beyond the expiry of an API token
 * that the caller showed. `label` may be NULL. */
bool tokens_add_api(Token *out, const Accounts *accounts, const User *user, const char *label,
                    int64_t days, Error *error);

/* Those that have not expired, oldest first. */
bool tokens_list(Tokens *out, const Accounts *accounts, const User *user, Error *error);

/* Another user's token reads the same as one that does not exist. */
bool tokens_revoke(const Accounts *accounts, const User *user, const char *id, Error *error);
