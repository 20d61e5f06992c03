#include "cli/chat_internal.h"

#include "base/text.h"
#include "insight/chart.h"

typedef struct {
    const char *name, *usage, *help;
    void (*run)(Chat *chat, const char *rest);
    bool needs_more;
    const char *operation; /* without which it is not offered; may be NULL */
} ChatCommand;

static void set_text(json_t *arguments, const char *name, const char *text)
{
    if (!text_is_empty(text))
        json_object_set_new(arguments, name, json_string(text));
}

/* No shell has read the path, so its quotes and "~" are still there. */
static const char *path_of(Arena *arena, const char *text)
{
    size_t length = strlen(text);
    if (length > 2 && strchr("'\"", *text) && text[length - 1] == *text)
        text = arena_strndup(arena, text + 1, length - 2);
    return g_str_has_prefix(text, "~/") ? arena_printf(arena, "%s%s", g_get_home_dir(), text + 1)
                                        : text;
}

/* Splits off the first word, and gives what follows it. */
static const char *after_word(const char **word, Arena *arena, const char *text)
{
    size_t length = strcspn(text, " \t\n");
    *word = arena_strndup(arena, text, length);
    return text + length + strspn(text + length, " \t\n");
}

static bool has_result(Chat *chat)
{
    if (chat->sql->len == 0)
        chat_refuse(chat, "there is no result to work from",
                    "Ask a question first, or run a query with /sql.");
    return chat->sql->len > 0;
}

/* Runs the last query again, which takes no model, for its chart or its file alone. */
static Reply run_again(Chat *chat, const char *output, const char *chart, const char *chart_kind)
{
    const Operation *operation = operation_named("sql");
    json_t *arguments = chat_arguments(chat, operation);
    json_object_del(arguments, "output");
    json_object_del(arguments, "chart");
    json_object_del(arguments, "chart_kind");
    set_text(arguments, "sql", chat->sql->str);
    set_text(arguments, "output", output);
    set_text(arguments, "chart", chart);
    set_text(arguments, "chart_kind", chart_kind);
    return session_call(&chat->session, chat->screen, operation, arguments);
}

static void run_sql(Chat *chat, const char *sql)
{
    if (!*sql) {
        if (has_result(chat))
            chat_say(chat, STYLE_ACCENT, chat->sql->str);
        return;
    }
    const Operation *operation = operation_named("sql");
    json_t *arguments = chat_arguments(chat, operation);
    set_text(arguments, "sql", sql);
    Reply reply = session_call(&chat->session, chat->screen, operation, arguments);
    chat_show(chat, &reply);
    if (reply.answer->status == STATUS_ANSWERED)
        g_string_assign(chat->sql, reply.answer->statement.sql);
}

static void run_chart(Chat *chat, const char *rest)
{
    Screen *screen = chat->screen;
    const char *kind = NULL;
    const char *file = after_word(&kind, screen->arena, rest);
    if (strpbrk(kind, "./'\"")) {
        kind = NULL;
        file = rest;
    }
    if (!has_result(chat))
        return;
    Reply reply = run_again(chat, NULL, path_of(screen->arena, file), text_or(kind, "auto"));
    const Answer *answer = reply.answer;
    if (screen->format == FORMAT_JSON)
        chat_show(chat, &reply);
    else if (answer->error.code != ERROR_NONE)
        chat_show(chat, &(Reply){.error = answer->error});
    else if (screen->format == FORMAT_TABLE)
        render_chart(screen, answer);
    if (screen->format != FORMAT_JSON && answer->chart && !*file && screen->out.pending->len == 0)
        chat_say(chat, STYLE_PLAIN,
                 arena_printf(screen->arena, "This is %s, which needs a file: /chart FILE.png",
                              chart_kind_title(answer->chart->kind)));
}

static void run_export(Chat *chat, const char *file)
{
    if (!has_result(chat))
        return;
    Reply reply = run_again(chat, path_of(chat->screen->arena, file), NULL, NULL);
    chat_show(chat, &reply);
}

/* The arrow of "QUESTION => SQL", or NULL. That of a named argument has no query after it. */
static const char *arrow_in(Arena *arena, const char *text)
{
    for (const char *arrow = text; (arrow = strstr(arrow, "=>")); arrow += 2) {
        const char *next = arrow + 2 + strspn(arrow + 2, " \t\n");
        if (text_in_words(arena_strndup(arena, next, strspn(next, G_CSET_a_2_z G_CSET_A_2_Z)),
                          "select with values"))
            return arrow;
    }
    return NULL;
}

