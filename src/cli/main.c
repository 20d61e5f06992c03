/* The command line: parse, call an operation, render. */
#include "base/file.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/choose.h"
#include "cli/spinner.h"
#include "llm/keeper.h"

#include <errno.h>
#include <signal.h>
#include <time.h>

/* The program's only mutable global: a signal handler can reach nothing else. */
static atomic_bool interrupted;

static void on_interrupt(G_GNUC_UNUSED int number)
{
    atomic_store(&interrupted, true);
}

/* The first Ctrl-C cancels the work, in the database too; a second ends the program at once. */
static void catch_interrupts(void)
{
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESETHAND};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
}

typedef struct {
    Screen *screen;
    Spinner *spinner;
} Viewer;

static void show_rows(const Answer *answer, void *payload)
{
    Viewer *viewer = payload;
    spinner_hide(viewer->spinner);
    render_answer_rows(viewer->screen, answer);
    terminal_flush(&viewer->screen->out);
    terminal_flush(&viewer->screen->err);
}

static Reply call_operation(Runtime *runtime, const Command *command, Screen *screen)
{
    g_autoptr(Spinner) spinner = spinner_new();
    Call call = {.runtime = runtime,
                 .task = {.arena = screen->arena,
                          .cancelled = &interrupted,
                          .on_progress = spinner_report,
                          .listener = spinner},
                 .caller = "local",
                 .permission = PERMISSION_OWNER,
                 .arguments = command->arguments,
                 .on_rows = show_rows,
                 .viewer = &(Viewer){screen, spinner}};
    catch_interrupts();
    return operation_call(command->operation, &call);
}

static ExitStatus finish(Screen *screen, ExitStatus status)
{
    if (!terminal_flush(&screen->out) && errno != EPIPE) {
        Error error;
        file_fail(&error, "write", "standard output");
        render_error(&screen->err, &error, NULL);
        status = EXIT_FAILED;
    }
    terminal_flush(&screen->err);
    return status;
}

int main(int count, char **words)
{
    if (count > 1 && text_equal(words[1], KEEPER_ARGUMENT))
        return keeper_main(count - 2, words + 2);
    /* SQLite's 'localtime' asks the C library, and no result may depend on the machine's zone. */
    g_setenv("TZ", "UTC0", TRUE);
    tzset();

    g_autoptr(Arena) arena = arena_new();
    Command command;
    Error error;
    bool parsed = command_parse(&command, arena, count, words, &error);
    Screen screen = {.arena = arena,
                     .format = command.format,
                     .out = terminal_new(arena, stdout),
                     .err = terminal_new(arena, stderr)};
    if (command.help) {
        terminal_put(&screen.out, STYLE_PLAIN, command.help);
        return finish(&screen, EXIT_DONE);
    }
    g_autoptr(Runtime) runtime = runtime_new(&command.settings);
    Reply reply = parsed ? call_operation(runtime, &command, &screen)
                         : operation_failure(command.operation, arena, &error);
    render_reply(&screen, &reply);
    for (const Choice *choice; (choice = choose_reading(&screen, reply.answer));) {
        json_object_set_new(command.arguments, "choose", json_string(choice->id));
        reply = call_operation(runtime, &command, &screen);
        render_reply(&screen, &reply);
    }
    return finish(&screen, reply_exit_status(&reply));
}
