/* Text for a terminal, or for a pipe that stands in for one. Whatever is written through here
 * cannot move the cursor, change colours or reorder the text around it. */
#pragma once

#include "base/arena.h"

#include <stdio.h>

typedef enum {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_BAD,
    STYLE_ACCENT
} Style;

typedef struct {
    FILE *file;
    GString *pending;
    bool is_terminal, has_colour;
    size_t width; /* in cells; SIZE_MAX when there is no edge */
} Terminal;

Terminal terminal_new(Arena *arena, FILE *file);

/* Line breaks are kept; other control characters are shown as symbols. */
void terminal_put(Terminal *terminal, Style style, const char *text);
void terminal_format(Terminal *terminal, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A paragraph, broken between words at the terminal's edge, with each line indented. */
void terminal_paragraph(Terminal *terminal, Style style, size_t indent, const char *text);

void terminal_repeat(Terminal *terminal, Style style, const char *text, size_t times);

/* Returns false if the file could not be written. */
bool terminal_flush(Terminal *terminal);

/* `length` bytes of text as one safe line. */
const char *terminal_line(Arena *arena, const char *text, size_t length);

/* How many cells a safe line takes up. */
size_t terminal_cells(const char *line);

/* The line, cut with an ellipsis if it takes more than `cells`. */
const char *terminal_fit(Arena *arena, const char *line, size_t cells);
