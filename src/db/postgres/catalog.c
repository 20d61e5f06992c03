/* Discovery. Relations that the role cannot read are listed too, because views may read them. */
#include "db/postgres/postgres.h"

#include "base/embedded.h"
#include "base/text.h"
#include "db/discovery.h"

#include <stdlib.h>

typedef struct {
    Catalog *catalog;
    GHashTable *relations; /* by OID, as text */
} Reader;

static bool is_true(const Value *value)
{
    return value->text[0] == 't';
}

static Relation *relation_of(const Reader *reader, const Value *oid)
{
    return g_hash_table_lookup(reader->relations, oid->text);
}

static void read_session(void *opaque, const Value *row)
{
    const Reader *reader = opaque;
    enum { VERSION, DATABASE, SUPERUSER, SEARCH_PATH, TYPES, MEMBERS, FUNCTIONS };
    Catalog *catalog = reader->catalog;
    catalog->engine = arena_printf(catalog->arena, "PostgreSQL %.*s",
                                   (int)strcspn(row[VERSION].text, " "), row[VERSION].text);
    catalog->database = discovery_keep(reader->catalog, &row[DATABASE]);
    catalog->privileged = is_true(&row[SUPERUSER]);
    catalog->search_path = discovery_split(reader->catalog, &row[SEARCH_PATH]);
    catalog->user_types = discovery_split(reader->catalog, &row[TYPES]);
    catalog->record_members = discovery_split(reader->catalog, &row[MEMBERS]);
    catalog->overloaded_functions = discovery_split(reader->catalog, &row[FUNCTIONS]);
}

static void read_relation(void *opaque, const Value *row)
{
    const Reader *reader = opaque;
    enum { OID, SCHEMA, NAME, KIND, VISIBLE, PERMITTED, PARTITION, ROWS, COMMENT, DEFINITION };
    char kind = row[KIND].text[0];
    Relation *relation = catalog_add_relation(reader->catalog, row[SCHEMA].text, row[NAME].text,
                                              kind == 'v' || kind == 'm' ? RELATION_VIEW
                                              : kind == 'f'              ? RELATION_EXTERNAL
                                                                         : RELATION_TABLE);
    relation->needs_schema = !is_true(&row[VISIBLE]);
    relation->forbidden = !is_true(&row[PERMITTED]);
    relation->is_partition = is_true(&row[PARTITION]);
    relation->estimated_rows = g_ascii_strtoll(row[ROWS].text, NULL, 10);
    relation->description = discovery_keep(reader->catalog, &row[COMMENT]);
    relation->definition = discovery_keep(reader->catalog, &row[DEFINITION]);
    g_hash_table_insert(reader->relations, g_strdup(row[OID].text), relation);
}

static void read_column(void *opaque, const Value *row)
{
    const Reader *reader = opaque;
    enum { RELATION, NAME, TYPE, BASE_TYPE, NOT_NULL, PERMITTED, COMMENT, GENERATED, LABELS };
    Relation *relation = relation_of(reader, &row[RELATION]);
    if (!relation)
        return;
    Column *column = catalog_add_column(reader->catalog, relation, row[NAME].text, row[TYPE].text);
    column->nullable = !is_true(&row[NOT_NULL]);
    column->forbidden = !is_true(&row[PERMITTED]);
    column->description = discovery_keep(reader->catalog, &row[COMMENT]);
    column->generated = discovery_keep(reader->catalog, &row[GENERATED]);
    column->valid_values = discovery_split(reader->catalog, &row[LABELS]);
    if (row[BASE_TYPE].kind != VALUE_NULL)
        column->type = type_from_declaration(row[BASE_TYPE].text);
}

static ColumnList columns_named(const Reader *reader, const Relation *relation, const Value *names)
{
    StringList list = discovery_split(reader->catalog, names);
    return discovery_columns(reader->catalog, relation, &list);
}

static void read_link(void *opaque, const Value *row)
{
    const Reader *reader = opaque;
    enum { KIND, RELATION, COLUMNS, TARGET, TARGET_COLUMNS };
    Arena *arena = reader->catalog->arena;
    Relation *relation = relation_of(reader, &row[RELATION]);
    if (!relation)
        return;
    ForeignKey link = {.target = relation_of(reader, &row[TARGET])};
    link.columns = columns_named(reader, relation, &row[COLUMNS]);
    link.target_columns = columns_named(reader, link.target, &row[TARGET_COLUMNS]);
    const char *kind = row[KIND].text;
    if (text_equal(kind, "inherits") && link.target) {
        VEC_PUSH(arena, &relation->parents, link.target);
        VEC_PUSH(arena, &link.target->children, relation);
    } else if (text_equal(kind, "references")) {
        discovery_add_reference(reader->catalog, relation, link);
    } else if (text_in_words(kind, "primary unique")) {
        discovery_add_key(reader->catalog, relation, link.columns, text_equal(kind, "primary"));
    }
}

bool pg_discover(Catalog *catalog, void *connection, const Task *task, Error *error)
{
    static const struct {
        const char *query;
        void (*read)(void *reader, const Value *row);
    } steps[] = {
        {"db/postgres/session.sql", read_session},
        {"db/postgres/relations.sql", read_relation},
        {"db/postgres/columns.sql", read_column},
        {"db/postgres/links.sql", read_link},
    };
    g_autoptr(GHashTable) relations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {catalog, relations};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (!discovery_each_row(pg_run, connection, embedded_text(steps[i].query), steps[i].read,
                                &reader, task, error))
            return false;
    return true;
}
