/* Discovery, from metadata alone. Trino declares no keys, and counts no rows without a query for
 * each table. */
#include "db/trino/trino.h"

#include "base/embedded.h"
#include "base/text.h"
#include "db/discovery.h"
#include "sql/parser.h"
#include "sql/printer.h"
#include "sql/walk.h"

/* A connector may have to ask its metastore about each table, so more must be chosen by name. */
enum { MOST_SCHEMAS = 30 };

/* The first columns of each query but that of the schemas. */
enum { SCHEMA, TABLE, DETAILS };

typedef struct {
    Catalog *catalog;
    TrinoConnection *connection;
    const Task *task;
    Arena *arena;
    StringList schemas; /* all that the catalog has */
    const char *chosen; /* those being read, as a list in SQL */
} Reader;

static bool is_true(const Value *value)
{
    return text_equal(value->text, "true");
}

static Relation *relation_of(const Reader *reader, const Value *row)
{
    Relation *relation = catalog_namesakes(reader->catalog, row[TABLE].text);
    while (relation && !(text_equal(relation->schema, row[SCHEMA].text) &&
                         text_equal(relation->name, row[TABLE].text)))
        relation = relation->namesake;
    return relation;
}

static void read_schemas(void *opaque, const Value *row)
{
    Reader *reader = opaque;
    enum { VERSION, NAMES };
    reader->catalog->engine = arena_printf(reader->catalog->arena, "Trino %.*s",
                                           (int)strcspn(row[VERSION].text, "-"), row[VERSION].text);
    reader->schemas = discovery_split(reader->catalog, &row[NAMES]);
}

static void read_relation(void *opaque, const Value *row)
{
    const Reader *reader = opaque;
    enum { IS_VIEW = DETAILS, DEFINITION };
    const char *usual = reader->connection->schema;
    Relation *relation =
        catalog_add_relation(reader->catalog, row[SCHEMA].text, row[TABLE].text,
                             is_true(&row[IS_VIEW]) ? RELATION_VIEW : RELATION_TABLE);
    relation->definition = discovery_keep(reader->catalog, &row[DEFINITION]);
    relation->needs_schema = !trino_fits_header(usual) || !text_equal(relation->schema, usual);
    relation->forbidden = true; /* until a column of it is listed */
}

static void read_column(void *opaque, const Value *row)
{
    const Reader *reader = opaque;
    enum { NAME = DETAILS, TYPE, NOT_NULL, COMMENT };
    Relation *relation = relation_of(reader, row);
    if (!relation)
        return;
    Column *column = catalog_add_column(reader->catalog, relation, row[NAME].text, row[TYPE].text);
    column->nullable = !is_true(&row[NOT_NULL]);
    column->description = discovery_keep(reader->catalog, &row[COMMENT]);
    relation->forbidden = false;
}

static void read_materialized_view(void *opaque, const Value *row)
{
    const Reader *reader = opaque;
    Relation *relation = relation_of(reader, row);
    if (!relation)
        return;
    relation->kind = RELATION_VIEW;
    relation->definition = discovery_keep(reader->catalog, &row[DETAILS]);
}

static void read_comment(void *opaque, const Value *row)
{
    const Reader *reader = opaque;
    Relation *relation = relation_of(reader, row);
    if (relation)
        relation->description = discovery_keep(reader->catalog, &row[DETAILS]);
}

static bool ask(Reader *reader, const char *query, void (*read)(void *reader, const Value *row),
                Error *error)
{
    const char *catalog = sql_quote_string(reader->arena, &SQL_TRINO, reader->catalog->database);
    const char *sql =
        embedded_fill(reader->arena, query, "catalog", catalog, "schemas", reader->chosen, NULL);
    return discovery_each_row(trino_run, reader->connection, sql, read, reader, reader->task,
                              error);
}

/* The information schema lists materialized views as tables. So where the system catalog is closed
 * to the user, any table may be one, with a source that cannot be seen. */
static bool ask_materialized_views(Reader *reader, size_t first_relation, Error *error)
{
    if (ask(reader, "db/trino/materialized.sql", read_materialized_view, error))
        return true;
    const RelationList *relations = &reader->catalog->relations;
    for (size_t i = first_relation; i < relations->count; i++)
        if (relations->items[i]->kind == RELATION_TABLE)
            relations->items[i]->kind = RELATION_EXTERNAL;
    return error->code == ERROR_DATABASE;
}

