#include "base/embedded.h"

#include "base/text.h"

#include <stdarg.h>

const char *embedded_text(const char *path)
{
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path; file++)
        if (text_equal(file->path, path))
            return file->text;
    g_error("no embedded file \"%s\"", path);
}

static const char *value_of(const StringList *pairs, const char *name, size_t length)
{
    for (size_t i = 0; i + 1 < pairs->count; i += 2)
        if (strncmp(pairs->items[i], name, length) == 0 && !pairs->items[i][length])
            return pairs->items[i + 1];
    g_error("no value for {{%.*s}}", (int)length, name);
}

const char *embedded_fill(Arena *arena, const char *path, ...)
{
    StringList pairs = {0};
    va_list arguments;
    va_start(arguments, path);
    for (const char *text; (text = va_arg(arguments, const char *));)
        VEC_PUSH(arena, &pairs, text);
    va_end(arguments);

    GString *filled = arena_string(arena);
    const char *rest = embedded_text(path);
    for (const char *open; (open = strstr(rest, "{{"));) {
        const char *name = open + 2;
        size_t length = strcspn(name, "}");
        g_string_append_len(filled, rest, open - rest);
        g_string_append(filled, value_of(&pairs, name, length));
        rest = name + length + 2;
    }
    return g_strchomp(g_string_append(filled, rest)->str);
}
