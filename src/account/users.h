/* Users, their roles and their grants. */
#pragma once

#include "account/accounts.h"

typedef struct {
    const char *id, *name, *password_hash;
    Permission permission;
    StringList grants;
    int64_t created_at;
} User;

typedef VEC(User) Users;

/* What someone asks a user to be. */
typedef struct {
    const char *name, *password;
    Permission permission;
    StringList grants;
    const char *setup_digest; /* when set, of a setup token that must still be unused */
} NewUser;

/* "admin" or "user", and the way back. */
const char *role_name(Permission permission);
bool role_named(Permission *out, const char *name, Error *error);

/* Names ignore case. Where there is no such user, `users_look_up` leaves `out` empty, and
 * `users_find` fails with ERROR_NOT_FOUND. */
bool users_look_up(User *out, const Accounts *accounts, const char *name, Error *error);
bool users_find(User *out, const Accounts *accounts, const char *name, Error *error);

/* In order of name. */
bool users_list(Users *out, const Accounts *accounts, Error *error);

/* ERROR_CONFLICT if the name is taken or the setup token has gone. Any admin ends the setup. */
bool users_add(User *out, const Accounts *accounts, const NewUser *wanted, Error *error);

/* Only the machine's owner may leave nobody an admin. A user's tokens and grants go with them. */
bool users_remove(const Accounts *accounts, const User *user, Error *error);
bool users_set_role(const Accounts *accounts, const User *user, Permission permission,
                    Error *error);

/* Ends the user's sign-ins, except the caller's own. ERROR_CONFLICT if the password has changed
 * since `user` was read. */
bool users_set_password(const Accounts *accounts, const User *user, const char *password,
                        Error *error);

typedef enum { GRANTS_ADD, GRANTS_REMOVE, GRANTS_REPLACE } GrantChange;
bool users_change_grants(const Accounts *accounts, const User *user, GrantChange change,
                         const StringList *grants, Error *error);
