/* JSON. jansson reads it and builds small documents; the writer here streams large ones, and
 * writes numbers digit for digit as they are given. */
#pragma once

#include "base/arena.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Hands a reference over to the arena. Accepts NULL. Returns `value`. */
json_t *json_adopt(Arena *arena, json_t *value);

/* The value that `text` holds, or NULL when it is not JSON. The arena owns it. */
json_t *json_parse(Arena *arena, const char *text);

/* The compact text of `value`. */
const char *json_text(Arena *arena, const json_t *value);

/* The string or integer under `key`: NULL or 0 when it is absent, or `object` is no object. */
const char *json_get_text(const json_t *object, const char *key);
int64_t json_get_integer(const json_t *object, const char *key);

json_t *json_from_strings(const StringList *strings);
StringList json_to_strings(Arena *arena, const json_t *array);

/* Appends compact JSON to `out`. Each call takes the member's key, or NULL inside an array. */
typedef struct {
    GString *out;
    bool needs_comma;
} JsonWriter;

void json_open(JsonWriter *writer, const char *key, char bracket);
void json_close(JsonWriter *writer, char bracket);
/* NULL is written as null. */
void json_put_text(JsonWriter *writer, const char *key, const char *text);
void json_put_bytes(JsonWriter *writer, const char *key, const char *text, size_t length);
/* `literal` must already be JSON. */
void json_put_literal(JsonWriter *writer, const char *key, const char *literal);
void json_put_raw(JsonWriter *writer, const char *key, const char *literal, size_t length);
void json_put_integer(JsonWriter *writer, const char *key, int64_t value);
void json_put_fixed(JsonWriter *writer, const char *key, double value, int places);
void json_put_bool(JsonWriter *writer, const char *key, bool value);
void json_put_strings(JsonWriter *writer, const char *key, const StringList *strings);
