#include "cli/chat_internal.h"

#include "base/text.h"
#include "cli/signals.h"

#include <unistd.h>

enum { ID_LENGTH = 8 };

json_t *chat_arguments(const Chat *chat, const Operation *operation)
{
    json_t *arguments = json_adopt(chat->screen->arena, json_object());
    for (const Parameter *parameter = operation->parameters; parameter->name; parameter++)
        if (json_object_get(chat->options, parameter->name))
            json_object_set(arguments, parameter->name,
                            json_object_get(chat->options, parameter->name));
    return arguments;
}

void chat_show(Chat *chat, const Reply *reply)
{
    render_reply(chat->screen, reply);
    bool awaits_choice = reply->answer && reply->answer->status == STATUS_CLARIFY;
    if (!chat->editor && chat->status == EXIT_DONE && !awaits_choice)
        chat->status = reply_exit_status(reply);
}

void chat_say(Chat *chat, Style style, const char *text)
{
    Screen *screen = chat->screen;
    if (screen->format == FORMAT_JSON)
        render_reply(screen, &(Reply){.report = json_adopt(screen->arena,
                                                           json_pack("{ss}", "message", text))});
    else
        terminal_format(screen->format == FORMAT_TABLE ? &screen->out : &screen->err, style, "%s\n",
                        text);
}

void chat_refuse(Chat *chat, const char *message, const char *hint)
{
    Reply reply = {0};
    error_set(&reply.error, ERROR_USAGE, "%s", message);
    error_hint(&reply.error, "%s", hint);
    chat_show(chat, &reply);
}

void chat_begin_conversation(Chat *chat)
{
    g_autofree char *random = g_uuid_string_random();
    g_string_printf(chat->conversation, "%.*s", ID_LENGTH, random);
    g_string_truncate(chat->question, 0);
    g_string_truncate(chat->sql, 0);
    json_array_clear(chat->choices);
    chat->has_context = false;
}

/* With no restatement from the model, a follow-up is only put after the question before it. */
static bool is_restated(Arena *arena, const Answer *answer)
{
    return !g_str_has_suffix(answer->question, arena_printf(arena, "; %s", answer->asked));
}

/* The turn's question in a form that needs no earlier one, or "". `typed` is NULL for a choice. */
static const char *standalone_question(const Chat *chat, const Answer *answer, const char *typed)
{
    if (answer->asked)
        return is_restated(chat->screen->arena, answer) ? answer->question : "";
    if (!typed)
        return chat->question->len ? text_or(answer->question, "") : "";
    /* A follow-up that failed before it was rewritten is still just "and last year?". */
    return answer->status == STATUS_ANSWERED || !chat->has_context ? typed : "";
}

static void remember_answer(Chat *chat, const Answer *answer)
{
    bool is_answered = answer->status == STATUS_ANSWERED;
    g_string_assign(chat->sql, is_answered ? answer->statement.sql : "");
    chat->has_context |= is_answered;
    if (answer->status == STATUS_CLARIFY)
        VEC_EACH (choice, answer->choices)
            json_array_append_new(chat->choices, json_string(choice.id));
}

static void take_turn(Chat *chat, const char *operation_name, const char *key, const char *text)
{
    const Operation *operation = operation_named(operation_name);
    json_t *arguments = chat_arguments(chat, operation);
    json_object_set_new(arguments, key, json_string(text));
    json_object_set_new(arguments, "conversation", json_string(chat->conversation->str));
    Reply reply = session_call(&chat->session, chat->screen, operation, arguments);
    chat_show(chat, &reply);
    bool is_choice = text_equal(key, "choose");
    bool is_cancelled = reply.answer->error.code == ERROR_CANCELLED;
    if (is_choice && is_cancelled)
        return;
    g_string_assign(chat->question,
                    standalone_question(chat, reply.answer, is_choice ? NULL : text));
    json_array_clear(chat->choices);
    if (is_cancelled)
        return;
    remember_answer(chat, reply.answer);
    if (chat->editor && chat->format != FORMAT_JSON && json_array_size(chat->choices))
        chat_say(chat, STYLE_DIM, "Type its number, or ask in other words.");
}

void chat_ask(Chat *chat, const char *operation, const char *question)
{
    take_turn(chat, operation, "question", question);
}

