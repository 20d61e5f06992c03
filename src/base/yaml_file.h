/* YAML files as trees that remember where each value was written.
 *
 * Loading resolves aliases and merge keys, and refuses duplicate keys, alias cycles, a second
 * document, and more than 16 MB after aliases. Every error is a configuration error that starts
 * with "file:line:". */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef enum { YAML_NULL, YAML_TEXT, YAML_LIST, YAML_MAP } YamlKind;

typedef struct YamlNode YamlNode;

typedef struct {
    const YamlNode *key; /* always text */
    const YamlNode *value;
} YamlPair;

struct YamlNode {
    YamlKind kind;
    const char *file;
    unsigned line, column; /* from 1 */
    bool inline_style;     /* a list or map in brackets */
    const char *text;
    VEC(const YamlNode *) items;
    VEC(YamlPair) pairs;
};

/* The root of the file, in `arena`. An empty file is a null node. */
const YamlNode *yaml_file_load(Arena *arena, const char *path, Error *error);

/* The pair under `key`, or NULL. `map` may be NULL or any kind of node. */
const YamlPair *yaml_find(const YamlNode *map, const char *key);

/* The value under `key`, or NULL when it is absent or null. */
const YamlNode *yaml_get(const YamlNode *map, const char *key);

/* Reports a fault at `node`. Returns false. */
bool yaml_fail(const YamlNode *node, Error *error, const char *format, ...) G_GNUC_PRINTF(3, 4);
