#include "account/access.h"

#include "account/random.h"
#include "account/users.h"
#include "base/digest.h"

enum { SETUP_SECONDS = HOUR_SECONDS };

bool access_identify(Caller *out, const Task *task, Store *store, const char *token, Error *error)
{
    enum { USER_ID, NAME, ROLE, TOKEN_ID, GRANT };
    const Accounts accounts = {.task = task, .store = store};
    StateRows rows;
    if (!store_read(&rows, task, store,
                    STORE_SQL("SELECT users.id, name, role, tokens.id, database_name FROM tokens "
                              "JOIN users ON users.id = tokens.user_id "
                              "LEFT JOIN grants ON grants.user_id = users.id "
                              "WHERE digest = $1 AND (expires_at IS NULL OR expires_at > $2)",
                              digest_text(task->arena, text_or(token, "")),
                              accounts_moment(&accounts, 0)),
                    error))
        return false;
    if (!rows.count) {
        error_set(error, ERROR_UNAUTHENTICATED, "the token is unknown, expired or revoked");
        return error_hint(error, "Sign in again, or use another API token.");
    }
    const char *const *first = rows.items[0];
    Permission permission = PERMISSION_NOBODY;
    if (!role_named(&permission, first[ROLE], error))
        return false;
    out->id = first[USER_ID];
    out->name = first[NAME];
    out->permission = permission;
    out->credential = first[TOKEN_ID];
    out->grants = (StringList){0};
    VEC_EACH (row, rows)
        if (row[GRANT])
            VEC_PUSH(task->arena, &out->grants, row[GRANT]);
    return true;
}

bool access_offer_setup(const char **token, const Task *task, Store *store, Error *error)
{
    const Accounts accounts = {.task = task, .store = store};
    const char *secret = random_secret(task->arena);
    const StateStatement statements[] = {
        {.sql = "DELETE FROM setup_tokens"},
        STORE_SQL("INSERT INTO setup_tokens SELECT $1, CAST($2 AS BIGINT) WHERE NOT EXISTS "
                  "(SELECT 1 FROM users WHERE role = 'admin') RETURNING digest",
                  digest_text(task->arena, secret), accounts_moment(&accounts, SETUP_SECONDS))};
    StateRows offered = {0};
    bool written = ACCOUNTS_WRITE(&offered, &accounts, statements, error);
    *token = offered.count ? secret : NULL;
    return written;
}
