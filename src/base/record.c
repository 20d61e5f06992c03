#include "base/record.h"

#include "base/text.h"

#include <math.h>

typedef VEC(void *) RecordList;

static bool read_text(const char **out, const char *key, const YamlNode *node,
                      const RecordReader *reader, Error *error)
{
    if (node->kind != YAML_TEXT)
        return yaml_fail(node, error, "\"%s\" takes a single value", key);
    *out = reader->expand ? reader->expand(node, reader->payload, error) : node->text;
    return *out != NULL;
}

static bool read_texts(StringList *out, const char *key, const YamlNode *node,
                       const RecordReader *reader, Error *error)
{
    const char *text = NULL;
    if (node->kind != YAML_LIST) {
        if (!read_text(&text, key, node, reader, error))
            return false;
        VEC_PUSH(reader->arena, out, text);
    }
    VEC_EACH (item, node->items)
        if (item->kind != YAML_NULL && !read_texts(out, key, item, reader, error))
            return false;
    return true;
}

static bool read_bool(bool *out, const char *key, const YamlNode *node, const RecordReader *reader,
                      Error *error)
{
    const char *text = "?";
    if (node->kind != YAML_NULL && !read_text(&text, key, node, reader, error))
        return false;
    *out = text_in_words(text, "true yes on");
    return *out || text_in_words(text, "false no off") ||
           yaml_fail(node, error, "\"%s\" must be true or false", key);
}

static bool read_number(double *out, const char *key, const YamlNode *node,
                        const RecordReader *reader, Error *error)
{
    const char *text = "";
    if (!read_text(&text, key, node, reader, error))
        return false;
    char *end = NULL;
    *out = g_ascii_strtod(text, &end);
    return (end != text && !*end && isfinite(*out) && *out >= 0) ||
           yaml_fail(node, error, "\"%s\" must be a number, zero or more", key);
}

static bool read_records(void *out, const RecordKey *key, const YamlNode *node,
                         const RecordReader *reader, Error *error)
{
    if (node->kind != YAML_LIST) {
        yaml_fail(node, error, "\"%s\" takes a list", key->name);
        return error_hint(error, "Start each entry with \"- \".");
    }
    RecordList records;
    memcpy(&records, out, sizeof records);
    VEC_EACH (item, node->items) {
        void *record = arena_alloc(reader->arena, key->shape->size);
        if (!record_read(record, key->shape, item, reader, error))
            return false;
        VEC_PUSH(reader->arena, &records, record);
    }
    memcpy(out, &records, sizeof records);
    return true;
}

static bool read_value(void *out, const RecordKey *key, const YamlNode *node,
                       const RecordReader *reader, Error *error)
{
    switch (key->type) {
    case RECORD_TEXT: return read_text(out, key->name, node, reader, error);
    case RECORD_TEXTS: return read_texts(out, key->name, node, reader, error);
    case RECORD_BOOL: return read_bool(out, key->name, node, reader, error);
    case RECORD_NUMBER: return read_number(out, key->name, node, reader, error);
    case RECORD_RECORDS: return read_records(out, key, node, reader, error);
    case RECORD_NODE: *(const YamlNode **)out = node; break;
    }
    return true;
}

static bool check_known(const RecordShape *shape, const YamlNode *name, Error *error)
{
    for (const RecordKey *key = shape->keys; key->name; key++)
        if (text_equal(key->name, name->text))
            return true;
    g_autoptr(Arena) arena = arena_new();
    StringList known = {0};
    for (const RecordKey *key = shape->keys; key->name; key++)
        VEC_PUSH(arena, &known, key->name);
    yaml_fail(name, error, "unknown key \"%s\" in %s", name->text, shape->noun);
    return error_hint(error, "%s", text_suggest(arena, name->text, &known, "known keys"));
}

bool record_check_keys(const RecordShape *shape, const YamlNode *map, Error *error)
{
    if (map->kind != YAML_MAP && map->kind != YAML_NULL) {
        yaml_fail(map, error, "%s must be a map", shape->noun);
        return error_hint(error, "Write it as \"key: value\" lines, such as \"%s: …\".",
                          shape->keys[0].name);
    }
    VEC_EACH (pair, map->pairs)
        if (!check_known(shape, pair.key, error))
            return false;
    return true;
}

bool record_read(void *record, const RecordShape *shape, const YamlNode *map,
                 const RecordReader *reader, Error *error)
{
    if (!record_check_keys(shape, map, error))
        return false;
    *(const YamlNode **)record = map;
    for (const RecordKey *key = shape->keys; key->name; key++) {
        /* A switch that is left blank is more likely unfinished than off. */
        const YamlPair *blank_or_set = key->type == RECORD_BOOL ? yaml_find(map, key->name) : NULL;
        const YamlNode *value = blank_or_set ? blank_or_set->value : yaml_get(map, key->name);
        if (!value && key->required)
            return yaml_fail(map, error, "%s needs \"%s\"", shape->noun, key->name);
        if (value && !read_value((char *)record + key->offset, key, value, reader, error))
            return false;
    }
    return true;
}
