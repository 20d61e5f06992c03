#include "cli/secret.h"

#include "base/file.h"
#include "base/task.h"
#include "base/text.h"
#include "cli/signals.h"

#include <sys/select.h>
#include <termios.h>
#include <unistd.h>

enum { LONGEST_LINE = 4096 };

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

/* Stops a little past the longest line, since the input may have no end. */
static GString *read_line(Arena *arena)
{
    GString *line = arena_string(arena);
    for (int byte; line->len <= LONGEST_LINE && (byte = getchar()) != EOF && byte != '\n';)
        g_string_append_c(line, (char)byte);
    if (g_str_has_prefix(line->str, BYTE_ORDER_MARK))
        g_string_erase(line, 0, (gssize)strlen(BYTE_ORDER_MARK));
    if (line->len && line->str[line->len - 1] == '\r')
        g_string_truncate(line, line->len - 1);
    return line;
}

static const char *read_secret(Arena *arena, const char *noun, Error *error)
{
    const GString *line = read_line(arena);
    if (line->len == 0)
        error_set(error, ERROR_USAGE, "no %s is given", noun);
    else if (line->len >= LONGEST_LINE - strlen(BYTE_ORDER_MARK))
        error_set(error, ERROR_USAGE, "the %s is too long", noun);
    else if (!g_utf8_validate_len(line->str, line->len, NULL))
        error_set(error, ERROR_USAGE, "the %s is not UTF-8 text", noun);
    else
        return line->str;
    error_hint(error, "Type it when asked, or pipe it in as one line.");
    return NULL;
}

/* A read would miss a signal that came just before it. */
static bool await_line(const Task *task, Error *error)
{
    for (int ready = 0; task_check(task, "the command", error);) {
        if (ready)
            return true;
        fd_set input;
        FD_ZERO(&input);
        FD_SET(STDIN_FILENO, &input);
        ready = select(STDIN_FILENO + 1, &input, NULL, NULL,
                       &(struct timeval){.tv_usec = TASK_POLL_MS * G_TIME_SPAN_MILLISECOND});
    }
    return false;
}

static const char *prompt(const Task *task, const char *noun, const char *suffix, Error *error)
{
    fprintf(stderr, "%c%s%s: ", g_ascii_toupper(noun[0]), noun + 1, suffix);
    const char *typed = await_line(task, error) ? read_secret(task->arena, noun, error) : NULL;
    fputc('\n', stderr);
    return typed;
}

static const char *prompt_twice(const Task *task, const char *noun, Error *error)
{
    const char *first = prompt(task, noun, "", error);
    const char *second = first ? prompt(task, noun, " again", error) : NULL;
    if (!second || text_equal(first, second))
        return second;
    error_set(error, ERROR_USAGE, "the %s was not the same both times", noun);
    error_hint(error, "Nothing was changed. Run the command again.");
    return NULL;
}

/* Ctrl-C is caught, and the other keys that send signals are turned off, so that the terminal
 * always gets its echo back. */
const char *secret_read(Arena *arena, const char *noun, Error *error)
{
    struct termios usual;
    if (tcgetattr(STDIN_FILENO, &usual) != 0)
        return read_secret(arena, noun, error);
    const Task task = {.arena = arena, .cancelled = signals_catch(false)};
    struct termios quiet = usual;
    quiet.c_lflag &= ~(tcflag_t)(ECHO | ECHONL);
    quiet.c_cc[VSUSP] = quiet.c_cc[VQUIT] = _POSIX_VDISABLE;
    if (tcsetattr(STDIN_FILENO, TCSAFLUSH, &quiet) != 0) {
        file_fail(error, "turn off the echo of", "standard input");
        return NULL;
    }
    const char *secret = prompt_twice(&task, noun, error);
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &usual);
    return secret;
}
