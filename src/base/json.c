#include "base/json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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

static void append_escape(GString *out, unsigned char c)
{
    if (c == '"' || c == '\\')
        g_string_append_c(g_string_append_c(out, '\\'), (char)c);
    else if (c == '\n')
        g_string_append(out, "\\n");
    else
        g_string_append_printf(out, "\\u%04x", c);
}

static void append_quoted(GString *out, const char *text, size_t length)
{
    g_string_append_c(out, '"');
    size_t start = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned char c = (unsigned char)text[i];
        if (c >= ' ' && c != '"' && c != '\\')
            continue;
        g_string_append_len(out, text + start, (gssize)(i - start));
        append_escape(out, c);
        start = i + 1;
    }
    g_string_append_len(out, text + start, (gssize)(length - start));
    g_string_append_c(out, '"');
}

static GString *begin_value(JsonWriter *writer, const char *key)
{
    if (writer->needs_comma)
        g_string_append_c(writer->out, ',');
    if (key) {
        append_quoted(writer->out, key, strlen(key));
        g_string_append_c(writer->out, ':');
    }
    writer->needs_comma = true;
    return writer->out;
}

void json_open(JsonWriter *writer, const char *key, char bracket)
{
    begin_value(writer, key);
    g_string_append_c(writer->out, bracket);
    writer->needs_comma = false;
}

void json_close(JsonWriter *writer, char bracket)
{
    g_string_append_c(writer->out, bracket);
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

void json_put_literal(JsonWriter *writer, const char *key, const char *literal)
{
    g_string_append(begin_value(writer, key), literal);
}

void json_put_integer(JsonWriter *writer, const char *key, int64_t value)
{
    g_string_append_printf(begin_value(writer, key), "%" PRId64, value);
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