static bool read_relations_in(Reader *reader, const StringList *schemas, Error *error)
{
    StringList literals = {0};
    VEC_EACH (schema, *schemas)
        VEC_PUSH(reader->arena, &literals, sql_quote_string(reader->arena, &SQL_TRINO, schema));
    reader->chosen = text_join(reader->arena, &literals, ", ");
    size_t first_relation = reader->catalog->relations.count;
    return ask(reader, "db/trino/relations.sql", read_relation, error) &&
           ask(reader, "db/trino/columns.sql", read_column, error) &&
           ask_materialized_views(reader, first_relation, error) &&
           (ask(reader, "db/trino/comments.sql", read_comment, error) ||
            error->code == ERROR_DATABASE);
}

static bool read_whole_catalog(Reader *reader, Error *error)
{
    if (reader->schemas.count <= MOST_SCHEMAS)
        return !reader->schemas.count || read_relations_in(reader, &reader->schemas, error);
    error_set(error, ERROR_CONFIG, "catalog \"%s\" has %zu schemas, which is too many to read",
              reader->catalog->database, reader->schemas.count);
    return error_hint(error, "End the URL with /SCHEMA, and add ?schemas=A,B for any others.");
}

/* One at a time, because the system catalog crawls every schema unless it is given just one. */
static bool read_named_schemas(Reader *reader, Error *error)
{
    VEC_EACH (schema, reader->connection->schemas) {
        if (!text_list_has(&reader->schemas, schema)) {
            error_set(error, ERROR_CONFIG, "catalog \"%s\" has no schema \"%s\"",
                      reader->catalog->database, schema);
            return error_hint(error, "%s",
                              text_suggest(reader->arena, schema, &reader->schemas, "schemas"));
        }
        if (!read_relations_in(reader, TEXTS(schema), error))
            return false;
    }
    return true;
}

typedef struct {
    const Catalog *catalog;
    const Relation *view;
} ViewPlace;

/* A bare name in a view means whichever schema its author was using, which Trino does not tell. It
 * is taken for the view's own only when no other that was discovered has such a table. */
static bool has_doubtful_name(const ViewPlace *place, const SqlSource *source)
{
    if (!source)
        return false;
    if (source->kind == SOURCE_JOIN)
        return has_doubtful_name(place, source->left) || has_doubtful_name(place, source->right);
    if (source->kind != SOURCE_TABLE || source->path.count > 1)
        return false;
    const Relation *relation = catalog_namesakes(place->catalog, sql_last_name(&source->path));
    return relation && (relation->namesake || !text_equal(relation->schema, place->view->schema));
}

static SqlWalk stop_at_doubtful_name(SqlQuery *query, void *place)
{
    return has_doubtful_name(place, query->from) ? WALK_STOP : WALK_CONTINUE;
}

static void forget_doubtful_definition(const Catalog *catalog, Relation *view)
{
    g_autoptr(Arena) arena = arena_new();
    ViewPlace place = {catalog, view};
    if (!sql_walk_query(sql_parse(arena, &SQL_TRINO, view->definition, &(Error){0}),
                        &(SqlVisitor){.on_query = stop_at_doubtful_name, .payload = &place}))
        view->definition = NULL;
}

static bool read_catalog(Reader *reader, Error *error)
{
    if (!ask(reader, "db/trino/schemas.sql", read_schemas, error) ||
        !(reader->connection->schemas.count ? read_named_schemas(reader, error)
                                            : read_whole_catalog(reader, error)))
        return false;
    VEC_EACH (relation, reader->catalog->relations)
        if (relation->definition)
            forget_doubtful_definition(reader->catalog, relation);
    return true;
}

bool trino_discover(Catalog *catalog, void *opaque, const Task *task, Error *error)
{
    TrinoConnection *connection = opaque;
    catalog->database = arena_strdup(catalog->arena, connection->catalog);
    if (connection->schema)
        VEC_PUSH(catalog->arena, &catalog->search_path,
                 arena_strdup(catalog->arena, connection->schema));
    g_autoptr(Arena) arena = arena_new();
    Reader reader = {catalog, connection, task, arena, .chosen = ""};
    /* Connectors keep the metadata that they fetch for as long as a transaction lasts. */
    connection->holds_snapshot = true;
    bool found = read_catalog(&reader, error);
    connection->holds_snapshot = false;
    trino_end_transaction(connection);
    return found;
}
