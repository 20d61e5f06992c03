#include "cli/choose.h"

#include <termios.h>
#include <unistd.h>

/* Ctrl-C arrives as a key like any other, so the terminal is always put back. */
static char read_key(const struct termios *usual)
{
    struct termios raw = *usual;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ISIG);
    raw.c_cc[VMIN] = 1;
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &raw);
    char key = 0;
    if (read(STDIN_FILENO, &key, 1) != 1)
        key = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, usual);
    return key;
}

const Choice *choose_reading(Screen *screen, const Answer *answer)
{
    struct termios usual;
    if (!answer || answer->status != STATUS_CLARIFY || screen->format != FORMAT_TABLE ||
        !screen->out.is_terminal || tcgetattr(STDIN_FILENO, &usual) != 0)
        return NULL;
    terminal_put(&screen->out, STYLE_DIM, "Press its number, or any other key to leave. ");
    terminal_flush(&screen->out);
    int number = g_ascii_digit_value(read_key(&usual));
    terminal_put(&screen->out, STYLE_PLAIN, "\n\n");
    bool is_offered = number >= 1 && (size_t)number <= answer->choices.count;
    return is_offered ? &answer->choices.items[number - 1] : NULL;
}
