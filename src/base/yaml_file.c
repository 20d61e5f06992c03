#include "base/yaml_file.h"

#include "base/file.h"
#include "base/text.h"

#include <stdarg.h>
#include <yaml.h>

enum { LARGEST_FILE = 16 << 20, DEEPEST_NESTING = 64 };

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

typedef struct {
    const YamlNode *node;
    size_t size;
} Anchor;

typedef struct {
    Arena *arena;
    const char *path;
    yaml_parser_t *parser;
    GHashTable *anchors; /* finished nodes only, so that an alias cannot name its own ancestor */
    size_t size;         /* of the document with its aliases written out */
    unsigned depth;
    Error *error;
} Loader;

bool yaml_fail(const YamlNode *node, Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return error_set(error, ERROR_CONFIG, "%s:%u: %s", node->file, node->line, message);
}

const YamlPair *yaml_find(const YamlNode *map, const char *key)
{
    for (size_t i = 0; map && i < map->pairs.count; i++)
        if (text_equal(map->pairs.items[i].key->text, key))
            return &map->pairs.items[i];
    return NULL;
}

const YamlNode *yaml_get(const YamlNode *map, const char *key)
{
    const YamlPair *pair = yaml_find(map, key);
    return pair && pair->value->kind != YAML_NULL ? pair->value : NULL;
}

static YamlNode *new_node(Loader *loader, yaml_mark_t mark)
{
    YamlNode *node = ARENA_NEW(loader->arena, YamlNode);
    node->file = loader->path;
    node->line = (unsigned)mark.line + 1;
    node->column = (unsigned)mark.column + 1;
    return node;
}

static bool next_event(Loader *loader, yaml_event_t *event)
{
    if (yaml_parser_parse(loader->parser, event))
        return true;
    yaml_fail(new_node(loader, loader->parser->problem_mark), loader->error, "not valid YAML: %s",
              loader->parser->problem);
    return error_hint(loader->error, loader->parser->error == YAML_READER_ERROR
                                         ? "Save the file as UTF-8."
                                         : "Check the indentation (spaces, not tabs) and quotes.");
}

static const YamlNode *read_node(Loader *loader, const yaml_event_t *event);

/* Reads the next member of a list or map into `node`, which is NULL at the container's end. */
static bool read_member(Loader *loader, const YamlNode **node)
{
    g_auto(yaml_event_t) event = {0};
    *node = NULL;
    if (!next_event(loader, &event))
        return false;
    if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT)
        return true;
    *node = read_node(loader, &event);
    return *node != NULL;
}

static bool read_list(Loader *loader, YamlNode *list)
{
    for (const YamlNode *item; read_member(loader, &item);) {
        if (!item)
            return true;
        VEC_PUSH(loader->arena, &list->items, item);
    }
    return false;
}

/* Adds the pairs of `source`, a map or a list of maps, whose keys are not in `seen`. */
static bool merge(Loader *loader, YamlNode *map, const YamlNode *source, GHashTable *seen)
{
    if (source->kind != YAML_MAP && source->kind != YAML_LIST)
        return yaml_fail(source, loader->error, "\"<<\" merges maps only");
    VEC_EACH (item, source->items)
        if (!merge(loader, map, item, seen))
            return false;
    VEC_EACH (pair, source->pairs)
        if (g_hash_table_add(seen, (char *)pair.key->text))
            VEC_PUSH(loader->arena, &map->pairs, pair);
    return true;
}

static bool read_map(Loader *loader, YamlNode *map)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const YamlNode *merged = NULL;
    for (YamlPair pair; read_member(loader, &pair.key);) {
        if (!pair.key)
            return !merged || merge(loader, map, merged, seen);
        if (pair.key->kind != YAML_TEXT)
            return yaml_fail(pair.key, loader->error, "a key must be text");
        if (!g_hash_table_add(seen, (char *)pair.key->text)) {
            yaml_fail(pair.key, loader->error, "key \"%s\" is given twice", pair.key->text);
            return error_hint(loader->error, "Keep one, or join their contents.");
        }
        if (!read_member(loader, &pair.value))
            return false;
        if (text_equal(pair.key->text, "<<"))
            merged = pair.value;
        else
            VEC_PUSH(loader->arena, &map->pairs, pair);
    }
    return false;
}

