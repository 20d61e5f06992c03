/* A line editor for a terminal. libedit lives in a module, so that other commands never load it.
 * Text is UTF-8, whatever the locale says. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stdatomic.h>

enum { EDITOR_HISTORY_LINES = 1000 };

typedef struct {
    const char *word; /* the end of the text, which any of the candidates would replace */
    StringList candidates;
} Completion;

typedef struct {
    const char *prompt;
    const atomic_bool *interrupted; /* abandons the line, when a signal has set it */
    /* `text` is what stands before the cursor. */
    Completion (*complete)(Arena *arena, const char *text, void *payload);
    void *payload;
} EditorSettings;

typedef struct Editor Editor;

/* What the editline module exports. It reads standard input, and draws on standard error. */
typedef struct {
    /* The arena closes the editor. */
    Editor *(*open)(Arena *arena, const EditorSettings *settings, Error *error);
    /* A line, in `arena`; "" for one that was abandoned; NULL at the end of the input. What was
     * pasted keeps its line breaks. */
    char *(*read)(Editor *editor, Arena *arena);
    void (*remember)(Editor *editor, const char *line);
} EditorBackend;
