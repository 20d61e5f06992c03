/* Lays a semantic model over the catalog that it describes. */
#include "semantic/model.h"

#include "base/text.h"

Relation *semantic_find_table(const Catalog *catalog, const char *name, const YamlNode *node,
                              Error *error)
{
    Arena *arena = catalog->arena;
    Relation *relation = catalog_find(catalog, name);
    StringList names = {0};
    /* A bare name that fits several schemas, none on the search path, could protect the wrong
     * table. */
    for (const Relation *other =
             relation && relation->needs_schema ? catalog_namesakes(catalog, name) : NULL;
         other; other = other->namesake)
        VEC_PUSH(arena, &names, relation_label(arena, other));
    if (names.count > 1) {
        yaml_fail(node, error, "table \"%s\" is in several schemas", name);
        error_hint(error, "Write %s.", text_join(arena, &names, " or "));
        return NULL;
    }
    if (relation)
        return relation;
    VEC_EACH (other, catalog->relations)
        if (relation_in_scope(other))
            VEC_PUSH(arena, &names, relation_label(arena, other));
    yaml_fail(node, error, "the database has no table \"%s\"", name);
    error_hint(error, "%s", text_suggest(arena, name, &names, "tables"));
    return NULL;
}

static Column *find_column(Arena *arena, const Relation *relation, const char *name,
                           const YamlNode *node, Error *error)
{
    Column *column = relation_find_column(relation, name);
    if (column)
        return column;
    StringList names = {0};
    VEC_EACH (other, relation->columns)
        VEC_PUSH(arena, &names, other->name);
    yaml_fail(node, error, "table \"%s\" has no column \"%s\"", relation->name, name);
    error_hint(error, "%s", text_suggest(arena, name, &names, "columns"));
    return NULL;
}

/* The model's words replace a database's comment, but not how a file was read: that 12% became 0.12
 * holds whatever the column means. */
static const char *describe(const Catalog *catalog, const char *written, const char *found)
{
    if (catalog->is_of_files && written && found)
        return arena_printf(catalog->arena, "%s (%s)", written, found);
    return text_or(written, found);
}

static void annotate_column(const Catalog *catalog, Column *column, const ColumnNotes *notes)
{
    column->description = describe(catalog, notes->description, column->description);
    column->sensitive |= notes->sensitive;
    if (notes->valid_values.count)
        column->valid_values = notes->valid_values;
    VEC_EACH (alias, notes->aliases)
        VEC_PUSH(catalog->arena, &column->aliases, alias);
}

static bool annotate_table(ColumnList *listed, const Catalog *catalog, Relation *relation,
                           const TableNotes *table, Error *error)
{
    Arena *arena = catalog->arena;
    relation->description = describe(catalog, table->description, relation->description);
    VEC_EACH (alias, table->aliases)
        VEC_PUSH(arena, &relation->aliases, alias);
    VEC_EACH (notes, table->columns) {
        Column *column = find_column(arena, relation, notes->name, notes->node, error);
        if (!column)
            return false;
        annotate_column(catalog, column, notes);
        VEC_PUSH(arena, listed, column);
    }
    ColumnList key = {0};
    VEC_EACH (name, table->primary_key) {
        Column *column = find_column(arena, relation, name, table->node, error);
        if (!column)
            return false;
        VEC_PUSH(arena, &key, column);
    }
    if (key.count) {
        relation->key_is_claimed |= !columns_are_unique(&key);
        relation->primary_key = key;
        VEC_PUSH(arena, &relation->unique_keys, key);
    }
    return true;
}

bool semantic_annotate(SemanticModel *model, Catalog *catalog, Error *error)
{
    VEC_EACH (table, model->tables) {
        Relation *relation = semantic_find_table(catalog, table->name, table->node, error);
        if (!relation || !annotate_table(&model->listed, catalog, relation, table, error))
            return false;
    }
    return true;
}
