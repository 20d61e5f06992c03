#include "cli/serving.h"

#include "api/warm_up.h"
#include "cli/relaunch.h"
#include "http/server.h"
#include "mcp/clients.h"
#include "mcp/stdio.h"

enum { DEFAULT_PORT = 8000 };

#define SHARED_OPTIONS                                                                             \
    {"tools", PARAMETER_TEXT, "SET", .help = "The MCP tools to offer: default or all"},            \
        {"max_rows", PARAMETER_COUNT, "N", .help = "The most rows in a result (default 1000)"},    \
    {                                                                                              \
        "timeout", PARAMETER_SECONDS, "S", .help = "The longest that a query may run (default 30)" \
    }

const Parameter MCP_PARAMETERS[] = {
    {"print_config", PARAMETER_TEXT, "CLIENT",
     .help = "Print what to paste into claude-desktop, claude-code, cursor, vscode, windsurf, "
             "gemini or codex"},
    SHARED_OPTIONS,
    {0},
};

const Parameter SERVE_PARAMETERS[] = {
    {"host", PARAMETER_TEXT, "ADDRESS", .help = "Listen here (default 127.0.0.1)"},
    {"port", PARAMETER_PORT, "N", .help = "Listen on this port (default 8000; 0 takes a free one)"},
    {"allow_host", PARAMETER_TEXTS, "NAME", .help = "A name by which the server is reached"},
    {"allow_origin", PARAMETER_TEXTS, "ORIGIN", .help = "A site whose pages may call the server"},
    {"trust_proxy", PARAMETER_FLAG, NULL, .help = "Take callers' addresses from X-Forwarded-For"},
    {"workers", PARAMETER_COUNT, "N", .help = "Requests worked on at once (default 64)"},
    {"queue", PARAMETER_COUNT, "N", .help = "Requests that may wait beyond those (default 256)"},
    SHARED_OPTIONS,
    {0},
};

static Runtime *new_runtime(const Command *command, const char *default_model)
{
    Settings settings = command->settings;
    settings.default_model = default_model;
    settings.max_rows = (size_t)json_get_integer(command->arguments, "max_rows");
    settings.timeout_seconds = json_number_value(json_object_get(command->arguments, "timeout"));
    settings.keeps_trail = true;
    return runtime_new(&settings);
}

/* Standard output may be the protocol's. */
static ExitStatus fail(const Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    Terminal terminal = terminal_new(arena, stderr);
    render_error(&terminal, error, NULL);
    terminal_flush(&terminal);
    return error_exit_status(error->code);
}

static ExitStatus print_config(Runtime *runtime, const Command *command, const char *client,
                               const Task *task)
{
    Error error;
    Launch launch;
    const json_t *report =
        relaunch_anywhere(&launch, runtime, command, task, &error)
            ? mcp_client_config(task->arena, client, &launch.words, launch.environment, &error)
            : NULL;
    if (!report)
        return fail(&error);
    ExitStatus status = EXIT_DONE;
    Screen screen = screen_new(task->arena, FORMAT_TABLE);
    terminal_put(&screen.out, STYLE_PLAIN, json_get_text(report, "text"));
    terminal_paragraph(&screen.err, STYLE_DIM, 0, json_get_text(report, "message"));
    screen_flush(&screen, &status);
    return status;
}

static void print_notice(const Progress *progress, G_GNUC_UNUSED void *unused)
{
    if (progress->lasting)
        fprintf(stderr, "%s\n", progress->text);
}

ExitStatus serving_run_mcp(const Session *session, const Command *command)
{
    g_autoptr(Runtime) runtime = new_runtime(command, "none");
    g_autoptr(Arena) arena = arena_new();
    Task task = {arena, session->cancelled, .on_progress = print_notice};
    const char *client = json_get_text(command->arguments, "print_config");
    Error error;
    McpServer *server =
        mcp_server_new(arena, runtime, json_get_text(command->arguments, "tools"), &error);
    if (server && client)
        return print_config(runtime, command, client, &task);
    if (!server || !warm_up(runtime, &task, &error))
        return fail(&error);
    mcp_serve_stdio(server, &task);
    return EXIT_DONE;
}

ExitStatus serving_run_http(const Session *session, const Command *command)
{
    g_autoptr(Runtime) runtime = new_runtime(command, NULL);
    g_autoptr(Arena) arena = arena_new();
    const json_t *options = command->arguments;
    ServerSettings settings = {
        .host = json_get_text(options, "host"),
        .port = json_object_get(options, "port") ? (unsigned)json_get_integer(options, "port")
                                                 : DEFAULT_PORT,
        .hosts = json_to_strings(arena, json_object_get(options, "allow_host")),
        .origins = json_to_strings(arena, json_object_get(options, "allow_origin")),
        .trusts_proxy = json_is_true(json_object_get(options, "trust_proxy")),
        .workers = (unsigned)MIN(json_get_integer(options, "workers"), INT_MAX),
        .queue = (unsigned)MIN(json_get_integer(options, "queue"), INT_MAX),
        .tools = json_get_text(options, "tools")};
    Error error;
    return server_run(runtime, &settings, &(Task){arena, .cancelled = session->cancelled}, &error)
               ? EXIT_DONE
               : fail(&error);
}
