#include "account/tokens.h"

#include "account/random.h"
#include "base/digest.h"

enum { SIGN_IN_SECONDS = 7 * DAY_SECONDS, MOST_DAYS = 3650, LONGEST_LABEL = 100 };

/* For each user and kind. */
#define MOST_TOKENS "100"

#define COLUMNS "id, kind, label, created_at, expires_at"
enum { ID, KIND, LABEL, CREATED_AT, EXPIRES_AT };

/* Takes the digest, id, user, present, expiry and one text more. */
#define INSERT_TOKEN(kind, label, condition)                                            \
    "INSERT INTO tokens SELECT $1, $2, id, '" kind "', " label ", CAST($4 AS BIGINT), " \
    "CAST($5 AS BIGINT) FROM users WHERE id = $3 AND " condition " RETURNING " COLUMNS

#define PRUNE(now) STORE_SQL("DELETE FROM tokens WHERE expires_at <= $1", (now))

static Token token_in(const char *const *row, const char *secret)
{
    return (Token){row[ID],
                   row[KIND],
                   row[LABEL],
                   store_to_integer(row[CREATED_AT]),
                   store_to_integer(row[EXPIRES_AT]),
                   secret};
}

bool tokens_add_sign_in(Token *out, const Accounts *accounts, const User *user, Error *error)
{
    Arena *arena = accounts->task->arena;
    const char *secret = random_secret(arena);
    const char *id = random_id(arena);
    const char *now = accounts_moment(accounts, 0);
    const StateStatement statements[] = {
        PRUNE(now),
        STORE_SQL(INSERT_TOKEN("sign_in", "NULL", "password_hash = $6"), digest_text(arena, secret),
                  id, user->id, now, accounts_moment(accounts, SIGN_IN_SECONDS),
                  user->password_hash),
        STORE_SQL("DELETE FROM tokens WHERE user_id = $1 AND kind = 'sign_in' AND id NOT IN "
                  "(SELECT id FROM tokens WHERE user_id = $1 AND kind = 'sign_in' "
                  "ORDER BY id = $2 DESC, created_at DESC LIMIT " MOST_TOKENS ")",
                  user->id, id)};
    StateRows added;
    if (!ACCOUNTS_WRITE(&added, accounts, statements, error))
        return false;
    if (!added.count) {
        error_set(error, ERROR_UNAUTHENTICATED, "the password has just been changed");
        return error_hint(error, "Sign in with the new one.");
    }
    *out = token_in(added.items[0], secret);
    return true;
}

/* Leaves `out` NULL for a token that will not expire. */
static bool choose_expiry(const char **out, const Accounts *accounts, const User *user,
                          int64_t days, Error *error)
{
    Tokens held;
    if (days > MOST_DAYS) {
        error_set(error, ERROR_USAGE, "a token cannot be given more than %d days", MOST_DAYS);
        return error_hint(error, "Give no number for one that lasts until it is revoked.");
    }
    if (!tokens_list(&held, accounts, user, error))
        return false;
    int64_t expiry = days ? accounts_now() + days * DAY_SECONDS : INT64_MAX;
    VEC_EACH (token, held)
        if (text_equal(token.id, accounts->caller->credential) && text_equal(token.kind, "api") &&
            token.expires_at)
            expiry = MIN(expiry, token.expires_at);
    if (expiry < INT64_MAX)
        *out = store_integer(accounts->task->arena, expiry);
    return true;
}

bool tokens_add_api(Token *out, const Accounts *accounts, const User *user, const char *label,
                    int64_t days, Error *error)
{
    Arena *arena = accounts->task->arena;
    const char *expiry = NULL;
    if (label && g_utf8_strlen(label, -1) > LONGEST_LABEL)
        return error_set(error, ERROR_USAGE, "a label cannot have more than %d characters",
                         LONGEST_LABEL);
    if (!choose_expiry(&expiry, accounts, user, days, error))
        return false;
    const char *secret = random_secret(arena);
    const char *now = accounts_moment(accounts, 0);
    const StateStatement statements[] = {
        PRUNE(now),
        STORE_SQL(INSERT_TOKEN("api", "$6",
                               "(SELECT count(*) FROM tokens WHERE user_id = $3 AND kind = 'api') "
                               "< " MOST_TOKENS),
                  digest_text(arena, secret), random_id(arena), user->id, now, expiry,
                  text_or(label, NULL))};
    StateRows added;
    if (!ACCOUNTS_WRITE(&added, accounts, statements, error))
        return false;
    if (!added.count) {
        error_set(error, ERROR_LIMIT, "\"%s\" already has " MOST_TOKENS " API tokens", user->name);
        return error_hint(error, "Revoke one that is no longer in use.");
    }
    *out = token_in(added.items[0], secret);
    return true;
}

bool tokens_list(Tokens *out, const Accounts *accounts, const User *user, Error *error)
{
    StateRows rows;
    if (!store_read(&rows, accounts->task, accounts->store,
                    STORE_SQL("SELECT " COLUMNS " FROM tokens WHERE user_id = $1 AND "
                              "(expires_at IS NULL OR expires_at > $2) ORDER BY created_at, id",
                              user->id, accounts_moment(accounts, 0)),
                    error))
        return false;
    *out = (Tokens){0};
    VEC_EACH (row, rows)
        VEC_PUSH(accounts->task->arena, out, token_in(row, NULL));
    return true;
}

bool tokens_revoke(const Accounts *accounts, const User *user, const char *id, Error *error)
{
    const StateStatement statements[] = {
        STORE_SQL("DELETE FROM tokens WHERE id = $1 AND user_id = $2 RETURNING id", id, user->id)};
    StateRows revoked;
    if (!ACCOUNTS_WRITE(&revoked, accounts, statements, error))
        return false;
    if (revoked.count)
        return true;
    /* The id is not repeated, in case the secret was given in its place. */
    error_set(error, ERROR_NOT_FOUND, "\"%s\" has no token with that id", user->name);
    return error_hint(error, "List the tokens to see their ids.");
}
