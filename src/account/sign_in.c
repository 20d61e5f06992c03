#include "account/sign_in.h"

#include "account/password.h"
#include "account/throttle.h"
#include "base/digest.h"

static bool try_password(bool *matches, const Accounts *accounts, const char *name,
                         const User *user, const char *password, Error *error)
{
    PasswordTry try;
    if (!throttle_begin(&try, accounts, name, user, error))
        return false;
    if (password_verify(matches, accounts, password, user->password_hash, error))
        return !*matches || throttle_forgive(accounts, &try, user, error);
    throttle_withdraw(accounts, &try);
    return false;
}

bool sign_in(SignIn *out, const Accounts *accounts, const char *name, const char *password,
             Error *error)
{
    bool matches = false;
    if (!users_look_up(&out->user, accounts, name, error) ||
        !try_password(&matches, accounts, name, &out->user, password, error))
        return false;
    if (matches)
        return tokens_add_sign_in(&out->token, accounts, &out->user, error);
    error_set(error, ERROR_UNAUTHENTICATED, "the name or the password is wrong");
    return error_hint(error, "If you have forgotten yours, ask an admin to reset it.");
}

/* The token is looked at before the password is hashed, so that a stranger can cause no work. */
bool sign_in_as_first_admin(SignIn *out, const Accounts *accounts, const char *setup_token,
                            const char *name, const char *password, Error *error)
{
    const NewUser admin = {name, password, PERMISSION_ADMIN,
                           .setup_digest = digest_text(accounts->task->arena, setup_token)};
    StateRows offered;
    if (!store_read(&offered, accounts->task, accounts->store,
                    STORE_SQL("SELECT 1 FROM setup_tokens WHERE digest = $1 AND expires_at > $2",
                              admin.setup_digest, accounts_moment(accounts, 0)),
                    error))
        return false;
    if (offered.count)
        return users_add(&out->user, accounts, &admin, error) &&
               tokens_add_sign_in(&out->token, accounts, &out->user, error);
    error_set(error, ERROR_UNAUTHENTICATED, "the setup link is wrong, used or expired");
    return error_hint(error, "Until there is an admin, the server prints a new one each time it "
                             "starts. Or run: querent user add NAME --admin");
}

bool sign_in_change_password(const Accounts *accounts, const User *user, const char *current,
                             const char *wanted, Error *error)
{
    bool matches = false;
    if (!password_check_new(wanted, user->name, error) ||
        !try_password(&matches, accounts, user->name, user, current, error))
        return false;
    if (matches)
        return users_set_password(accounts, user, wanted, error);
    error_set(error, ERROR_FORBIDDEN, "the current password is wrong");
    return error_hint(error, "If you have forgotten it, ask an admin to reset it.");
}
