/* The command line: parse, call an operation, render. */
#include "base/text.h"
#include "cli/choose.h"
#include "cli/commands.h"
#include "cli/signals.h"
#include "llm/keeper.h"

#include <time.h>

static ExitStatus finish(Screen *screen, ExitStatus status)
{
    screen_flush(screen, &status);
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
    Screen screen = screen_new(arena, command.format);
    if (command.help) {
        terminal_put(&screen.out, STYLE_PLAIN, command.help);
        return finish(&screen, EXIT_DONE);
    }
    g_autoptr(Runtime) runtime = runtime_new(&command.settings);
    Session session = {runtime, signals_catch(false)};
    Reply reply = parsed ? session_call(&session, &screen, command.operation, command.arguments)
                         : operation_failure(command.operation, arena, &error);
    CommandRunner *run = parsed ? command_runner(command.operation) : NULL;
    if (run && reply.error.code == ERROR_NONE)
        return run(&session, &command);
    render_reply(&screen, &reply);
    for (const Choice *choice; (choice = choose_reading(&screen, reply.answer));) {
        json_object_set_new(command.arguments, "choose", json_string(choice->id));
        reply = session_call(&session, &screen, command.operation, command.arguments);
        render_reply(&screen, &reply);
    }
    return finish(&screen, reply_exit_status(&reply));
}
