/* An answer as a table, CSV or Markdown. */
#include "cli/render.h"

#include "base/text.h"

static void render_sql(Screen *screen, Terminal *terminal, const char *sql)
{
    if (screen->format == FORMAT_MARKDOWN) {
        GString *fence = g_string_append(arena_string(screen->arena), "```");
        while (strstr(sql, fence->str))
            g_string_append_c(fence, '`');
        terminal_format(terminal, STYLE_PLAIN, "%ssql\n%s\n%s\n\n", fence->str, sql, fence->str);
    } else {
        terminal_put(terminal, STYLE_ACCENT, sql);
        terminal_put(terminal, STYLE_PLAIN, "\n\n");
    }
}

void render_remark(Screen *screen, Style style, const char *text)
{
    if (screen->format == FORMAT_MARKDOWN) {
        format_markdown_text(screen->out.pending, text, strlen(text));
        g_string_append(screen->out.pending, "\n\n");
    } else {
        terminal_paragraph(screen->format == FORMAT_CSV ? &screen->err : &screen->out, style, 0,
                           text);
    }
}

static const char *footer(Arena *arena, const Answer *answer)
{
    const Receipt *receipt = &answer->receipt;
    StringList parts = {0};
    VEC_PUSH(arena, &parts, text_count(arena, answer->result.rows.count, "row"));
    VEC_PUSH(arena, &parts, answer_grade_name(answer->grade));
    if (answer->question)
        VEC_PUSH(
            arena, &parts,
            arena_printf(arena, "confidence %d: %s", answer->confidence, answer->reasons.items[0]));
    if (receipt->usage.calls)
        VEC_PUSH(arena, &parts, receipt->model);
    double total = receipt->total_milliseconds;
    VEC_PUSH(arena, &parts,
             total < 1000 ? arena_printf(arena, "%.0f ms", total)
                          : arena_printf(arena, "%.1f s", total / 1000));
    return text_join(arena, &parts, " · ");
}

static void render_findings(Screen *screen, const Answer *answer, size_t first)
{
    static const Style styles[] = {[SEVERITY_NOTE] = STYLE_PLAIN,
                                   [SEVERITY_WARNING] = STYLE_WARNING,
                                   [SEVERITY_ERROR] = STYLE_BAD};
    for (size_t i = first; i < answer->findings.count; i++) {
        const Finding *finding = &answer->findings.items[i];
        render_remark(screen, styles[finding->severity],
                      arena_printf(screen->arena, "%s (%s): %s. %s",
                                   severity_name(finding->severity), finding->check,
                                   finding->message, finding->hint));
    }
}

/* What the question was taken to mean, where that is not simply what was typed. */
static void render_reading(Screen *screen, const Answer *answer)
{
    Arena *arena = screen->arena;
    if (answer->asked)
        render_remark(screen, STYLE_BOLD, arena_printf(arena, "Question: %s", answer->question));
    if (answer->compiled && screen->format != FORMAT_CSV)
        render_remark(
            screen, STYLE_BOLD,
            arena_printf(arena, "Read as: %s", request_text(arena, &answer->compiled->request)));
    if ((answer->asked || answer->compiled) && screen->format == FORMAT_TABLE)
        terminal_put(&screen->out, STYLE_PLAIN, "\n");
}

void render_answer_rows(Screen *screen, const Answer *answer)
{
    Arena *arena = screen->arena;
    bool is_prose = screen->format != FORMAT_CSV;
    if (screen->has_shown_rows || screen->format == FORMAT_JSON)
        return;
    render_reading(screen, answer);
    /* The query for a change runs to pages, and is in the JSON for whoever wants it. */
    if (is_prose && (answer->question || answer->compiled) && !answer->compared_with.end)
        render_sql(screen, &screen->out, answer->statement.sql);
    if (answer->export.path) {
        render_remark(screen, STYLE_PLAIN,
                      arena_printf(arena, "Wrote %s to %s.",
                                   text_count(arena, answer->export.rows, "row"),
                                   answer->export.path));
    } else {
        render_rows(screen, &answer->result);
        terminal_put(&screen->out, STYLE_PLAIN, is_prose ? "\n" : "");
    }
    if (answer->result.truncated && !answer->export.path)
        render_remark(screen, STYLE_WARNING,
                      arena_printf(arena,
                                   "The result is truncated after %s. Raise --max-rows, or write "
                                   "them all with --output FILE.",
                                   text_count(arena, answer->result.rows.count, "row")));
    render_chart(screen, answer);
    render_findings(screen, answer, 0);
    screen->has_shown_rows = true;
    screen->findings_shown = answer->findings.count;
}

static void render_result(Screen *screen, const Answer *answer)
{
    render_answer_rows(screen, answer);
    render_explanation(screen, answer);
    render_findings(screen, answer, screen->findings_shown);
    StringList assumptions = answer_assumptions(screen->arena, answer);
    VEC_EACH (assumption, assumptions)
        render_remark(screen, STYLE_PLAIN, arena_printf(screen->arena, "Assumed: %s", assumption));
    if (screen->format != FORMAT_CSV && !answer->export.path)
        render_remark(screen, STYLE_DIM, footer(screen->arena, answer));
    if (answer->error.code != ERROR_NONE)
        render_error(&screen->err, &answer->error, NULL);
}

static void render_choices(Screen *screen, const Answer *answer)
{
    render_reading(screen, answer);
    render_remark(screen, STYLE_BOLD,
                  "The question can be read in more than one way. Which did you mean?");
    for (size_t i = 0; i < answer->choices.count; i++) {
        const Choice *choice = &answer->choices.items[i];
        render_remark(
            screen, STYLE_PLAIN,
            arena_printf(
                screen->arena, "%zu. %s%s", i + 1, choice->reading,
                screen->is_chat ? "" : arena_printf(screen->arena, " (--choose %s)", choice->id)));
    }
}

void render_answer(Screen *screen, const Answer *answer)
{
    switch (answer->status) {
    case STATUS_ANSWERED: render_result(screen, answer); break;
    case STATUS_CLARIFY: render_choices(screen, answer); break;
    case STATUS_VALID:
        render_sql(screen, &screen->out, answer->statement.sql);
        render_remark(screen, STYLE_GOOD,
                      answer->statement.tree
                          ? "valid"
                          : "valid syntax (names and functions were not checked)");
        break;
    case STATUS_REFUSED:
    case STATUS_FAILED:
        if (answer->asked)
            terminal_paragraph(&screen->err, STYLE_BOLD, 0,
                               arena_printf(screen->arena, "Question: %s", answer->question));
        if (answer->question && answer->statement.sql)
            render_sql(screen, &screen->err, answer->statement.sql);
        render_error(&screen->err, &answer->error, answer->written);
        break;
    }
}
