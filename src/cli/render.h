/* A reply, for a person or a script. What was asked for goes to `out`; errors, and whatever would
 * spoil a CSV, go to `err`. */
#pragma once

#include "api/formats.h"
#include "api/operation.h"
#include "cli/terminal.h"

typedef struct {
    Arena *arena;
    Format format;
    Terminal out, err;
} Screen;

void render_reply(Screen *screen, const Reply *reply);

/* Shared by this folder's render_*.c. `sql` is the text that the error's position is in, or NULL.
 */
void render_error(Terminal *terminal, const Error *error, const char *sql);
void render_rows(Screen *screen, const ResultSet *result);
void render_answer(Screen *screen, const Answer *answer);
void render_chart(Screen *screen, const Answer *answer);
void render_schema(Screen *screen, const json_t *report);
void render_checks(Screen *screen, const json_t *report);
