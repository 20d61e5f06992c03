#include "retrieval/documents.h"

#include "base/text.h"
#include "query/personal.h"

enum { COLUMNS_IN_PASSAGE = 20, MOST_PASSAGES = 12 };

static bool is_shown(const Column *column)
{
    return column_is_readable(column) && !column->hidden;
}

static bool has_readable_column(const Relation *relation)
{
    VEC_EACH (column, relation->columns)
        if (column_is_readable(column))
            return true;
    return false;
}

RelationList documents_relations(Arena *arena, const Catalog *catalog)
{
    RelationList relations = {0};
    VEC_EACH (relation, catalog->relations)
        if (has_readable_column(relation) && !relation->is_partition)
            VEC_PUSH(arena, &relations, relation);
    return relations;
}

static void add_all(Arena *arena, StringList *list, const StringList *more)
{
    VEC_EACH (text, *more)
        VEC_PUSH(arena, list, text);
}

static void add_prose(Arena *arena, StringList *list, const Artifact *artifact, const char *prose)
{
    if (!text_is_empty(prose) && !scope_hides_part_of(&artifact->guard, prose))
        VEC_PUSH(arena, list, prose);
}

static void add_listed_values(Arena *arena, StringList *list, const Column *column)
{
    VEC_EACH (value, column->valid_values)
        if (!privacy_shows_in_value(value))
            VEC_PUSH(arena, list, value);
}

static Document document_of(Arena *arena, const Artifact *artifact, const Relation *relation)
{
    Document document = {0};
    VEC_PUSH(arena, &document.names, relation->name);
    add_all(arena, &document.names, &relation->aliases);
    if (relation->needs_schema)
        VEC_PUSH(arena, &document.body, relation->schema);
    add_prose(arena, &document.body, artifact, relation->description);
    VEC_EACH (column, relation->columns) {
        if (!is_shown(column))
            continue;
        VEC_PUSH(arena, &document.body, column->name);
        add_all(arena, &document.body, &column->aliases);
        add_prose(arena, &document.body, artifact, column->description);
        add_listed_values(arena, &document.values, column);
    }
    return document;
}

static void add_metric(Arena *arena, const Artifact *artifact, GHashTable *by_relation,
                       const Metric *metric, const char *table)
{
    Document *document =
        table ? g_hash_table_lookup(by_relation, catalog_find(artifact->catalog, table)) : NULL;
    if (!document)
        return;
    VEC_PUSH(arena, &document->body, metric->name);
    add_all(arena, &document->body, &metric->aliases);
    add_prose(arena, &document->body, artifact, metric->description);
}

Document *documents_of(Arena *arena, const Artifact *artifact, const RelationList *relations)
{
    Document *documents = ARENA_ARRAY(arena, Document, relations->count);
    g_autoptr(GHashTable) by_relation = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < relations->count; i++) {
        documents[i] = document_of(arena, artifact, relations->items[i]);
        g_hash_table_insert(by_relation, relations->items[i], &documents[i]);
    }
    VEC_EACH (metric, artifact->semantics.metrics) {
        add_metric(arena, artifact, by_relation, metric, metric->table);
        VEC_EACH (table, metric->tables)
            add_metric(arena, artifact, by_relation, metric, table);
    }
    return documents;
}

/* A name as plain words. Without their numbers, the shards of a table share one passage. */
static const char *spoken(Arena *arena, const char *name)
{
    StringList words =
        text_words(arena, g_strdelimit(arena_strdup(arena, name), G_CSET_DIGITS, ' '));
    return text_join(arena, &words, " ");
}

static void add_passage(PassageList *passages, Arena *arena, size_t number, const char *title,
                        const StringList *parts)
{
    const char *text = arena_printf(arena, "%s: %s", title, text_join(arena, parts, ", "));
    VEC_PUSH(arena, passages, passage_new(text, number));
}

static StringList notes_on(Arena *arena, const Artifact *artifact, const Column *column,
                           const ColumnValues *values)
{
    StringList notes = {0};
    add_all(arena, &notes, &column->aliases);
    add_prose(arena, &notes, artifact, column->description);
    add_listed_values(arena, &notes, column);
    if (values && !column->valid_values.count)
        add_all(arena, &notes, &values[column->index].usual);
    return notes;
}

void documents_add_passages(PassageList *passages, Arena *arena, const Artifact *artifact,
                            const Relation *relation, size_t number, const ColumnValues *values)
{
    const char *title = spoken(arena, relation->name);
    size_t end = passages->count + MOST_PASSAGES;
    StringList about = {0};
    add_all(arena, &about, &relation->aliases);
    add_prose(arena, &about, artifact, relation->description);
    add_passage(passages, arena, number, title, &about);
    StringList names = {0};
    VEC_EACH (column, relation->columns) {
        if (is_shown(column) && names.count < COLUMNS_IN_PASSAGE * MOST_PASSAGES / 3)
            VEC_PUSH(arena, &names, spoken(arena, column->name));
    }
    for (size_t at = 0; at < names.count; at += COLUMNS_IN_PASSAGE) {
        size_t count = MIN(COLUMNS_IN_PASSAGE, names.count - at);
        add_passage(passages, arena, number, title, &(StringList){names.items + at, count, count});
    }
    VEC_EACH (column, relation->columns) {
        StringList notes =
            is_shown(column) ? notes_on(arena, artifact, column, values) : (StringList){0};
        if (notes.count && passages->count < end)
            add_passage(passages, arena, number,
                        arena_printf(arena, "%s %s", title, spoken(arena, column->name)), &notes);
    }
}
