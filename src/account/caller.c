#include "account/caller.h"

bool caller_has(const Caller *caller, Permission needed, Error *error)
{
    if (caller->permission >= needed)
        return true;
    if (caller->permission == PERMISSION_NOBODY) {
        error_set(error, ERROR_UNAUTHENTICATED, "you are not signed in");
        return error_hint(error, "Send a token as \"Authorization: Bearer TOKEN\". Get one from "
                                 "POST /api/v1/auth/login.");
    }
    return error_set(error, ERROR_FORBIDDEN, "only %s may do that",
                     needed == PERMISSION_ADMIN ? "an admin" : "the owner of this machine");
}
