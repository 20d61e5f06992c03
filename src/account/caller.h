/* Who is asking, and what they may reach. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* From least to most. A caller has one, and may do whatever needs no more. What states no
 * permission needs a user's, so that nothing is public by oversight. */
typedef enum {
    PERMISSION_NOBODY = -1, /* has not signed in */
    PERMISSION_USER,
    PERMISSION_ADMIN,
    PERMISSION_OWNER, /* touches this machine's files or settings */
} Permission;

typedef struct {
    const char *id;   /* what their conversations and proposals are kept under; never reused */
    const char *name; /* as people know them */
    Permission permission;
    StringList grants;      /* the databases open to a user, by name, or "*" for all */
    const char *credential; /* the id of the token that they showed, if any */
    const char *address;    /* where they call from, if over a network */
} Caller;

/* Whoever started this process. */
static inline Caller caller_at_keyboard(Permission permission)
{
    return (Caller){.id = "local", .name = g_get_user_name(), .permission = permission};
}

static inline bool caller_may_use(const Caller *caller, const char *database)
{
    return caller->permission >= PERMISSION_ADMIN || text_list_has(&caller->grants, "*") ||
           text_list_has(&caller->grants, database);
}

bool caller_has(const Caller *caller, Permission needed, Error *error);
