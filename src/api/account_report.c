#include "api/account_report.h"

static json_t *moment(int64_t seconds)
{
    g_autoptr(GDateTime) time = seconds ? g_date_time_new_from_unix_utc(seconds) : NULL;
    g_autofree char *text = time ? g_date_time_format_iso8601(time) : NULL;
    return text ? json_string(text) : json_null();
}

json_t *report_user(const User *user)
{
    return json_pack("{ss, ss, so, so, ss}", "username", user->name, "role",
                     role_name(user->permission), "grants", json_from_strings(&user->grants),
                     "created_at", moment(user->created_at), "id", user->id);
}

static const char *reach_of(Arena *arena, const User *user, Face face)
{
    if (user->permission == PERMISSION_ADMIN)
        return "is an admin, and may use every database.";
    if (text_list_has(&user->grants, "*"))
        return "may use every database.";
    if (user->grants.count)
        return arena_printf(arena, "may use %s.", text_join(arena, &user->grants, ", "));
    return arena_printf(arena,
                        face == FACE_COMMAND
                            ? "may use no database. To open one: querent user grant %s DATABASE"
                            : "may use no database. To open some: PUT /api/v1/users/%s/grants",
                        user->name);
}

/* A grant may come before its connection does, so one that matches none is only remarked on. */
static const char *doubts_about(Arena *arena, const User *user, const Roster *roster)
{
    StringList unknown = {0};
    VEC_EACH (grant, user->grants)
        if (roster->names.count && !text_equal(grant, "*") && !text_list_has(&roster->names, grant))
            VEC_PUSH(arena, &unknown, grant);
    return unknown.count ? arena_printf(arena, " There is no database called %s.",
                                        text_join(arena, &unknown, " or "))
                         : "";
}

json_t *report_standing(Arena *arena, const User *user, const Roster *roster, Face face)
{
    json_t *report = report_user(user);
    json_object_set_new(report, "message",
                        json_sprintf("User %s %s%s", user->name, reach_of(arena, user, face),
                                     doubts_about(arena, user, roster)));
    return report;
}

json_t *report_users(Arena *arena, const Users *users)
{
    json_t *items = json_array();
    VEC_EACH (user, *users)
        json_array_append_new(items, report_user(&user));
    return json_pack("{so, ss}", "items", items, "message",
                     users->count ? text_count(arena, users->count, "user")
                                  : "There are no users. Add one: querent user add NAME --admin");
}

json_t *report_sign_in(const SignIn *sign_in)
{
    return json_pack("{ss, ss, so, so}", "access_token", sign_in->token.secret, "token_type",
                     "bearer", "expires_at", moment(sign_in->token.expires_at), "user",
                     report_user(&sign_in->user));
}

static json_t *report_token(const Token *token)
{
    return json_pack("{ss, ss, ss?, so, so}", "id", token->id, "kind", token->kind, "label",
                     token->label, "created_at", moment(token->created_at), "expires_at",
                     moment(token->expires_at));
}

json_t *report_new_token(const Token *token, Face face)
{
    json_t *report = report_token(token);
    json_object_set_new(report, "token", json_string(token->secret));
    if (face == FACE_COMMAND)
        json_object_set_new(report, "text", json_sprintf("%s\n", token->secret));
    return report;
}

json_t *report_tokens(Arena *arena, const Tokens *tokens)
{
    json_t *items = json_array();
    VEC_EACH (token, *tokens)
        json_array_append_new(items, report_token(&token));
    return json_pack("{so, ss}", "items", items, "message",
                     text_count(arena, tokens->count, "token"));
}
