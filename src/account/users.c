#include "account/users.h"

#include "account/password.h"
#include "account/random.h"

enum { LONGEST_NAME = 64, LONGEST_GRANT = 200, MOST_GRANTS = 1000 };

typedef VEC(StateStatement) Statements;

#define SELECT_USERS                                                   \
    "SELECT id, name, password_hash, role, created_at, database_name " \
    "FROM users LEFT JOIN grants ON user_id = id "
enum { ID, NAME, PASSWORD_HASH, ROLE, CREATED_AT, GRANT };

/* Of the user $1, given as $2 whether the caller is the owner. */
#define MAY_CEASE_TO_BE_ADMIN                                                \
    "(role <> 'admin' OR $2 = 'owner' OR EXISTS (SELECT 1 FROM users other " \
    "WHERE other.role = 'admin' AND other.id <> $1))"

static const StateStatement END_SETUP = {
    .sql = "DELETE FROM setup_tokens WHERE EXISTS (SELECT 1 FROM users WHERE role = 'admin')"};

const char *role_name(Permission permission)
{
    return permission == PERMISSION_ADMIN ? "admin" : "user";
}

bool role_named(Permission *out, const char *name, Error *error)
{
    *out = text_equal(name, role_name(PERMISSION_ADMIN)) ? PERMISSION_ADMIN : PERMISSION_USER;
    return text_equal(name, role_name(*out)) ||
           error_set(error, ERROR_USAGE, "a role must be \"admin\" or \"user\"");
}

/* ASCII alone, so that no name can pass for another. */
static bool is_name(const char *name)
{
    size_t length = 0;
    while (g_ascii_isalnum(name[length]) ||
           (length && name[length] && strchr("._-@", name[length])))
        length++;
    return length >= 1 && length <= LONGEST_NAME && !name[length];
}

static bool check_name(const char *name, Error *error)
{
    if (is_name(name))
        return true;
    error_set(error, ERROR_USAGE, "that cannot be a user's name");
    return error_hint(error,
                      "Use up to %d of a-z, 0-9 and . _ - @, starting with a letter or digit.",
                      LONGEST_NAME);
}

static const char *stored_name(Arena *arena, const char *name)
{
    return arena_adopt(arena, g_ascii_strdown(name, -1));
}

static bool check_grants(const StringList *grants, Error *error)
{
    if (grants->count > MOST_GRANTS) {
        error_set(error, ERROR_LIMIT, "there are more than %d grants", MOST_GRANTS);
        return error_hint(error, "Grant \"*\" to open every database.");
    }
    VEC_EACH (grant, *grants)
        if (g_utf8_strlen(grant, -1) > LONGEST_GRANT)
            return error_set(error, ERROR_USAGE,
                             "a grant must be \"*\" or a database's name, of up to %d characters",
                             LONGEST_GRANT);
    return true;
}

/* The query gives a user's rows one after another. */
static bool read_users(Users *out, const Accounts *accounts, StateStatement query, Error *error)
{
    Arena *arena = accounts->task->arena;
    StateRows rows;
    if (!store_read(&rows, accounts->task, accounts->store, query, error))
        return false;
    *out = (Users){0};
    VEC_EACH (row, rows) {
        if (!out->count || !text_equal(out->items[out->count - 1].id, row[ID]))
            VEC_PUSH(arena, out,
                     (User){row[ID], row[NAME], row[PASSWORD_HASH],
                            .created_at = store_to_integer(row[CREATED_AT])});
        User *user = &out->items[out->count - 1];
        if (!role_named(&user->permission, row[ROLE], error))
            return false;
        if (row[GRANT])
            VEC_PUSH(arena, &user->grants, row[GRANT]);
    }
    return true;
}

bool users_look_up(User *out, const Accounts *accounts, const char *name, Error *error)
{
    Users found = {0};
    if (is_name(name) &&
        !read_users(&found, accounts,
                    STORE_SQL(SELECT_USERS "WHERE name = $1 ORDER BY database_name",
                              stored_name(accounts->task->arena, name)),
                    error))
        return false;
    *out = found.count ? found.items[0] : (User){0};
    return true;
}

bool users_find(User *out, const Accounts *accounts, const char *name, Error *error)
{
    if (!users_look_up(out, accounts, name, error))
        return false;
    if (out->id)
        return true;
    error_set(error, ERROR_NOT_FOUND, "there is no user \"%s\"",
              text_excerpt(accounts->task->arena, name, LONGEST_NAME));
    return error_hint(error, "List the users to see their names.");
}

bool users_list(Users *out, const Accounts *accounts, Error *error)
{
    return read_users(out, accounts,
                      (StateStatement){.sql = SELECT_USERS "ORDER BY name, database_name"}, error);
}

static void push_grants(Statements *statements, Arena *arena, const char *user_id,
                        GrantChange change, const StringList *grants)
{
    const char *sql = change == GRANTS_REMOVE
                          ? "DELETE FROM grants WHERE user_id = $1 AND database_name = $2"
                          : "INSERT INTO grants SELECT id, $2 FROM users WHERE id = $1 "
                            "ON CONFLICT DO NOTHING";
    if (change == GRANTS_REPLACE)
        VEC_PUSH(arena, statements,
                 store_keep(arena, STORE_SQL("DELETE FROM grants WHERE user_id = $1", user_id)));
    VEC_EACH (grant, *grants)
        VEC_PUSH(arena, statements, store_keep(arena, STORE_SQL(sql, user_id, grant)));
}

