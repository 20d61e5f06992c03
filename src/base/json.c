#include "base/json.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE_SIZE = 4096, LONGEST_ESCAPE = sizeof "\\u0000" - 1 };

static void release(void *value)
{
    json_decref(value);
}

json_t *json_adopt(Arena *arena, json_t *value)
{
    return arena_defer(arena, release, value);
}

json_t *json_parse(Arena *arena, const char *text)
{
    return json_adopt(arena, json_loads(text, 0, NULL));
}

const char *json_text(Arena *arena, const json_t *value)
{
    size_t flags = JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15);
    return arena_defer(arena, free, json_dumps(value, flags));
}

const char *json_get_text(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

int64_t json_get_integer(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

json_t *json_from_strings(const StringList *strings)
{
    json_t *array = json_array();
    VEC_EACH (text, *strings)
        json_array_append_new(array, json_string(text));
    return array;
}

StringList json_to_strings(Arena *arena, const json_t *array)
{
    StringList strings = {0};
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (text && *text)
            VEC_PUSH(arena, &strings, arena_strdup(arena, text));
    }
    return strings;
}

/* The writer fills the string's spare room itself: a call into GLib for each small piece would be
 * most of the cost of writing a row. Returns the string's end, with room there for `size` bytes. */
static inline char *make_room(GString *out, size_t size)
{
    size_t length = out->len;
    if (out->allocated_len - length <= size)
        g_string_truncate(g_string_set_size(out, length + size), length);
    return out->str + length;
}

static inline void end_at(GString *out, char *end)
{
    *end = '\0';
    out->len = (size_t)(end - out->str);
}

static inline void append_byte(GString *out, char byte)
{
    char *at = make_room(out, 1);
    *at = byte;
    end_at(out, at + 1);
}

static inline char *put_escaped(char *at, unsigned char c)
{
    if (c >= ' ' && c != '"' && c != '\\') {
        *at++ = (char)c;
        return at;
    }
    *at++ = '\\';
    if (c >= ' ' || c == '\n') {
        *at++ = (char)(c == '\n' ? 'n' : c);
        return at;
    }
    const char code[] = {'u', '0', '0', (char)('0' + (c >> 4)), "0123456789abcdef"[c & 15]};
    memcpy(at, code, sizeof code);
    return at + sizeof code;
}

/* How many of eight bytes, the first of them lowest, come before any that needs an escape. A
 * subtraction sets the top bit of a byte that was too small; it disturbs only those after it. */
static inline size_t count_plain(uint64_t bytes)
{
    const uint64_t each = 0x0101010101010101;
    uint64_t borrows =
        (bytes - each * ' ') | ((bytes ^ each * '"') - each) | ((bytes ^ each * '\\') - each);
    uint64_t marks = borrows & ~bytes & each * 0x80;
    return marks ? (size_t)__builtin_ctzll(marks) / 8 : sizeof bytes;
}

/* `at` has room for LONGEST_ESCAPE bytes for each one of `text`. */
static char *put_all_escaped(char *at, const char *text, size_t length)
{
    const char *end = text + length;
    for (uint64_t bytes = 0; (size_t)(end - text) >= sizeof bytes;) {
        memcpy(&bytes, text, sizeof bytes);
        memcpy(at, &bytes, sizeof bytes);
        size_t plain = count_plain(GUINT64_FROM_LE(bytes));
        at += plain;
        text += plain;
        if (plain < sizeof bytes)
            at = put_escaped(at, (unsigned char)*text++);
    }
    while (text < end)
        at = put_escaped(at, (unsigned char)*text++);
    return at;
}

static void append_quoted(GString *out, const char *text, size_t length)
{
    append_byte(out, '"');
    for (size_t done = 0; done < length; done += PIECE_SIZE) {
        size_t size = MIN(length - done, PIECE_SIZE);
        end_at(out, put_all_escaped(make_room(out, size * LONGEST_ESCAPE), text + done, size));
    }
    append_byte(out, '"');
}

static inline GString *begin_value(JsonWriter *writer, const char *key)
{
    if (writer->needs_comma)
        append_byte(writer->out, ',');
    if (key) {
        append_quoted(writer->out, key, strlen(key));
        append_byte(writer->out, ':');
    }
    writer->needs_comma = true;
    return writer->out;
}

void json_open(JsonWriter *writer, const char *key, char bracket)
{
    append_byte(begin_value(writer, key), bracket);
    writer->needs_comma = false;
}

void json_close(JsonWriter *writer, char bracket)
{
    append_byte(writer->out, bracket);
    writer->needs_comma = true;
}

void json_put_bytes(JsonWriter *writer, const char *key, const char *text, size_t length)
{
    append_quoted(begin_value(writer, key), text, length);
}

void json_put_text(JsonWriter *writer, const char *key, const char *text)
{
    if (text)
        json_put_bytes(writer, key, text, strlen(text));
    else
        json_put_literal(writer, key, "null");
}

void json_put_raw(JsonWriter *writer, const char *key, const char *literal, size_t length)
{
    char *at = make_room(begin_value(writer, key), length);
    memcpy(at, literal, length);
    end_at(writer->out, at + length);
}

void json_put_literal(JsonWriter *writer, const char *key, const char *literal)
{
    json_put_raw(writer, key, literal, strlen(literal));
}

void json_put_integer(JsonWriter *writer, const char *key, int64_t value)
{
    char digits[sizeof "-9223372036854775808"];
    json_put_raw(writer, key, digits, (size_t)snprintf(digits, sizeof digits, "%" PRId64, value));
}

void json_put_fixed(JsonWriter *writer, const char *key, double value, int places)
{
    g_string_append_printf(begin_value(writer, key), "%.*f", places, value);
}

void json_put_bool(JsonWriter *writer, const char *key, bool value)
{
    json_put_literal(writer, key, value ? "true" : "false");
}

void json_put_strings(JsonWriter *writer, const char *key, const StringList *strings)
{
    json_open(writer, key, '[');
    VEC_EACH (text, *strings)
        json_put_text(writer, NULL, text);
    json_close(writer, ']');
}
