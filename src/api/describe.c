/* The describe operation: the schema, as far as it is in scope. */
#include "api/handlers.h"

#include "base/text.h"
#include "retrieval/search.h"

static json_t *column_names(const ColumnList *columns)
{
    json_t *names = json_array();
    VEC_EACH (column, *columns)
        json_array_append_new(names, json_string(column->name));
    return names;
}

static json_t *describe_column(const Column *column)
{
    return json_pack(
        "{ss, ss, ss, sb, sb, ss?, so, so}", "name", column->name, "type",
        type_name(column->type.kind), "declared_type", column->declared_type, "nullable",
        column->nullable, "sensitive", column->sensitive, "description", column->description,
        "aliases", json_from_strings(&column->aliases), "values",
        json_from_strings(column->sensitive ? &(StringList){0} : &column->valid_values));
}

static json_t *describe_relation(Arena *arena, const Relation *relation)
{
    json_t *columns = json_array();
    json_t *unique_keys = json_array();
    json_t *foreign_keys = json_array();
    VEC_EACH (column, relation->columns)
        if (!column->hidden && !column->forbidden)
            json_array_append_new(columns, describe_column(column));
    VEC_EACH (key, relation->unique_keys)
        json_array_append_new(unique_keys, column_names(&key));
    VEC_EACH (key, relation->foreign_keys)
        if (relation_in_scope(key.target))
            json_array_append_new(foreign_keys,
                                  json_pack("{so, ss, so}", "columns", column_names(&key.columns),
                                            "table", relation_label(arena, key.target),
                                            "references", column_names(&key.target_columns)));
    return json_pack("{ss, ss, ss, ss, ss?, so?, so, so, so, so}", "name", relation->name, "schema",
                     relation->schema, "label", relation_label(arena, relation), "kind",
                     relation->kind == RELATION_VIEW ? "view" : "table", "description",
                     relation->description, "estimated_rows",
                     relation->estimated_rows < 0 ? NULL : json_integer(relation->estimated_rows),
                     "columns", columns, "primary_key", column_names(&relation->primary_key),
                     "unique_keys", unique_keys, "foreign_keys", foreign_keys);
}

static RelationList relations_to_show(const Request *request, const char *search)
{
    Arena *arena = request->task.arena;
    const Catalog *catalog = request->artifact->catalog;
    if (!search)
        return documents_relations(arena, catalog);
    RelationList shown = {0};
    Relation *named = catalog_find(catalog, search);
    if (named && relation_is_readable(named)) {
        VEC_PUSH(arena, &shown, named);
        return shown;
    }
    return search_matching(request, search);
}

const char *summarize_catalog(Arena *arena, const Catalog *catalog)
{
    size_t tables = 0;
    size_t views = 0;
    VEC_EACH (relation, catalog->relations)
        if (relation_is_readable(relation) && !relation->is_partition)
            ++*(relation->kind == RELATION_VIEW ? &views : &tables);
    return arena_printf(arena, "%s, %s%s%s", catalog->engine, text_count(arena, tables, "table"),
                        views ? " and " : "", views ? text_count(arena, views, "view") : "");
}

static bool handle_describe(Reply *reply, const Call *call, Error *error)
{
    Arena *arena = call->task.arena;
    const char *database = call_text(call, "database");
    const char *search = call_text(call, "search");
    const Project *project = runtime_project(call->runtime, error);
    if (!project)
        return false;
    if (!database && search && yaml_find(yaml_get(project->root, "connections"), search) &&
        !runtime_settings(call->runtime)->db)
        database = g_steal_pointer(&search);
    Request request;
    if (!runtime_request(&request, call->runtime, database, call->caller, &call->task, error))
        return false;
    const Catalog *catalog = request.artifact->catalog;
    RelationList shown = relations_to_show(&request, search);
    json_t *tables = json_array();
    VEC_EACH (relation, shown)
        json_array_append_new(tables, describe_relation(arena, relation));
    reply->report = json_adopt(
        arena, json_pack("{ss, ss, ss?, so}", "dialect", request.artifact->dialect->name, "summary",
                         summarize_catalog(arena, catalog), "search", search, "tables", tables));
    return true;
}

static const Parameter DESCRIBE[] = {
    DATABASE_PARAMETER,
    {"search", PARAMETER_TEXT, "SEARCH", .help = "A table's name, or words to look for",
     .positional = true},
    {0},
};

const Operation SCHEMA_OPERATIONS[] = {
    {"describe", "Show the tables, columns and keys in scope", DESCRIBE, handle_describe,
     .gives = "schema"},
    {0},
};