static bool refuse_new_user(const Accounts *accounts, const NewUser *wanted, Error *error)
{
    User namesake;
    if (!users_look_up(&namesake, accounts, wanted->name, error))
        return false;
    if (wanted->setup_digest && !namesake.id) {
        error_set(error, ERROR_CONFLICT, "the setup link has just been used");
        return error_hint(error, "Ask the admin for an account.");
    }
    error_set(error, ERROR_CONFLICT, "there is already a user \"%s\"", wanted->name);
    return error_hint(error, "Choose another name. Case makes no difference.");
}

bool users_add(User *out, const Accounts *accounts, const NewUser *wanted, Error *error)
{
    Arena *arena = accounts->task->arena;
    const char *hash = NULL;
    if (!check_name(wanted->name, error) || !check_grants(&wanted->grants, error) ||
        !password_check_new(wanted->password, wanted->name, error) ||
        !(hash = password_hash(accounts, wanted->password, error)))
        return false;
    const char *id = random_id(arena);
    StateStatement insertion =
        STORE_SQL("INSERT INTO users SELECT $1, $2, $3, $4, CAST($5 AS BIGINT) "
                  "WHERE $6 = '' OR EXISTS (SELECT 1 FROM setup_tokens WHERE digest = $6) "
                  "ON CONFLICT DO NOTHING RETURNING id",
                  id, stored_name(arena, wanted->name), role_name(wanted->permission), hash,
                  accounts_moment(accounts, 0), text_or(wanted->setup_digest, ""));
    Statements statements = {0};
    VEC_PUSH(arena, &statements, insertion);
    VEC_PUSH(arena, &statements, END_SETUP);
    push_grants(&statements, arena, id, GRANTS_ADD, &wanted->grants);
    StateRows added;
    if (!store_write(&added, accounts->task, accounts->store, statements.items, statements.count,
                     error))
        return false;
    return added.count ? users_find(out, accounts, wanted->name, error)
                       : refuse_new_user(accounts, wanted, error);
}

static const char *standing_of(const Caller *caller)
{
    return caller->permission == PERMISSION_OWNER ? "owner" : "other";
}

/* For a change that matched no row: the user has either gone, or is the last admin. */
static bool refuse_last_admin(const Accounts *accounts, const User *user, Error *error)
{
    if (!users_find(&(User){0}, accounts, user->name, error))
        return false;
    error_set(error, ERROR_CONFLICT, "\"%s\" is the only admin", user->name);
    return error_hint(error, "Make someone else an admin first.");
}

bool users_remove(const Accounts *accounts, const User *user, Error *error)
{
    const StateStatement statements[] = {
        STORE_SQL("DELETE FROM users WHERE id = $1 AND " MAY_CEASE_TO_BE_ADMIN " RETURNING id",
                  user->id, standing_of(accounts->caller))};
    StateRows removed;
    return ACCOUNTS_WRITE(&removed, accounts, statements, error) &&
           (removed.count || refuse_last_admin(accounts, user, error));
}

bool users_set_role(const Accounts *accounts, const User *user, Permission permission, Error *error)
{
    const StateStatement statements[] = {
        STORE_SQL(
            "UPDATE users SET role = $3 WHERE id = $1 AND (role = $3 OR " MAY_CEASE_TO_BE_ADMIN
            ") RETURNING id",
            user->id, standing_of(accounts->caller), role_name(permission)),
        END_SETUP};
    StateRows changed;
    return ACCOUNTS_WRITE(&changed, accounts, statements, error) &&
           (changed.count || refuse_last_admin(accounts, user, error));
}

bool users_set_password(const Accounts *accounts, const User *user, const char *password,
                        Error *error)
{
    const char *hash = password_check_new(password, user->name, error)
                           ? password_hash(accounts, password, error)
                           : NULL;
    const StateStatement statements[] = {
        STORE_SQL("UPDATE users SET password_hash = $2 WHERE id = $1 AND password_hash = $3 "
                  "RETURNING id",
                  user->id, hash, user->password_hash),
        STORE_SQL("DELETE FROM tokens WHERE kind = 'sign_in' AND id <> $3 AND user_id IN "
                  "(SELECT id FROM users WHERE id = $1 AND password_hash = $2)",
                  user->id, hash, text_or(accounts->caller->credential, ""))};
    StateRows changed;
    if (!hash || !ACCOUNTS_WRITE(&changed, accounts, statements, error))
        return false;
    if (changed.count)
        return true;
    error_set(error, ERROR_CONFLICT, "someone else has just changed the user \"%s\"", user->name);
    return error_hint(error, "Try again.");
}

bool users_change_grants(const Accounts *accounts, const User *user, GrantChange change,
                         const StringList *grants, Error *error)
{
    Statements statements = {0};
    if (!check_grants(grants, error))
        return false;
    push_grants(&statements, accounts->task->arena, user->id, change, grants);
    return store_write(NULL, accounts->task, accounts->store, statements.items, statements.count,
                       error);
}
