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
    bool is_chat; /* where a reading is chosen by its number */
    bool has_shown_rows;
    size_t findings_shown;
} Screen;

void render_reply(Screen *screen, const Reply *reply);

/* The part of an answer that need not wait for its summary. render_reply then leaves it out. */
void render_answer_rows(Screen *screen, const Answer *answer);

/* Shared by this folder's render_*.c. `sql` is the text that the error's position is in, or NULL.
 */
void render_error(Terminal *terminal, const Error *error, const char *sql);
void render_rows(Screen *screen, const ResultSet *result);
void render_answer(Screen *screen, const Answer *answer);
void render_chart(Screen *screen, const Answer *answer);
void render_explanation(Screen *screen, const Answer *answer);
/* A line of prose, wherever the format has room for one. */
void render_remark(Screen *screen, Style style, const char *text);
void render_schema(Screen *screen, const json_t *report);
void render_listing(Screen *screen, const json_t *report);
void render_checks(Screen *screen, const json_t *report);
