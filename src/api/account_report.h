/* Users and tokens as replies show them. Each result is a new reference. */
#pragma once

#include "account/sign_in.h"
#include "api/connections.h"
#include "api/parameter.h"

json_t *report_user(const User *user);

/* The same, with a message that says what they may use, and how on `face` to give them more. */
json_t *report_standing(Arena *arena, const User *user, const Roster *roster, Face face);

json_t *report_users(Arena *arena, const Users *users);
json_t *report_sign_in(const SignIn *sign_in);

/* With its secret, which is all that a command line prints, so that a script can capture it. */
json_t *report_new_token(const Token *token, Face face);

json_t *report_tokens(Arena *arena, const Tokens *tokens);