static void take_line(Chat *chat, const char *line)
{
    enum { GREATEST_CHOICE = 99 }; /* a greater number, such as a year, is a follow-up */
    size_t offered = json_array_size(chat->choices);
    guint64 number = 0;
    if (!g_utf8_validate(line, -1, NULL))
        chat_refuse(chat, "the line is not UTF-8 text", "Save the input as UTF-8.");
    else if (*line == '/')
        chat_run_command(chat, line);
    else if (text_in_words(line, "exit quit"))
        chat->is_over = true;
    else if (!offered || !g_ascii_string_to_unsigned(line, 10, 0, GREATEST_CHOICE, &number, NULL))
        chat_ask(chat, "ask", line);
    else if (number >= 1 && number <= offered)
        take_turn(chat, "ask", "choose",
                  json_string_value(json_array_get(chat->choices, number - 1)));
    else
        chat_refuse(chat, "no reading has that number",
                    arena_printf(chat->screen->arena, "Type one from 1 to %zu.", offered));
}

/* Opens the database, so that a fault in the settings shows before anything is typed. */
static bool start(Chat *chat)
{
    const Operation *describe = operation_named("describe");
    Reply reply =
        session_call(&chat->session, chat->screen, describe, chat_arguments(chat, describe));
    if (reply.error.code == ERROR_NONE && isatty(STDIN_FILENO) && isatty(STDERR_FILENO) &&
        !chat_open_editor(chat, &reply.error))
        reply.report = NULL;
    if (reply.error.code != ERROR_NONE) {
        chat_show(chat, &reply);
        return false;
    }
    if (chat->editor) {
        chat_learn_names(chat, reply.report);
        terminal_format(&chat->screen->err, STYLE_DIM,
                        "%s. %s %s.\nAsk a question. /help lists commands; Ctrl-D leaves.\n",
                        json_get_text(reply.report, "summary"),
                        chat->has_context ? "Continuing conversation" : "Conversation",
                        chat->conversation->str);
        signals_catch(true);
    }
    return true;
}

static bool read_and_answer(Chat *chat)
{
    const char *line = chat_read_line(chat, chat->screen->arena);
    /* The window may have changed size during the wait. */
    *chat->screen = screen_new(chat->screen->arena, chat->format);
    chat->screen->is_chat = true;
    if (!text_is_empty(line))
        take_line(chat, line);
    if (chat->editor && !text_is_empty(line) && !chat->is_over)
        terminal_put(&chat->screen->err, STYLE_PLAIN, "\n");
    if (!chat->editor && atomic_load(chat->session.cancelled)) {
        chat->status = EXIT_FAILED;
        return false;
    }
    return line && !chat->is_over && (!chat->editor || signals_resume());
}

static bool say_how_to_resume(Chat *chat)
{
    const char *id = chat->conversation->str;
    if (chat->has_context)
        terminal_format(&chat->screen->err, STYLE_DIM,
                        "To resume, run this command with: --conversation %s\n",
                        id[strspn(id, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_")]
                            ? (char *)arena_adopt(chat->screen->arena, g_shell_quote(id))
                            : id);
    return true;
}

/* Runs `step` with a screen and memory of its own. Returns whether the chat may go on. */
static bool on_fresh_screen(Chat *chat, bool (*step)(Chat *chat))
{
    g_autoptr(Arena) arena = arena_new();
    Screen screen = screen_new(arena, chat->format);
    screen.is_chat = true;
    chat->screen = &screen;
    bool goes_on = step(chat);
    chat->screen = NULL;
    return screen_flush(&screen, &chat->status) && goes_on;
}

ExitStatus chat_run(const Session *session, const Command *command)
{
    g_autoptr(Arena) arena = arena_new();
    const char *resumed = json_get_text(command->arguments, "conversation");
    Chat chat = {.arena = arena,
                 .session = *session,
                 .options = command->arguments,
                 .format = command->format,
                 .conversation = arena_string(arena),
                 .question = arena_string(arena),
                 .sql = arena_string(arena),
                 .choices = json_adopt(arena, json_array())};
    chat_begin_conversation(&chat);
    if (resumed) {
        g_string_assign(chat.conversation, resumed);
        chat.has_context = true;
    }
    if (!on_fresh_screen(&chat, start))
        return chat.status;
    while (on_fresh_screen(&chat, read_and_answer))
        continue;
    ExitStatus status = chat.status;
    on_fresh_screen(&chat, say_how_to_resume);
    bool is_undecided = !chat.editor && json_array_size(chat.choices);
    return status == EXIT_DONE && is_undecided ? EXIT_REFUSED : status;
}
