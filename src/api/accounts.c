/* The operations on accounts. Those named "auth" are what callers do for themselves, and those
 * named "user" what an admin does for others. */
#include "api/handlers.h"

#include "account/sign_in.h"
#include "api/account_report.h"

/* What a handler works with. */
typedef struct {
    Accounts accounts;
    Arena *arena;
    User user; /* whom the call names, or else the caller */
} Desk;

static bool open_desk(Desk *desk, Reply *reply, const Call *call, Error *error)
{
    *desk = (Desk){.accounts = {&call->task, runtime_store(call->runtime, error), call->caller,
                                runtime_password_gate(call->runtime), &reply->retry_after},
                   .arena = call->task.arena};
    return desk->accounts.store != NULL;
}

static bool open_user(Desk *desk, Reply *reply, const Call *call, Error *error)
{
    const char *name = call_text(call, "username");
    if (!open_desk(desk, reply, call, error) ||
        !users_find(&desk->user, &desk->accounts, name ? name : call->caller->name, error))
        return false;
    return name || text_equal(desk->user.id, call->caller->id) ||
           error_set(error, ERROR_UNAUTHENTICATED, "your account has been removed");
}

static bool give(Reply *reply, const Desk *desk, json_t *report)
{
    reply->report = json_adopt(desk->arena, report);
    return true;
}

static bool say(Reply *reply, const Desk *desk, const char *message)
{
    return give(reply, desk, json_pack("{ss}", "message", message));
}

/* Reports the user as they now are. */
static bool give_user(Reply *reply, Desk *desk, const Call *call, Error *error)
{
    const Roster *roster = runtime_roster(call->runtime, error);
    return roster && users_find(&desk->user, &desk->accounts, desk->user.name, error) &&
           give(reply, desk, report_standing(desk->arena, &desk->user, roster, call->face));
}

static StringList grants_in(const Call *call)
{
    return json_to_strings(call->task.arena, json_object_get(call->arguments, "grant"));
}

static bool handle_setup(Reply *reply, const Call *call, Error *error)
{
    Desk desk;
    SignIn done;
    return open_desk(&desk, reply, call, error) &&
           sign_in_as_first_admin(&done, &desk.accounts, call_text(call, "token"),
                                  call_text(call, "username"), call_text(call, "password"),
                                  error) &&
           give(reply, &desk, report_sign_in(&done));
}

static bool handle_login(Reply *reply, const Call *call, Error *error)
{
    Desk desk;
    SignIn done;
    return open_desk(&desk, reply, call, error) &&
           sign_in(&done, &desk.accounts, call_text(call, "username"), call_text(call, "password"),
                   error) &&
           give(reply, &desk, report_sign_in(&done));
}

static bool handle_logout(Reply *reply, const Call *call, Error *error)
{
    Desk desk;
    return open_user(&desk, reply, call, error) &&
           tokens_revoke(&desk.accounts, &desk.user, call->caller->credential, error) &&
           say(reply, &desk, "Signed out.");
}

static bool handle_me(Reply *reply, const Call *call, Error *error)
{
    Desk desk;
    return open_user(&desk, reply, call, error) && give(reply, &desk, report_user(&desk.user));
}

static bool say_password_changed(Reply *reply, const Desk *desk)
{
    return say(reply, desk,
               arena_printf(desk->arena,
                            "Changed the password of %s, and ended their other sign-ins. Their API "
                            "tokens work until they are revoked.",
                            desk->user.name));
}

static bool handle_own_password(Reply *reply, const Call *call, Error *error)
{
    Desk desk;
    return open_user(&desk, reply, call, error) &&
           sign_in_change_password(&desk.accounts, &desk.user, call_text(call, "current_password"),
                                   call_text(call, "new_password"), error) &&
           say_password_changed(reply, &desk);
}

static bool handle_reset_password(Reply *reply, const Call *call, Error *error)
{
    Desk desk;
    return open_user(&desk, reply, call, error) &&
           users_set_password(&desk.accounts, &desk.user, call_text(call, "password"), error) &&
           say_password_changed(reply, &desk);
}

static bool handle_add_token(Reply *reply, const Call *call, Error *error)
{
    Desk desk;
    Token token;
    return open_user(&desk, reply, call, error) &&
           tokens_add_api(&token, &desk.accounts, &desk.user, call_text(call, "label"),
                          json_get_integer(call->arguments, "days"), error) &&
           give(reply, &desk, report_new_token(&token, call->face));
}

static bool handle_list_tokens(Reply *reply, const Call *call, Error *error)
{
    Desk desk;
    Tokens tokens;
    return open_user(&desk, reply, call, error) &&
           tokens_list(&tokens, &desk.accounts, &desk.user, error) &&
           give(reply, &desk, report_tokens(desk.arena, &tokens));
}

static bool handle_revoke(Reply *reply, const Call *call, Error *error)
{
    Desk desk;
    return open_user(&desk, reply, call, error) &&
           tokens_revoke(&desk.accounts, &desk.user, call_text(call, "id"), error) &&
           say(reply, &desk, "Revoked the token.");
}

