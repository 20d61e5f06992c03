/* What a server asks of the accounts. Results are in the task's arena. */
#pragma once

#include "account/caller.h"
#include "store/store.h"

/* Fills in everything but the address for whoever holds `token`, with one indexed read and no
 * write. One that is unknown, expired or revoked is ERROR_UNAUTHENTICATED, and leaves `out` alone.
 */
bool access_identify(Caller *out, const Task *task, Store *store, const char *token, Error *error);

/* While there is no admin, gives a token that will make the first one, in place of any earlier
 * such token. It works once, within an hour. Otherwise gives NULL. */
bool access_offer_setup(const char **token, const Task *task, Store *store, Error *error);
