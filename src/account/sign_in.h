/* Whatever takes a password or a setup token from someone who may be a stranger. */
#pragma once

#include "account/tokens.h"

typedef struct {
    User user;
    Token token;
} SignIn;

/* An unknown name and a wrong password read the same, and take as long. */
bool sign_in(SignIn *out, const Accounts *accounts, const char *name, const char *password,
             Error *error);

/* Spends the token from access_offer_setup on making the first admin, and signs them in. */
bool sign_in_as_first_admin(SignIn *out, const Accounts *accounts, const char *setup_token,
                            const char *name, const char *password, Error *error);

/* A wrong `current` password is throttled like a sign-in, but is ERROR_FORBIDDEN: the caller's
 * token is still good. */
bool sign_in_change_password(const Accounts *accounts, const User *user, const char *current,
                             const char *wanted, Error *error);