static bool handle_add(Reply *reply, const Call *call, Error *error)
{
    Desk desk;
    const NewUser wanted = {.name = call_text(call, "username"),
                            .password = call_text(call, "password"),
                            .permission =
                                call_flag(call, "admin") ? PERMISSION_ADMIN : PERMISSION_USER,
                            .grants = grants_in(call)};
    return open_desk(&desk, reply, call, error) &&
           users_add(&desk.user, &desk.accounts, &wanted, error) &&
           give_user(reply, &desk, call, error);
}

static bool handle_list(Reply *reply, const Call *call, Error *error)
{
    Desk desk;
    Users users;
    return open_desk(&desk, reply, call, error) && users_list(&users, &desk.accounts, error) &&
           give(reply, &desk, report_users(desk.arena, &users));
}

static bool handle_remove(Reply *reply, const Call *call, Error *error)
{
    Desk desk;
    return open_user(&desk, reply, call, error) &&
           users_remove(&desk.accounts, &desk.user, error) &&
           say(reply, &desk,
               arena_printf(desk.arena, "Removed %s, with their tokens and grants.",
                            desk.user.name));
}

static bool handle_role(Reply *reply, const Call *call, Error *error)
{
    Desk desk;
    Permission permission = PERMISSION_USER;
    return role_named(&permission, call_text(call, "role"), error) &&
           open_user(&desk, reply, call, error) &&
           users_set_role(&desk.accounts, &desk.user, permission, error) &&
           give_user(reply, &desk, call, error);
}

/* Taking away what was never given must not look as though it closed anything. */
static bool check_held(const Desk *desk, const StringList *grants, Error *error)
{
    enum { LONGEST_QUOTED = 100 };
    const StringList *held = &desk->user.grants;
    VEC_EACH (grant, *grants) {
        if (text_list_has(held, grant))
            continue;
        error_set(error, ERROR_NOT_FOUND, "\"%s\" has no grant \"%s\"", desk->user.name,
                  text_excerpt(desk->arena, grant, LONGEST_QUOTED));
        return error_hint(error, "Their grants are: %s",
                          text_or(text_join(desk->arena, held, ", "), "none"));
    }
    return true;
}

static bool change_grants(Reply *reply, const Call *call, GrantChange change, Error *error)
{
    Desk desk;
    StringList grants = grants_in(call);
    return open_user(&desk, reply, call, error) &&
           (change != GRANTS_REMOVE || check_held(&desk, &grants, error)) &&
           users_change_grants(&desk.accounts, &desk.user, change, &grants, error) &&
           give_user(reply, &desk, call, error);
}

static bool handle_grant(Reply *reply, const Call *call, Error *error)
{
    return change_grants(reply, call, GRANTS_ADD, error);
}

static bool handle_ungrant(Reply *reply, const Call *call, Error *error)
{
    return change_grants(reply, call, GRANTS_REMOVE, error);
}

static bool handle_set_grants(Reply *reply, const Call *call, Error *error)
{
    return change_grants(reply, call, GRANTS_REPLACE, error);
}

#define WORD(name, placeholder, text)                                                           \
    {                                                                                           \
        name, PARAMETER_TEXT, placeholder, .help = (text), .required = true, .positional = true \
    }
#define SECRET(name, text)                                                   \
    {                                                                        \
        name, PARAMETER_SECRET, "PASSWORD", .help = (text), .required = true \
    }
#define USERNAME WORD("username", "NAME", "The user's name")
#define NEW_PASSWORD(name) SECRET(name, "The new password, of 8 to 256 characters")
#define TOKEN_ID WORD("id", "ID", "The token's id, as the list of tokens shows it")
#define TOKEN_OPTIONS                                                           \
    {"label", PARAMETER_TEXT, "TEXT", .help = "What the token is for"},         \
    {                                                                           \
        "days", PARAMETER_COUNT, "N",                                           \
            .help = "Expire after this many days, up to 3650 (default: never)", \
            .remote_name = "expires_in_days"                                    \
    }
#define GRANTS_HELP "Databases to open to them, by name, or \"*\" for all"

static const Parameter NONE[] = {{0}};
static const Parameter SETUP[] = {SECRET("token", "From the link that the server printed"),
                                  USERNAME,
                                  NEW_PASSWORD("password"),
                                  {0}};
static const Parameter LOGIN[] = {USERNAME, SECRET("password", "Their password"), {0}};
static const Parameter OWN_PASSWORD[] = {
    SECRET("current_password", "The password until now"), NEW_PASSWORD("new_password"), {0}};