static void run_correct(Chat *chat, const char *rest)
{
    Arena *arena = chat->screen->arena;
    const char *arrow = arrow_in(arena, rest);
    const char *sql = arrow ? arrow + 2 + strspn(arrow + 2, " \t\n") : rest;
    const char *question = arrow ? g_strchomp(arena_strndup(arena, rest, (size_t)(arrow - rest)))
                                 : arena_strdup(arena, chat->question->str);
    if (!*question) {
        chat_refuse(chat, "there is no question to correct that stands alone",
                    "Give it in full: /correct QUESTION => SQL");
        return;
    }
    const Operation *operation = operation_named("correct");
    json_t *arguments = chat_arguments(chat, operation);
    set_text(arguments, "question", question);
    set_text(arguments, "sql", sql);
    Reply reply = session_call(&chat->session, chat->screen, operation, arguments);
    chat_show(chat, &reply);
    if (reply_exit_status(&reply) == EXIT_DONE) {
        g_string_assign(chat->question, question);
        g_string_assign(chat->sql, sql);
        json_array_clear(chat->choices);
    }
}

static void report(Chat *chat, const char *operation_name, const char *search)
{
    const Operation *operation = operation_named(operation_name);
    json_t *arguments = chat_arguments(chat, operation);
    set_text(arguments, "search", search);
    Reply reply = session_call(&chat->session, chat->screen, operation, arguments);
    chat_show(chat, &reply);
}

static void run_describe(Chat *chat, const char *search)
{
    report(chat, "describe", search);
}

static void run_metrics(Chat *chat, G_GNUC_UNUSED const char *rest)
{
    report(chat, "metrics list", NULL);
}

static void run_analyze(Chat *chat, const char *question)
{
    chat_ask(chat, "analyze", question);
}

static void run_new(Chat *chat, G_GNUC_UNUSED const char *rest)
{
    const char *old = arena_strdup(chat->screen->arena, chat->conversation->str);
    chat_begin_conversation(chat);
    chat_say(chat, STYLE_DIM,
             arena_printf(chat->screen->arena, "Left conversation %s, and began %s.", old,
                          chat->conversation->str));
}

static void run_quit(Chat *chat, G_GNUC_UNUSED const char *rest)
{
    chat->is_over = true;
}

static void run_help(Chat *chat, const char *rest);

static const ChatCommand COMMANDS[] = {
    {"/analyze", "QUESTION", "Answer with every fact and a chart", run_analyze, true, NULL},
    {"/sql", "[SQL]", "Show the last query, or run your own", run_sql, false, NULL},
    {"/chart", "[KIND] [FILE]", "Chart the last result, here or in a .png or .svg file", run_chart,
     false, NULL},
    {"/export", "FILE", "Write all of the last result to a .csv, .json or .md file", run_export,
     true, NULL},
    {"/correct", "[QUESTION =>] SQL", "Save the right query for a question (default: the last)",
     run_correct, true, NULL},
    {"/describe", "[SEARCH]", "Show tables and columns", run_describe, false, NULL},
    {"/metrics", "", "List the defined metrics", run_metrics, false, "metrics list"},
    {"/new", "", "Start a new conversation", run_new, false, NULL},
    {"/help", "", "Show this list", run_help, false, NULL},
    {"/quit", "", "Leave", run_quit, false, NULL},
    {0},
};

static bool is_offered(const ChatCommand *command)
{
    return !command->operation || operation_named(command->operation);
}

static void run_help(Chat *chat, G_GNUC_UNUSED const char *rest)
{
    Arena *arena = chat->screen->arena;
    GString *help = arena_string(arena);
    for (const ChatCommand *command = COMMANDS; command->name; command++)
        if (is_offered(command))
            g_string_append_printf(help, "%-26s %s\n",
                                   arena_printf(arena, "%s %s", command->name, command->usage),
                                   command->help);
    g_string_append(
        help, "Anything else is a question, which may follow on from the last.\nTab completes "
              "names; Ctrl-R searches history; Ctrl-C cancels; Ctrl-D leaves.");
    chat_say(chat, STYLE_PLAIN, help->str);
}

StringList chat_command_names(Arena *arena)
{
    StringList names = {0};
    for (const ChatCommand *command = COMMANDS; command->name; command++)
        if (is_offered(command))
            VEC_PUSH(arena, &names, command->name);
    return names;
}

void chat_run_command(Chat *chat, const char *line)
{
    Arena *arena = chat->screen->arena;
    const char *name = NULL;
    const char *rest = after_word(&name, arena, line);
    const ChatCommand *command = COMMANDS;
    name = text_equal_folded(name, "/exit") ? "/quit" : name;
    while (command->name && !(text_equal_folded(command->name, name) && is_offered(command)))
        command++;
    StringList names = chat_command_names(arena);
    if (!command->name)
        chat_refuse(
            chat, arena_printf(arena, "unknown command \"%s\"", text_excerpt(arena, name, 40)),
            arena_printf(arena, "%s See /help.", text_suggest(arena, name, &names, "commands")));
    else if (*rest ? !*command->usage : command->needs_more)
        chat_refuse(chat,
                    arena_printf(arena, "%s takes %s", command->name,
                                 text_or(command->usage, "nothing after it")),
                    "See /help.");
    else
        command->run(chat, rest);
}
