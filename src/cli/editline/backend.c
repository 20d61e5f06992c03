/* The line editor, on libedit. */
#include "cli/editor.h"

#include "base/text.h"
#include "cli/terminal.h"

#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <signal.h>
#include <termios.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

enum { MOST_LISTED = 60, LONGEST_CHARACTER = 4 };

struct Editor {
    EditorSettings settings;
    EditLine *line;
    History *history;
    locale_t locale; /* used only within libedit, so that nothing else depends on it */
};

static Editor *editor_of(EditLine *line)
{
    void *editor = NULL;
    el_get(line, EL_CLIENTDATA, &editor);
    return editor;
}

static char *prompt_of(EditLine *line)
{
    return (char *)editor_of(line)->settings.prompt;
}

/* Has the terminal put marks around pasted text, so that its line breaks are not taken for Enter.
 */
static void bracket_pastes(bool is_on)
{
    if (!text_equal(text_or(g_getenv("TERM"), "dumb"), "dumb"))
        fputs(is_on ? "\033[?2004h" : "\033[?2004l", stderr);
}

/* After a change of size, or after the shell has had the terminal during a Ctrl-Z. */
static void redraw(EditLine *line, const struct termios *editing)
{
    tcsetattr(STDIN_FILENO, TCSADRAIN, editing);
    bracket_pastes(true);
    fputs("\r", stderr);
    el_resize(line);
    el_set(line, EL_REFRESH);
}

/* libedit's own handling of signals sends them on to the whole process group, so it is not used. */
static int read_character(EditLine *line, wchar_t *out)
{
    char bytes[LONGEST_CHARACTER];
    struct termios editing;
    tcgetattr(STDIN_FILENO, &editing);
    for (gssize length = 0; !atomic_load(editor_of(line)->settings.interrupted);) {
        ssize_t count = read(STDIN_FILENO, &bytes[length], 1);
        if (count == 0 || (count < 0 && errno != EINTR))
            return (int)count;
        if (count < 0 && !atomic_load(editor_of(line)->settings.interrupted))
            redraw(line, &editing);
        if (count < 0)
            continue;
        length++;
        gunichar c = *bytes ? g_utf8_get_char_validated(bytes, length) : 0;
        bool is_partial = c == (gunichar)-2 && length < LONGEST_CHARACTER;
        if (!is_partial) {
            *out = g_unichar_validate(c) ? (wchar_t)c : L'\uFFFD';
            return 1;
        }
    }
    return -1;
}

static char *to_utf8(Arena *arena, const wchar_t *text, long length)
{
    G_STATIC_ASSERT(sizeof(wchar_t) == sizeof(gunichar));
    char *converted = g_ucs4_to_utf8((const gunichar *)text, length, NULL, NULL, NULL);
    return converted ? arena_adopt(arena, converted) : arena_strdup(arena, "");
}

/* What all the candidates start with, in the first one's case. */
static const char *shared_start(Arena *arena, const StringList *candidates)
{
    const char *first = candidates->items[0];
    size_t length = strlen(first);
    VEC_EACH (candidate, *candidates)
        while (g_ascii_strncasecmp(first, candidate, length) != 0)
            length = (size_t)(g_utf8_prev_char(first + length) - first);
    return arena_strndup(arena, first, length);
}

static void list_candidates(Arena *arena, StringList candidates)
{
    Terminal terminal = terminal_new(arena, stderr);
    size_t left_out = candidates.count - MIN(candidates.count, MOST_LISTED);
    candidates.count -= left_out;
    terminal_put(&terminal, STYLE_PLAIN, "\n");
    terminal_paragraph(&terminal, STYLE_PLAIN, 0, text_join(arena, &candidates, "  "));
    if (left_out)
        terminal_format(&terminal, STYLE_DIM, "and %zu more\n", left_out);
    terminal_flush(&terminal);
}

static unsigned char complete(EditLine *line, G_GNUC_UNUSED wint_t key)
{
    g_autoptr(Arena) arena = arena_new();
    const EditorSettings *settings = &editor_of(line)->settings;
    const LineInfoW *state = el_wline(line);
    Completion found = settings->complete(
        arena, to_utf8(arena, state->buffer, state->cursor - state->buffer), settings->payload);
    if (found.candidates.count == 0)
        return CC_REFRESH_BEEP;
    const char *start = shared_start(arena, &found.candidates);
    if (found.candidates.count > 1 && strlen(start) <= strlen(found.word)) {
        list_candidates(arena, found.candidates);
        return CC_REDISPLAY;
    }
    el_deletestr(line, (int)g_utf8_strlen(found.word, -1));
    el_insertstr(line, start);
    return CC_REFRESH;
}