static const Parameter OWN_TOKEN[] = {TOKEN_OPTIONS, {0}};
static const Parameter OWN_REVOKE[] = {TOKEN_ID, {0}};
static const Parameter NAME_ONLY[] = {USERNAME, {0}};
static const Parameter ADD[] = {
    USERNAME,
    NEW_PASSWORD("password"),
    {"admin", PARAMETER_FLAG, NULL, .help = "Let them use every database, and manage users"},
    {"grant", PARAMETER_TEXTS, "DATABASE", .help = GRANTS_HELP, .remote_name = "grants"},
    {0},
};
static const Parameter RESET_PASSWORD[] = {USERNAME, NEW_PASSWORD("password"), {0}};
static const Parameter ROLE[] = {USERNAME, WORD("role", "ROLE", "admin or user"), {0}};
static const Parameter GRANT[] = {
    USERNAME,
    {"grant", PARAMETER_TEXTS, "DATABASE", .help = "A database's name, or \"*\" for all",
     .required = true, .positional = true},
    {0},
};
static const Parameter SET_GRANTS[] = {
    USERNAME,
    {"grant", PARAMETER_TEXTS, "DATABASE", .help = GRANTS_HELP, .remote_name = "grants",
     .required = true},
    {0},
};
static const Parameter TOKEN[] = {USERNAME, TOKEN_OPTIONS, {0}};
static const Parameter REVOKE[] = {USERNAME, TOKEN_ID, {0}};

const Operation ACCOUNT_OPERATIONS[] = {
    {"auth setup", "Make the first admin, and sign in", SETUP, handle_setup, .gives = "sign_in",
     .permission = PERMISSION_NOBODY, .effect = EFFECT_ADDS, .has_no_command = true,
     .route = "POST /auth/setup"},
    {"auth login", "Sign in", LOGIN, handle_login, .gives = "sign_in",
     .permission = PERMISSION_NOBODY, .effect = EFFECT_ADDS, .has_no_command = true,
     .route = "POST /auth/login"},
    {"auth logout", "Revoke the token that this request carries", NONE, handle_logout,
     .gives = "message", .effect = EFFECT_DESTROYS, .has_no_command = true,
     .route = "POST /auth/logout"},
    {"auth me", "Show your own account", NONE, handle_me, .gives = "user", .has_no_command = true,
     .route = "GET /auth/me"},
    {"auth password", "Change your password", OWN_PASSWORD, handle_own_password, .gives = "message",
     .effect = EFFECT_DESTROYS, .has_no_command = true, .route = "PUT /auth/password"},
    {"auth token", "Make yourself an API token", OWN_TOKEN, handle_add_token, .gives = "new_token",
     .effect = EFFECT_ADDS, .has_no_command = true, .route = "POST /auth/tokens"},
    {"auth tokens", "List your sign-ins and API tokens", NONE, handle_list_tokens,
     .gives = "tokens", .has_no_command = true, .route = "GET /auth/tokens"},
    {"auth revoke", "Revoke one of your sign-ins or API tokens", OWN_REVOKE, handle_revoke,
     .gives = "message", .effect = EFFECT_DESTROYS, .has_no_command = true,
     .route = "DELETE /auth/tokens/{id}"},
    {"user add", "Add a user of the server", ADD, handle_add, .gives = "user",
     .permission = PERMISSION_ADMIN, .effect = EFFECT_ADDS, .route = "POST /auth/register"},
    {"user list", "List the users", NONE, handle_list, .gives = "users",
     .permission = PERMISSION_ADMIN, .route = "GET /users"},
    {"user remove", "Remove a user", NAME_ONLY, handle_remove, .gives = "message",
     .permission = PERMISSION_ADMIN, .effect = EFFECT_DESTROYS,
     .route = "DELETE /users/{username}"},
    {"user passwd", "Reset a user's password", RESET_PASSWORD, handle_reset_password,
     .gives = "message", .permission = PERMISSION_ADMIN, .effect = EFFECT_DESTROYS,
     .route = "PUT /users/{username}/password"},
    {"user role", "Make someone an admin or a plain user", ROLE, handle_role, .gives = "user",
     .permission = PERMISSION_ADMIN, .effect = EFFECT_DESTROYS,
     .route = "PUT /users/{username}/role"},
    {"user grant", "Open a database to a user", GRANT, handle_grant, .permission = PERMISSION_ADMIN,
     .effect = EFFECT_ADDS},
    {"user ungrant", "Take a grant back", GRANT, handle_ungrant, .permission = PERMISSION_ADMIN,
     .effect = EFFECT_DESTROYS},
    {"user grants", "Replace a user's grants", SET_GRANTS, handle_set_grants, .gives = "user",
     .permission = PERMISSION_ADMIN, .effect = EFFECT_DESTROYS, .has_no_command = true,
     .route = "PUT /users/{username}/grants"},
    /* Not for admins, who could otherwise act as someone without that user's noticing. */
    {"user token", "Make an API token for a user, and print it once", TOKEN, handle_add_token,
     .permission = PERMISSION_OWNER, .effect = EFFECT_ADDS},
    {"user tokens", "List a user's sign-ins and API tokens", NAME_ONLY, handle_list_tokens,
     .gives = "tokens", .permission = PERMISSION_ADMIN, .route = "GET /users/{username}/tokens"},
    {"user revoke", "Revoke a user's sign-in or API token", REVOKE, handle_revoke,
     .gives = "message", .permission = PERMISSION_ADMIN, .effect = EFFECT_DESTROYS,
     .route = "DELETE /users/{username}/tokens/{id}"},
    {0},
};