static void read_scalar(Loader *loader, YamlNode *node, const yaml_event_t *event)
{
    const char *text = (const char *)event->data.scalar.value;
    bool is_null = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                   (!*text || text_in_words(text, "~ null"));
    node->kind = is_null ? YAML_NULL : YAML_TEXT;
    node->text = is_null ? NULL : arena_strdup(loader->arena, text);
    loader->size += event->data.scalar.length;
}

static const YamlNode *read_alias(Loader *loader, const YamlNode *at, const char *name)
{
    const Anchor *anchor = g_hash_table_lookup(loader->anchors, name);
    if (!anchor) {
        yaml_fail(at, loader->error, "alias \"*%s\" names no finished anchor above it", name);
        return NULL;
    }
    loader->size += anchor->size;
    if (loader->size > LARGEST_FILE) {
        yaml_fail(at, loader->error, "aliases expand the file past the limit of 16 MB");
        return NULL;
    }
    return anchor->node;
}

/* Fills in a scalar, list or map, and gives the name of its anchor, if any. */
static bool read_contents(Loader *loader, YamlNode *node, const yaml_event_t *event,
                          const yaml_char_t **anchor)
{
    switch (event->type) {
    case YAML_SEQUENCE_START_EVENT:
        *anchor = event->data.sequence_start.anchor;
        node->kind = YAML_LIST;
        node->inline_style = event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
        return read_list(loader, node);
    case YAML_MAPPING_START_EVENT:
        *anchor = event->data.mapping_start.anchor;
        node->kind = YAML_MAP;
        node->inline_style = event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
        return read_map(loader, node);
    default:
        *anchor = event->data.scalar.anchor;
        read_scalar(loader, node, event);
        return true;
    }
}

static const YamlNode *read_node(Loader *loader, const yaml_event_t *event)
{
    YamlNode *node = new_node(loader, event->start_mark);
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(loader, node, (const char *)event->data.alias.anchor);
    if (++loader->depth > DEEPEST_NESTING) {
        yaml_fail(node, loader->error, "values are nested more than %d deep", DEEPEST_NESTING);
        return NULL;
    }
    size_t size_before = loader->size++;
    const yaml_char_t *name = NULL;
    if (!read_contents(loader, node, event, &name))
        return NULL;
    loader->depth--;
    if (name) {
        Anchor *anchor = ARENA_NEW(loader->arena, Anchor);
        *anchor = (Anchor){node, loader->size - size_before};
        g_hash_table_insert(loader->anchors, arena_strdup(loader->arena, (const char *)name),
                            anchor);
    }
    return node;
}

static const YamlNode *read_stream(Loader *loader)
{
    const YamlNode *root = new_node(loader, (yaml_mark_t){0});
    for (;;) {
        g_auto(yaml_event_t) event = {0};
        if (!next_event(loader, &event))
            return NULL;
        if (event.type == YAML_STREAM_END_EVENT)
            return root;
        if (event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        const YamlNode *document = NULL;
        if (!read_member(loader, &document))
            return NULL;
        if (!document || document->kind == YAML_NULL)
            continue;
        if (root->kind != YAML_NULL) {
            yaml_fail(document, loader->error, "the file holds a second document");
            error_hint(loader->error, "Remove the \"---\" line, or use two files.");
            return NULL;
        }
        root = document;
    }
}

const YamlNode *yaml_file_load(Arena *arena, const char *path, Error *error)
{
    const GString *contents = file_read(arena, path, LARGEST_FILE, error);
    if (!contents)
        return NULL;
    g_auto(yaml_parser_t) parser = {0};
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)contents->str, contents->len);
    g_autoptr(GHashTable) anchors = g_hash_table_new(g_str_hash, g_str_equal);
    Loader loader = {.arena = arena,
                     .path = arena_strdup(arena, path),
                     .parser = &parser,
                     .anchors = anchors,
                     .error = error};
    return read_stream(&loader);
}
