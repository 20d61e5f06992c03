#include "cli/chat_internal.h"

#include "base/file.h"
#include "base/module.h"
#include "base/text.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_HISTORY = 64 << 20, LONGEST_REMEMBERED = 16 << 10 };
static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

/* The file is cut back only once it is twice as long as needed, since another chat may be adding
 * to it. */
static void load_history(Chat *chat)
{
    g_autoptr(Arena) arena = arena_new();
    Error ignored;
    GString *text = file_read(arena, chat->history_path, LARGEST_HISTORY, &ignored);
    StringList lines = {0};
    char *rest = NULL;
    for (char *line = text ? strtok_r(text->str, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest))
        if (g_utf8_validate(line, -1, NULL))
            VEC_PUSH(arena, &lines, line);
    size_t stale = lines.count - MIN(lines.count, EDITOR_HISTORY_LINES);
    for (size_t i = stale; i < lines.count; i++)
        chat->backend->remember(chat->editor,
                                g_strdelimit(arena_strdup(arena, lines.items[i]), "\r", '\n'));
    if (stale < EDITOR_HISTORY_LINES)
        return;
    StringList kept = {.items = lines.items + stale, .count = lines.count - stale};
    file_replace(chat->history_path, arena_printf(arena, "%s\n", text_join(arena, &kept, "\n")),
                 FILE_PRIVATE, &ignored);
}

/* Each line is added in one write as it is entered, so that chats side by side, or one that is
 * killed, lose nothing. The line breaks of a paste are kept as carriage returns. */
static bool append_to_history(const char *path, const char *line, Error *error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *entry = g_strconcat(line, "\n", NULL);
    g_strdelimit(entry, "\n", '\r')[strlen(line)] = '\n';
    if (!file_make_folder(folder, error))
        return false;
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, FILE_PRIVATE);
    bool written = (file >= 0 && fchmod(file, FILE_PRIVATE) == 0 &&
                    write(file, entry, strlen(entry)) == (ssize_t)strlen(entry)) ||
                   file_fail(error, "write", path);
    if (file >= 0)
        close(file);
    return written;
}

static void remember(Chat *chat, Arena *arena, const char *line)
{
    Error error;
    chat->backend->remember(chat->editor, line);
    if (!chat->history_path || strlen(line) > LONGEST_REMEMBERED ||
        append_to_history(chat->history_path, line, &error))
        return;
    Terminal terminal = terminal_new(arena, stderr);
    terminal_format(&terminal, STYLE_WARNING, "History will not be kept: %s.\n", error.message);
    terminal_flush(&terminal);
    chat->history_path = NULL;
}

bool chat_open_editor(Chat *chat, Error *error)
{
    const Project *project = runtime_project(chat->session.runtime, error);
    EditorSettings settings = {"querent> ", chat->session.cancelled, chat_complete, chat};
    if (!project || !(chat->backend = module_load("editline", error)) ||
        !(chat->editor = chat->backend->open(chat->arena, &settings, error)))
        return false;
    chat->history_path = file_join(chat->arena, project_state_folder(project), "chat_history");
    load_history(chat);
    return true;
}

static char *read_piped(Arena *arena)
{
    char *buffer = NULL;
    size_t size = 0;
    ssize_t length = getline(&buffer, &size, stdin);
    arena_defer(arena, free, buffer);
    if (length < 0)
        return NULL;
    /* A NUL would silently end the line there; as a byte that UTF-8 lacks, it has it refused. */
    if (strlen(buffer) < (size_t)length)
        buffer[strlen(buffer)] = '\xFF';
    return buffer + (g_str_has_prefix(buffer, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
}

const char *chat_read_line(Chat *chat, Arena *arena)
{
    char *line = chat->editor ? chat->backend->read(chat->editor, arena) : read_piped(arena);
    if (line && *g_strstrip(line) && chat->editor)
        remember(chat, arena, line);
    return line;
}
