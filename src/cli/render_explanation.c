/* An answer's summary, and its facts when all were asked for. */
#include "cli/render.h"

#include "analyst/explain.h"
#include "base/text.h"

static void render_line(Screen *screen, Terminal *terminal, const char *bullet, const char *text)
{
    if (screen->format == FORMAT_MARKDOWN) {
        GString *escaped = arena_string(screen->arena);
        format_markdown_text(escaped, text, strlen(text));
        terminal_format(terminal, STYLE_PLAIN, "%s%s\n", bullet, escaped->str);
    } else {
        terminal_paragraph(terminal, STYLE_PLAIN, 0,
                           arena_printf(screen->arena, "%s%s", bullet, text));
    }
}

void render_explanation(Screen *screen, const Answer *answer)
{
    const Explanation *explanation = answer->explanation;
    if (!explanation || answer->status != STATUS_ANSWERED)
        return;
    Terminal *terminal = screen->format == FORMAT_CSV ? &screen->err : &screen->out;
    if (explanation->summary) {
        render_line(screen, terminal, "", explanation->summary);
        terminal_put(terminal, STYLE_PLAIN, "\n");
    }
    if (explanation->every_fact && explanation->listed.count) {
        VEC_EACH (fact, explanation->listed)
            render_line(screen, terminal, "- ", fact->sentence);
        terminal_put(terminal, STYLE_PLAIN, "\n");
    }
}
