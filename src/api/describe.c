/* The operations that say what there is to ask about: databases, and their schemas as far as those
 * are in scope. */
#include "api/handlers.h"

#include "api/outline.h"
#include "retrieval/search.h"

enum { LONGEST_SEARCH = 8 * 1024 };

static const char *kind_of(const Relation *relation)
{
    return relation->kind == RELATION_VIEW ? "view" : "table";
}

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
                     kind_of(relation), "description", relation->description, "estimated_rows",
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

static json_t *schema_of(const Request *request, const RelationList *relations, const char *search)
{
    Arena *arena = request->task.arena;
    json_t *tables = json_array();
    VEC_EACH (relation, *relations)
        json_array_append_new(tables, describe_relation(arena, relation));
    return json_adopt(arena,
                      json_pack("{ss, ss, ss?, so}", "dialect", request->artifact->dialect->name,
                                "summary", summarize_catalog(arena, request->artifact->catalog),
                                "search", search, "tables", tables));
}

static bool handle_describe(Reply *reply, const Call *call, Error *error)
{
    const char *database = call_text(call, "database");
    const char *search = text_or(call_text(call, "search"), NULL);
    const Project *project = runtime_project(call->runtime, error);
    if (!project)
        return false;
    if (search && strlen(search) > LONGEST_SEARCH) {
        error_set(error, ERROR_LIMIT, "the search is longer than the limit of 8 KB");
        return error_hint(error, "Give a table's name, or a few words.");
    }
    /* One word on a command line may be either. */
    if (call->face == FACE_COMMAND && !database && search && !runtime_settings(call->runtime)->db &&
        yaml_find(yaml_get(project->root, "connections"), search))
        database = g_steal_pointer(&search);
    Request request;
    if (!call_request_on(&request, call, database, error))
        return false;
    RelationList shown = relations_to_show(&request, search);
    reply->report = (call->face == FACE_MCP ? outline_of : schema_of)(&request, &shown, search);
    return true;
}

static bool handle_tables(Reply *reply, const Call *call, Error *error)
{
    Arena *arena = call->task.arena;
    Request request;
    if (!call_request_on(&request, call,
                         text_or(call_text(call, "db"), call_text(call, "database")), error))
        return false;
    RelationList relations = relations_to_show(&request, NULL);
    json_t *items = json_array();
    VEC_EACH (relation, relations)
        json_array_append_new(items, json_pack("{ss, ss}", "name", relation_label(arena, relation),
                                               "kind", kind_of(relation)));
    reply->report = json_adopt(arena, json_pack("{so}", "items", items));
    return true;
}

static bool handle_databases(Reply *reply, const Call *call, Error *error)
{
    Arena *arena = call->task.arena;
    const Roster *roster = runtime_roster(call->runtime, error);
    if (!roster)
        return false;
    StringList names = roster_open_to(arena, roster, call->caller);
    json_t *items = json_array();
    VEC_EACH (name, names)
        json_array_append_new(items, json_pack("{ss, sb}", "name", name, "default",
                                               text_equal(name, roster_default(roster, &names))));
    reply->report = json_adopt(arena, json_pack("{so}", "databases", items));
    return true;
}

static const Parameter DESCRIBE[] = {
    DATABASE_PARAMETER,
    {"search", PARAMETER_TEXT, "SEARCH", .help = "A table's name, or words to look for",
     .positional = true},
    {0},
};

static const Parameter TABLES[] = {
    DATABASE_PARAMETER,
    {"db", PARAMETER_TEXT, .help = "Another name for database"},
    {0},
};

static const Parameter NONE[] = {{0}};

const Operation SCHEMA_OPERATIONS[] = {
    {"databases", "List the databases that are open to you", NONE, handle_databases,
     .gives = "databases", .has_no_command = true, .route = "GET /databases",
     .tool = {"list_databases", .description = "List the databases that can be asked about."}},
    {"tables", "List the tables and views in scope", TABLES, handle_tables, .gives = "tables",
     .has_no_command = true, .route = "GET /databases/tables"},
    {"describe", "Show the tables, columns and keys in scope", DESCRIBE, handle_describe,
     .gives = "schema", .route = "GET /databases/{database}/schema",
     .tool = {"describe_database",
              .description = "Tables, columns, keys, usual values and defined metrics. For a "
                             "large database, give `search`.",
              .gives = "outline"}},
    {0},
};