static unsigned char paste(EditLine *line, G_GNUC_UNUSED wint_t key)
{
    static const char END[] = "\033[201~";
    g_autoptr(GString) text = g_string_new("");
    for (wchar_t c = 0; el_wgetc(line, &c) == 1;) {
        if (c)
            g_string_append_unichar(text, c == L'\r' ? '\n' : (gunichar)c);
        if (text->len >= strlen(END) && text_equal(text->str + text->len - strlen(END), END)) {
            el_insertstr(line, g_string_truncate(text, text->len - strlen(END))->str);
            break;
        }
    }
    return CC_REFRESH;
}

static void bind_keys(EditLine *line)
{
    static const char *const bindings[][2] = {
        {"^I", "querent-complete"},    {"^R", "em-inc-search-prev"},
        {"^W", "ed-delete-prev-word"}, {"\\e[3~", "ed-delete-next-char"},
        {"\\e[1~", "ed-move-to-beg"},  {"\\e[4~", "ed-move-to-end"},
        {"\\e[1;5C", "em-next-word"},  {"\\e[1;5D", "ed-prev-word"},
        {"\\e[200~", "querent-paste"}};
    el_set(line, EL_EDITOR, "emacs");
    el_wset(line, EL_ADDFN, L"querent-complete", L"Complete a command or name", complete);
    el_wset(line, EL_ADDFN, L"querent-paste", L"Take pasted text whole", paste);
    for (size_t i = 0; i < G_N_ELEMENTS(bindings); i++)
        el_set(line, EL_BIND, bindings[i][0], bindings[i][1], NULL);
    el_source(line, NULL);
}

static locale_t utf8_locale(void)
{
    static const char *const names[] = {"C.UTF-8", "en_US.UTF-8", "UTF-8", "", "C"};
    locale_t locale = NULL;
    for (size_t i = 0; !locale && i < G_N_ELEMENTS(names); i++)
        locale = newlocale(LC_CTYPE_MASK, names[i], NULL);
    return locale;
}

static void close_editor(void *payload)
{
    Editor *editor = payload;
    if (editor->line)
        el_end(editor->line);
    if (editor->history)
        history_end(editor->history);
    freelocale(editor->locale);
}

static Editor *open_editor(Arena *arena, const EditorSettings *settings, Error *error)
{
    Editor *editor = arena_defer(arena, close_editor, ARENA_NEW(arena, Editor));
    *editor = (Editor){.settings = *settings, .locale = utf8_locale(), .history = history_init()};
    locale_t usual = uselocale(editor->locale);
    editor->line = editor->history ? el_init("querent", stdin, stderr, stderr) : NULL;
    if (editor->line) {
        history(editor->history, &(HistEvent){0}, H_SETSIZE, EDITOR_HISTORY_LINES);
        history(editor->history, &(HistEvent){0}, H_SETUNIQUE, 1);
        el_set(editor->line, EL_CLIENTDATA, editor);
        el_set(editor->line, EL_PROMPT, prompt_of);
        el_set(editor->line, EL_HIST, history, editor->history);
        el_wset(editor->line, EL_GETCFN, read_character);
        bind_keys(editor->line);
    }
    uselocale(usual);
    if (!editor->line)
        error_set(error, ERROR_IO, "could not start the line editor");
    return editor->line ? editor : NULL;
}

static void wake(G_GNUC_UNUSED int number)
{
}

static char *read_line(Editor *editor, Arena *arena)
{
    struct sigaction waking = {.sa_handler = wake};
    struct sigaction on_resize;
    struct sigaction on_continue;
    sigaction(SIGWINCH, &waking, &on_resize);
    sigaction(SIGCONT, &waking, &on_continue);
    locale_t usual = uselocale(editor->locale);
    int length = 0;
    el_resize(editor->line);
    /* Otherwise the prompt comes first, and a quick key is taken by the terminal's own editing. */
    el_set(editor->line, EL_PREP_TERM, 1);
    bracket_pastes(true);
    const wchar_t *text = el_wgets(editor->line, &length);
    bracket_pastes(false);
    uselocale(usual);
    sigaction(SIGWINCH, &on_resize, NULL);
    sigaction(SIGCONT, &on_continue, NULL);
    bool is_abandoned = atomic_load(editor->settings.interrupted);
    if (!text || is_abandoned)
        fputs(is_abandoned ? "^C\n" : "\n", stderr);
    return is_abandoned ? arena_strdup(arena, "") : text ? to_utf8(arena, text, length) : NULL;
}

static void remember(Editor *editor, const char *line)
{
    history(editor->history, &(HistEvent){0}, H_ENTER, line);
}

const EditorBackend querent_editline = {open_editor, read_line, remember};
