#include "cli/spinner.h"

#include "cli/terminal.h"

enum { QUIET_MS = 200, FRAME_MS = 80, BAR_CELLS = 24, LOGGED_STEPS = 10 };

struct Spinner {
    Arena *arena;
    Terminal terminal;
    GMutex lock;
    GCond stopped;
    GThread *thread;
    char text[128]; /* empty while hidden */
    int64_t done, total, start;
    int64_t logged_step;
    bool is_drawn, is_stopping;
};

static void erase(Spinner *spinner)
{
    if (spinner->is_drawn)
        g_string_append(spinner->terminal.pending, "\r\x1b[K");
    spinner->is_drawn = false;
}

static void append_amounts(GString *line, const Spinner *spinner)
{
    g_autofree char *done = g_format_size((guint64)spinner->done);
    g_autofree char *total = g_format_size((guint64)spinner->total);
    g_string_append_c(line, ' ');
    for (int64_t cell = 0; cell < BAR_CELLS; cell++)
        g_string_append(line, cell < spinner->done * BAR_CELLS / spinner->total ? "█" : "░");
    g_string_append_printf(line, " %s of %s", done, total);
}

static void draw(Spinner *spinner)
{
    static const char *const frames[] = {"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"};
    g_autoptr(Arena) arena = arena_new();
    double elapsed = milliseconds_since(spinner->start);
    GString *line = arena_string(arena);
    g_string_printf(line, "%s %s", frames[(size_t)(elapsed / FRAME_MS) % G_N_ELEMENTS(frames)],
                    spinner->text);
    if (spinner->total)
        append_amounts(line, spinner);
    else
        g_string_append_printf(line, " · %.0f s", elapsed / 1000);
    erase(spinner);
    terminal_put(&spinner->terminal, STYLE_DIM,
                 terminal_fit(arena, line->str, MAX(spinner->terminal.width, 2) - 1));
    spinner->is_drawn = true;
    terminal_flush(&spinner->terminal);
}

static void *animate(void *payload)
{
    Spinner *spinner = payload;
    HOLD_LOCK(&spinner->lock);
    while (!spinner->is_stopping) {
        if (*spinner->text && milliseconds_since(spinner->start) >= QUIET_MS)
            draw(spinner);
        g_cond_wait_until(&spinner->stopped, &spinner->lock,
                          g_get_monotonic_time() + FRAME_MS * G_TIME_SPAN_MILLISECOND);
    }
    return NULL;
}

Spinner *spinner_new(void)
{
    Arena *arena = arena_new();
    Spinner *spinner = ARENA_NEW(arena, Spinner);
    spinner->arena = arena;
    spinner->terminal = terminal_new(arena, stderr);
    spinner->start = g_get_monotonic_time();
    g_mutex_init(&spinner->lock);
    g_cond_init(&spinner->stopped);
    if (spinner->terminal.is_terminal && g_strcmp0(g_getenv("TERM"), "dumb") != 0)
        spinner->thread = g_thread_new("spinner", animate, spinner);
    return spinner;
}

/* Where nothing can be redrawn, a long transfer gets a line for each tenth. */
static void log_step(Spinner *spinner)
{
    int64_t step = spinner->done * LOGGED_STEPS / spinner->total;
    if (step == spinner->logged_step)
        return;
    g_autoptr(GString) line = g_string_new(spinner->text);
    append_amounts(line, spinner);
    terminal_format(&spinner->terminal, STYLE_PLAIN, "%s\n", line->str);
    spinner->logged_step = step;
}

void spinner_report(const Progress *progress, void *listener)
{
    Spinner *spinner = listener;
    HOLD_LOCK(&spinner->lock);
    if (progress->lasting) {
        erase(spinner);
        terminal_format(&spinner->terminal, STYLE_PLAIN, "%s\n", progress->text);
    } else {
        g_strlcpy(spinner->text, progress->text, sizeof spinner->text);
        spinner->done = progress->done;
        spinner->total = progress->total;
    }
    if (progress->total && !spinner->thread)
        log_step(spinner);
    terminal_flush(&spinner->terminal);
}

void spinner_hide(Spinner *spinner)
{
    HOLD_LOCK(&spinner->lock);
    *spinner->text = '\0';
    erase(spinner);
    terminal_flush(&spinner->terminal);
}

void spinner_free(Spinner *spinner)
{
    spinner_hide(spinner);
    g_mutex_lock(&spinner->lock);
    spinner->is_stopping = true;
    g_cond_signal(&spinner->stopped);
    g_mutex_unlock(&spinner->lock);
    if (spinner->thread)
        g_thread_join(spinner->thread);
    g_cond_clear(&spinner->stopped);
    g_mutex_clear(&spinner->lock);
    arena_free(spinner->arena);
}
