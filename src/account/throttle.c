#include "account/throttle.h"

#include "account/random.h"
#include "base/digest.h"

#include <arpa/inet.h>

enum { FAMILIAR_SECONDS = 90 * DAY_SECONDS };

/* A try counts against three subjects, each with an allowance for so many seconds: the name from
 * this network ($1), the network ($2) and the name ($3). The present is $4, and the try's id $5. */
#define SUBJECTS                                                     \
    "SELECT $1 AS subject, 5 AS allowance, 60 AS seconds UNION ALL " \
    "SELECT $2, 30, 60 UNION ALL SELECT $3, 20, 300"

/* For each subject that has used its allowance, when it will have some again. */
#define WAITS                                                                                     \
    "SELECT min(expires_at) FROM password_attempts WHERE subject IN ($1, $2, $3) AND expires_at " \
    "> CAST($4 AS BIGINT) GROUP BY subject HAVING count(*) >= max(allowance)"

/* Whoever has one IPv6 address has the rest of its /64. */
static const char *network_of(Arena *arena, const char *address)
{
    enum { PREFIX_BYTES = 8 };
    struct in6_addr parsed;
    if (!address || inet_pton(AF_INET6, address, &parsed) != 1 || IN6_IS_ADDR_V4MAPPED(&parsed))
        return text_or(address, "");
    memset(parsed.s6_addr + PREFIX_BYTES, 0, sizeof parsed.s6_addr - PREFIX_BYTES);
    return inet_ntop(AF_INET6, &parsed, arena_alloc(arena, INET6_ADDRSTRLEN), INET6_ADDRSTRLEN);
}

static const char *subject(Arena *arena, const char *kind, const char *network, const char *name)
{
    g_autofree char *folded = g_ascii_strdown(name, -1);
    g_autofree char *text = g_strjoin("\n", kind, network, folded, NULL);
    return digest_text(arena, text);
}

/* Tries from where the user has signed in before have an allowance of their own, which strangers
 * elsewhere cannot use up. */
static const char *name_subject(const Accounts *accounts, const char *network, const char *name,
                                const User *user, Error *error)
{
    StateRows familiar;
    if (!store_read(&familiar, accounts->task, accounts->store,
                    STORE_SQL("SELECT 1 FROM familiar_networks WHERE user_id = $1 AND network = $2 "
                              "AND expires_at > $3",
                              text_or(user->id, ""), network, accounts_moment(accounts, 0)),
                    error))
        return NULL;
    return subject(accounts->task->arena, familiar.count ? "familiar" : "strange", "", name);
}

static bool refuse(const Accounts *accounts, const StateRows *waits, Error *error)
{
    int64_t seconds = 1;
    VEC_EACH (wait, *waits)
        seconds = MAX(seconds, store_to_integer(wait[0]) - accounts_now());
    *accounts->retry_after = (unsigned)seconds;
    error_set(error, ERROR_THROTTLED, "there have been too many wrong passwords");
    return error_hint(error, "Try again in %s.",
                      text_count(accounts->task->arena, (size_t)seconds, "second"));
}

bool throttle_begin(PasswordTry *out, const Accounts *accounts, const char *name, const User *user,
                    Error *error)
{
    Arena *arena = accounts->task->arena;
    const char *network = network_of(arena, accounts->caller->address);
    *out = (PasswordTry){random_id(arena), network, subject(arena, "pair", network, name)};
    const char *by_network = subject(arena, "network", network, "");
    const char *by_name = name_subject(accounts, network, name, user, error);
    const char *now = accounts_moment(accounts, 0);
    const StateStatement statements[] = {
        STORE_SQL("DELETE FROM password_attempts WHERE expires_at <= $1", now),
        STORE_SQL(WAITS, out->pair, by_network, by_name, now),
        STORE_SQL("INSERT INTO password_attempts SELECT $5, subject, allowance, "
                  "CAST($4 AS BIGINT) + seconds FROM (" SUBJECTS ") subjects "
                  "WHERE NOT EXISTS (" WAITS ")",
                  out->pair, by_network, by_name, now, out->id)};
    StateRows waits;
    return by_name && ACCOUNTS_WRITE(&waits, accounts, statements, error) &&
           (!waits.count || refuse(accounts, &waits, error));
}

bool throttle_forgive(const Accounts *accounts, const PasswordTry *try, const User *user,
                      Error *error)
{
    const StateStatement statements[] = {
        STORE_SQL("DELETE FROM password_attempts WHERE id = $1 OR subject = $2", try->id,
                  try->pair),
        STORE_SQL("DELETE FROM familiar_networks WHERE expires_at <= $1",
                  accounts_moment(accounts, 0)),
        STORE_SQL("INSERT INTO familiar_networks SELECT id, $2, CAST($3 AS BIGINT) FROM users "
                  "WHERE id = $1 ON CONFLICT (user_id, network) "
                  "DO UPDATE SET expires_at = excluded.expires_at",
                  user->id, try->network, accounts_moment(accounts, FAMILIAR_SECONDS))};
    return ACCOUNTS_WRITE(NULL, accounts, statements, error);
}

void throttle_withdraw(const Accounts *accounts, const PasswordTry *try)
{
    const StateStatement statements[] = {
        STORE_SQL("DELETE FROM password_attempts WHERE id = $1", try->id)};
    ACCOUNTS_WRITE(NULL, accounts, statements, &(Error){0});
}
