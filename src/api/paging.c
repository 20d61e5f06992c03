#include "api/paging.h"

#include <sodium.h>

enum { USUAL_LIMIT = 50, LARGEST_LIMIT = 1000 };

#define CURSOR_FORM sodium_base64_VARIANT_URLSAFE_NO_PADDING

size_t page_limit(const Call *call)
{
    int64_t limit = json_get_integer(call->arguments, "limit");
    return limit ? (size_t)MIN(limit, LARGEST_LIMIT) : USUAL_LIMIT;
}

static bool fail_cursor(Error *error)
{
    error_set(error, ERROR_USAGE, "the cursor is not one that this list gave");
    return error_hint(error, "Copy the last page's next_cursor, or leave it out to start again.");
}

bool page_start(StringList *out, const Call *call, size_t count, Error *error)
{
    Arena *arena = call->task.arena;
    const char *cursor = json_get_text(call->arguments, "cursor");
    *out = (StringList){0};
    if (text_is_empty(cursor))
        return true;
    size_t length = strlen(cursor);
    char *text = arena_alloc(arena, length + 1);
    if (sodium_base642bin((unsigned char *)text, length, cursor, length, NULL, &length, NULL,
                          CURSOR_FORM) != 0 ||
        !g_utf8_validate(text, (gssize)length, NULL))
        return fail_cursor(error);
    g_auto(GStrv) parts = g_strsplit(text, " ", (int)count);
    for (char **part = parts; *part; part++)
        VEC_PUSH(arena, out, arena_strdup(arena, *part));
    return out->count == count || fail_cursor(error);
}

bool page_start_numbers(int64_t *out, const Call *call, size_t count, Error *error)
{
    StringList parts;
    if (!page_start(&parts, call, count, error))
        return false;
    for (size_t i = 0; i < parts.count; i++) {
        gint64 number = 0;
        if (!g_ascii_string_to_signed(parts.items[i], 10, 0, G_MAXINT64, &number, NULL))
            return fail_cursor(error);
        out[i] = number;
    }
    return true;
}

static const char *cursor_of(Arena *arena, const StringList *parts)
{
    const char *text = text_join(arena, parts, " ");
    size_t size = sodium_base64_encoded_len(strlen(text), CURSOR_FORM);
    return sodium_bin2base64(arena_alloc(arena, size), size, (const unsigned char *)text,
                             strlen(text), CURSOR_FORM);
}

json_t *page_report(Arena *arena, json_t *items, const StringList *end)
{
    return json_adopt(arena, json_pack("{s:o, s:s?}", "items", items, "next_cursor",
                                       end ? cursor_of(arena, end) : NULL));
}
