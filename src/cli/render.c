#include "cli/render.h"

#include "api/document.h"
#include "base/text.h"
#include "cli/table.h"

enum { CONTEXT_CHARACTERS = 60 };

/* Shows the line of SQL that is at fault, or the part of it near the fault, with a caret. */
static void point_at(Terminal *terminal, const Error *error, const char *sql)
{
    g_autoptr(Arena) arena = arena_new();
    for (unsigned line = 1; line < error->line; line++)
        sql += strcspn(sql, "\n") + 1;
    const char *fault = g_utf8_offset_to_pointer(sql, error->column - 1);
    const char *start = g_utf8_offset_to_pointer(
        fault, -(long)(error->column - 1 <= CONTEXT_CHARACTERS ? error->column - 1
                                                               : CONTEXT_CHARACTERS / 2));
    const char *before = terminal_line(arena, start, (size_t)(fault - start));
    const char *after = terminal_fit(arena, terminal_line(arena, fault, strcspn(fault, "\r\n")),
                                     CONTEXT_CHARACTERS * 2 / 3);
    terminal_format(terminal, STYLE_PLAIN, "  %s%s%s\n", start > sql ? "…" : "", before, after);
    terminal_format(terminal, STYLE_BAD, "  %*s^\n", (int)terminal_cells(before) + (start > sql),
                    "");
}

void render_error(Terminal *terminal, const Error *error, const char *sql)
{
    g_autoptr(Arena) arena = arena_new();
    terminal_put(terminal, STYLE_BAD,
                 error_exit_status(error->code) == EXIT_REFUSED ? "refused: " : "error: ");
    terminal_format(terminal, STYLE_PLAIN, "%s\n",
                    terminal_line(arena, error->message, strlen(error->message)));
    if (sql && error->line)
        point_at(terminal, error, sql);
    if (*error->hint)
        terminal_paragraph(terminal, STYLE_DIM, 2, error->hint);
}

void render_rows(Screen *screen, const ResultSet *result)
{
    if (screen->format == FORMAT_TABLE) {
        table_print(&screen->out, result);
        return;
    }
    GString *text = arena_string(screen->arena);
    format_header(text, screen->format, &result->columns);
    VEC_EACH (row, result->rows)
        format_row(text, screen->format, row, result->columns.count);
    if (screen->out.is_terminal)
        terminal_put(&screen->out, STYLE_PLAIN, text->str);
    else
        g_string_append_len(screen->out.pending, text->str, (gssize)text->len);
}

void render_reply(Screen *screen, const Reply *reply)
{
    if (screen->format == FORMAT_JSON) {
        document_write(screen->out.pending, reply);
        g_string_append_c(screen->out.pending, '\n');
    } else if (reply->answer) {
        render_answer(screen, reply->answer);
    } else if (json_object_get(reply->report, "tables")) {
        render_schema(screen, reply->report);
    } else if (json_object_get(reply->report, "checks")) {
        render_checks(screen, reply->report);
    } else if (reply->report && reply->error.code == ERROR_NONE) {
        render_listing(screen, reply->report);
    } else {
        render_error(&screen->err, &reply->error, NULL);
    }
}
