#include "cli/call.h"

#include "base/file.h"
#include "cli/spinner.h"

#include <errno.h>

typedef struct {
    Screen *screen;
    Spinner *spinner;
} Viewer;

Screen screen_new(Arena *arena, Format format)
{
    return (Screen){.arena = arena,
                    .format = format,
                    .out = terminal_new(arena, stdout),
                    .err = terminal_new(arena, stderr)};
}

static void show_rows(const Answer *answer, void *payload)
{
    Viewer *viewer = payload;
    spinner_hide(viewer->spinner);
    render_answer_rows(viewer->screen, answer);
    terminal_flush(&viewer->screen->out);
    terminal_flush(&viewer->screen->err);
}

Reply session_call(const Session *session, Screen *screen, const Operation *operation,
                   const json_t *arguments)
{
    g_autoptr(Spinner) spinner = spinner_new();
    Caller caller = caller_at_keyboard(PERMISSION_OWNER);
    Call call = {.runtime = session->runtime,
                 .task = {.arena = screen->arena,
                          .cancelled = session->cancelled,
                          .on_progress = spinner_report,
                          .listener = spinner},
                 .caller = &caller,
                 .face = FACE_COMMAND,
                 .arguments = arguments,
                 .on_rows = show_rows,
                 .viewer = &(Viewer){screen, spinner}};
    return operation_call(operation, &call);
}

bool screen_flush(Screen *screen, ExitStatus *status)
{
    bool written = terminal_flush(&screen->out);
    if (!written && errno != EPIPE) {
        Error error;
        file_fail(&error, "write", "standard output");
        render_error(&screen->err, &error, NULL);
        *status = EXIT_FAILED;
    }
    terminal_flush(&screen->err);
    return written;
}
