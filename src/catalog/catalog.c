#include "catalog/catalog.h"

#include "base/terms.h"
#include "base/text.h"

Catalog *catalog_new(Arena *arena)
{
    Catalog *catalog = ARENA_NEW(arena, Catalog);
    catalog->arena = arena;
    catalog->by_name = arena_defer(arena, (GDestroyNotify)g_hash_table_unref,
                                   g_hash_table_new(text_folded_hash, text_folded_key_equal));
    return catalog;
}

Relation *catalog_add_relation(Catalog *catalog, const char *schema, const char *name,
                               RelationKind kind)
{
    Relation *relation = ARENA_NEW(catalog->arena, Relation);
    relation->schema = arena_strdup(catalog->arena, schema);
    relation->name = arena_strdup(catalog->arena, name);
    relation->kind = kind;
    relation->estimated_rows = -1;
    relation->namesake = catalog_namesakes(catalog, name);
    g_hash_table_insert(catalog->by_name, (char *)relation->name, relation);
    VEC_PUSH(catalog->arena, &catalog->relations, relation);
    return relation;
}

/* SQLite keeps whatever bytes a name was created with. */
static const char *copy_as_utf8(Arena *arena, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return arena_strdup(arena, valid);
}

Column *catalog_add_column(Catalog *catalog, Relation *relation, const char *name,
                           const char *declared_type)
{
    Column *column = ARENA_NEW(catalog->arena, Column);
    column->relation = relation;
    column->index = relation->columns.count;
    column->name = copy_as_utf8(catalog->arena, name);
    column->declared_type = copy_as_utf8(catalog->arena, declared_type);
    column->type = type_from_declaration(declared_type);
    column->nullable = true;
    VEC_PUSH(catalog->arena, &relation->columns, column);
    return column;
}

Relation *catalog_namesakes(const Catalog *catalog, const char *name)
{
    return g_hash_table_lookup(catalog->by_name, name);
}

static Relation *best_namesake(const Catalog *catalog, const char *schema, const char *name)
{
    Relation *best = NULL;
    int best_fit = -1;
    for (Relation *other = catalog_namesakes(catalog, name); other; other = other->namesake) {
        if (schema && !text_equal_folded(other->schema, schema))
            continue;
        int fit = 2 * (schema ? text_equal(other->schema, schema) : !other->needs_schema) +
                  text_equal(other->name, name);
        if (fit >= best_fit) {
            best = other;
            best_fit = fit;
        }
    }
    return best;
}

Relation *catalog_find(const Catalog *catalog, const char *name)
{
    Relation *relation = best_namesake(catalog, NULL, name);
    const char *dot = strchr(name, '.');
    if (relation || !dot)
        return relation;
    g_autofree char *schema = g_strndup(name, (size_t)(dot - name));
    return best_namesake(catalog, schema, dot + 1);
}

Column *relation_find_column(const Relation *relation, const char *name)
{
    Column *found = NULL;
    VEC_EACH (column, relation->columns)
        if (text_equal_folded(column->name, name) && (!found || text_equal(column->name, name)))
            found = column;
    return found;
}

const char *relation_label(Arena *arena, const Relation *relation)
{
    if (!relation->needs_schema)
        return relation->name;
    return arena_printf(arena, "%s.%s", relation->schema, relation->name);
}

bool relation_in_scope(const Relation *relation)
{
    return !relation->excluded && !relation->forbidden;
}

bool relation_is_readable(const Relation *relation)
{
    return relation_in_scope(relation) && !relation->sensitive_rows;
}

bool column_is_readable(const Column *column)
{
    return !column->sensitive && !column->forbidden && relation_is_readable(column->relation);
}

bool columns_are_readable(const ColumnList *columns)
{
    VEC_EACH (column, *columns)
        if (!column_is_readable(column))
            return false;
    return true;
}

bool columns_include(const ColumnList *columns, const Column *column)
{
    VEC_EACH (member, *columns)
        if (member == column)
            return true;
    return false;
}

bool column_names_its_row(Arena *arena, const Column *column)
{
    StringList words = text_words(arena, column->name);
    StringList table = text_words(arena, column->relation->name);
    bool is_own =
        words.count == 1 ||
        (words.count == 2 && table.count &&
         (text_equal(words.items[0], "full") ||
          g_str_has_prefix(table.items[table.count - 1], terms_stem(arena, words.items[0]))));
    return words.count && is_own && text_equal(words.items[words.count - 1], "name");
}

bool columns_are_unique(const ColumnList *columns)
{
    if (columns->count == 0)
        return false;
    VEC_EACH (key, columns->items[0]->relation->unique_keys) {
        bool is_covered = true;
        VEC_EACH (part, key)
            is_covered &= columns_include(columns, part);
        if (is_covered)
            return true;
    }
    return false;
}
