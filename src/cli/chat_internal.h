/* The parts of a chat.
 *
 *   chat.c           the loop, and questions
 *   chat_commands.c  what starts with a slash
 *   chat_input.c     lines from an editor or a pipe, and their history
 *   chat_names.c     completion */
#pragma once

#include "cli/chat.h"
#include "cli/editor.h"

typedef struct {
    Arena *arena; /* of the whole chat; nothing is added to it turn by turn */
    Session session;
    const json_t *options; /* from the command line */
    Format format;
    Screen *screen; /* of this turn, with the turn's arena */

    const EditorBackend *backend;
    Editor *editor; /* NULL for piped input */
    const char *history_path;
    StringList names, qualified_names; /* to complete */

    GString *conversation;
    GString *question; /* the last, if it is known in a form that stands alone; or empty */
    GString *sql;      /* of the last result; or empty */
    json_t *choices;   /* the ids of the readings on offer */
    bool has_context;  /* a question may lean on earlier ones */
    bool is_over;
    ExitStatus status;
} Chat;

/* The options that `operation` takes too, in the turn's arena. */
json_t *chat_arguments(const Chat *chat, const Operation *operation);

/* Renders a reply, and counts it toward the exit status. */
void chat_show(Chat *chat, const Reply *reply);

/* A word from the chat itself, kept apart from rows that a program may be reading. In JSON it is a
 * reply of its own. */
void chat_say(Chat *chat, Style style, const char *text);
void chat_refuse(Chat *chat, const char *message, const char *hint);

/* `operation` is "ask" or "analyze". */
void chat_ask(Chat *chat, const char *operation, const char *question);
void chat_begin_conversation(Chat *chat);

void chat_run_command(Chat *chat, const char *line);
StringList chat_command_names(Arena *arena);

bool chat_open_editor(Chat *chat, Error *error);

/* The next line without the space around it, in `arena`; NULL at the end. It may not be UTF-8. */
const char *chat_read_line(Chat *chat, Arena *arena);

/* `schema` is the report of "describe". */
void chat_learn_names(Chat *chat, const json_t *schema);
Completion chat_complete(Arena *arena, const char *text, void *chat);
