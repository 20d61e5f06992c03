/* Limits on wrong passwords, kept in the store so that all servers share them.
 *
 * A try counts as a failure from before its password is checked until it is forgiven, so parallel
 * tries cannot slip past. One that is refused does not count, and so prolongs no wait. */
#pragma once

#include "account/users.h"

typedef struct {
    const char *id;
    const char *network; /* the caller's */
    const char *pair;    /* the subject that stands for this name from that network */
} PasswordTry;

/* Counts a try at `name`, or fails with ERROR_THROTTLED. `user` is empty if there is no such user,
 * who is throttled all the same. */
bool throttle_begin(PasswordTry *out, const Accounts *accounts, const char *name, const User *user,
                    Error *error);

/* The password was right: forgets the try, and the mistakes that led up to it. */
bool throttle_forgive(const Accounts *accounts, const PasswordTry *try, const User *user,
                      Error *error);

/* The password was never checked: forgets the try, if that can be done. */
void throttle_withdraw(const Accounts *accounts, const PasswordTry *try);
