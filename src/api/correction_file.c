#include "api/correction_file.h"

#include "base/calendar.h"

#include <yaml.h>

static int append(void *text, unsigned char *bytes, size_t size)
{
    g_string_append_len(text, (const char *)bytes, (gssize)size);
    return 1;
}

/* Standard output replaces characters that could fool a terminal, so those must travel escaped. */
static bool is_visible(const char *text)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (*at != '\n' && !g_unichar_isprint(g_utf8_get_char(at)))
            return false;
    return true;
}

static void add_pair(yaml_document_t *document, int map, const char *key, const char *value,
                     yaml_scalar_style_t style)
{
    int name =
        yaml_document_add_scalar(document, NULL, (yaml_char_t *)key, -1, YAML_PLAIN_SCALAR_STYLE);
    int text = yaml_document_add_scalar(document, NULL, (yaml_char_t *)value, -1, style);
    yaml_document_append_mapping_pair(document, map, name, text);
}

/* Consumes the document. libyaml cannot write comments, so the file is put together from several.
 */
static void emit(GString *text, yaml_document_t *document, bool escapes)
{
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append, text);
    yaml_emitter_set_unicode(&emitter, !escapes);
    yaml_emitter_set_width(&emitter, -1);
    yaml_emitter_dump(&emitter, document);
    yaml_emitter_delete(&emitter);
}

static void append_connection(GString *text, const char *connection)
{
    yaml_document_t document;
    yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1);
    add_pair(&document, yaml_document_add_mapping(&document, NULL, YAML_BLOCK_MAPPING_STYLE),
             "database", connection, YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    emit(text, &document, !is_visible(connection));
}

static void append_example(GString *text, const Correction *correction)
{
    yaml_document_t document;
    yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1);
    int list = yaml_document_add_sequence(&document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
    int map = yaml_document_add_mapping(&document, NULL, YAML_BLOCK_MAPPING_STYLE);
    yaml_document_append_sequence_item(&document, list, map);
    add_pair(&document, map, "question", correction->question, YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    add_pair(&document, map, "sql", correction->sql, YAML_LITERAL_SCALAR_STYLE);
    g_autofree char *escaped = g_strescape(correction->author, NULL);
    g_string_append_printf(text, "# By %s on %.*s.\n",
                           is_visible(correction->author) ? correction->author : escaped,
                           CALENDAR_DATE_LENGTH, correction->made_at);
    emit(text, &document, !is_visible(correction->question) || !is_visible(correction->sql));
}

const char *correction_file(Arena *arena, const char *connection, const Corrections *corrections)
{
    GString *text = arena_string(arena);
    if (connection)
        append_connection(text, connection);
    g_string_append(text, corrections->count ? "examples:\n" : "examples: []\n");
    VEC_EACH (correction, *corrections)
        append_example(text, &correction);
    return text->str;
}
