#include "cli/terminal.h"

#include "base/text.h"

#include <stdarg.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_WIDTH = 80, WIDEST_PARAGRAPH = 100, CONTROL_PICTURES = 0x2400, REPLACEMENT = 0xFFFD };

Terminal terminal_new(Arena *arena, FILE *file)
{
    Terminal terminal = {.file = file,
                         .pending = arena_string(arena),
                         .is_terminal = isatty(fileno(file)),
                         .width = SIZE_MAX};
    struct winsize size;
    if (terminal.is_terminal)
        terminal.width =
            ioctl(fileno(file), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH;
    terminal.has_colour = terminal.is_terminal && text_is_empty(g_getenv("NO_COLOR")) &&
                          !text_equal(g_getenv("TERM"), "dumb");
    return terminal;
}

static gunichar made_harmless(gunichar c)
{
    bool reorders = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    if (c == '\t')
        return ' ';
    if (c == '\n')
        return 0x21B5; /* ↵ */
    if (c < ' ')
        return CONTROL_PICTURES + c;
    return g_unichar_iscntrl(c) || reorders || !g_unichar_validate(c) ? REPLACEMENT : c;
}

static void append_harmless(GString *out, const char *text, size_t length, bool keep_lines)
{
    for (const char *at = text, *end = text + length; at < end;) {
        if ((*at >= ' ' && *at <= '~') || (*at == '\n' && keep_lines)) {
            g_string_append_c(out, *at++);
            continue;
        }
        gunichar c = *at ? g_utf8_get_char_validated(at, end - at) : 0;
        g_string_append_unichar(out, made_harmless(c));
        at = g_unichar_validate(c) ? g_utf8_next_char(at) : at + 1;
    }
}

void terminal_put(Terminal *terminal, Style style, const char *text)
{
    static const char *const codes[] = {
        [STYLE_BOLD] = "1",     [STYLE_DIM] = "2",    [STYLE_GOOD] = "32",
        [STYLE_WARNING] = "33", [STYLE_BAD] = "1;31", [STYLE_ACCENT] = "36"};
    bool styled = terminal->has_colour && style != STYLE_PLAIN;
    if (styled)
        g_string_append_printf(terminal->pending, "\x1b[%sm", codes[style]);
    append_harmless(terminal->pending, text, strlen(text), true);
    if (styled)
        g_string_append(terminal->pending, "\x1b[0m");
}

void terminal_format(Terminal *terminal, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    terminal_put(terminal, style, text);
}

void terminal_paragraph(Terminal *terminal, Style style, size_t indent, const char *text)
{
    g_autoptr(Arena) arena = arena_new();
    g_auto(GStrv) words = g_strsplit(terminal_line(arena, text, strlen(text)), " ", -1);
    GString *lines = arena_string(arena);
    size_t edge = terminal->is_terminal ? MIN(terminal->width, WIDEST_PARAGRAPH) : SIZE_MAX;
    size_t used = 0;
    for (char **word = words; *word; word++) {
        size_t cells = terminal_cells(*word);
        bool breaks = used > 0 && indent + used + 1 + cells > edge;
        used = breaks ? 0 : used;
        g_string_append_printf(lines, "%s%*s%s", breaks ? "\n" : "", used ? 1 : (int)indent, "",
                               *word);
        used += cells + (used > 0);
    }
    terminal_put(terminal, style, lines->str);
    terminal_put(terminal, STYLE_PLAIN, "\n");
}

void terminal_repeat(Terminal *terminal, Style style, const char *text, size_t times)
{
    g_autoptr(GString) run = g_string_new(NULL);
    while (times--)
        g_string_append(run, text);
    terminal_put(terminal, style, run->str);
}

bool terminal_flush(Terminal *terminal)
{
    GString *pending = terminal->pending;
    bool written = fwrite(pending->str, 1, pending->len, terminal->file) == pending->len;
    g_string_truncate(pending, 0);
    return fflush(terminal->file) == 0 && written && !ferror(terminal->file);
}

const char *terminal_line(Arena *arena, const char *text, size_t length)
{
    size_t plain = 0;
    while (text[plain] >= ' ' && text[plain] <= '~')
        plain++;
    if (plain == length && !text[length])
        return text;
    g_autoptr(GString) line = g_string_new(NULL);
    append_harmless(line, text, length, false);
    return arena_strndup(arena, line->str, line->len);
}

static size_t cells_of(const char *at)
{
    if ((unsigned char)*at < 0x80)
        return 1;
    gunichar c = g_utf8_get_char(at);
    return g_unichar_iszerowidth(c) ? 0 : 1 + (size_t)g_unichar_iswide(c);
}

size_t terminal_cells(const char *line)
{
    size_t cells = 0;
    for (; *line; line = g_utf8_next_char(line))
        cells += cells_of(line);
    return cells;
}

const char *terminal_fit(Arena *arena, const char *line, size_t cells)
{
    if (terminal_cells(line) <= cells)
        return line;
    const char *end = line;
    for (size_t used = 1; (used += cells_of(end)) <= cells;)
        end = g_utf8_next_char(end);
    return arena_printf(arena, "%.*s…", (int)(end - line), line);
}
