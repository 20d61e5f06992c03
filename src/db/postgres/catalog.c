/* Discovery. Relations that the role cannot read are listed too, because views may read them. */
#include "db/postgres/postgres.h"

#include "base/embedded.h"
#include "base/text.h"

#include <stdlib.h>

typedef struct {
    Catalog *catalog;
    GHashTable *relations; /* by OID, as text */
} Reader;

static bool is_true(const Value *value)
{
    return value->text[0] == 't';
}

static const char *keep(const Reader *reader, const Value *value)
{
    return value->kind == VALUE_NULL ? NULL : arena_strdup(reader->catalog->arena, value->text);
}

static Relation *relation_of(const Reader *reader, const Value *oid)
{
    return g_hash_table_lookup(reader->relations, oid->text);
}

/* The queries join lists with the unit separator. */
static StringList split(const Reader *reader, const Value *value)
{
    StringList parts = {0};
    g_auto(GStrv) texts = g_strsplit(value->text, "\x1f", -1);
    for (char **text = texts; *text; text++)
        VEC_PUSH(reader->catalog->arena, &parts, arena_strdup(reader->catalog->arena, *text));
    return parts;
}

static void read_session(Reader *reader, const Value *row)
{
    enum { VERSION, DATABASE, SUPERUSER, SEARCH_PATH, TYPES, MEMBERS, FUNCTIONS };
    Catalog *catalog = reader->catalog;
    catalog->engine = arena_printf(catalog->arena, "PostgreSQL %.*s",
                                   (int)strcspn(row[VERSION].text, " "), row[VERSION].text);
    catalog->database = keep(reader, &row[DATABASE]);
    catalog->privileged = is_true(&row[SUPERUSER]);
    catalog->search_path = split(reader, &row[SEARCH_PATH]);
    catalog->user_types = split(reader, &row[TYPES]);
    catalog->record_members = split(reader, &row[MEMBERS]);
    catalog->overloaded_functions = split(reader, &row[FUNCTIONS]);
}

static void read_relation(Reader *reader, const Value *row)
{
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
    relation->description = keep(reader, &row[COMMENT]);
    relation->definition = keep(reader, &row[DEFINITION]);
    g_hash_table_insert(reader->relations, g_strdup(row[OID].text), relation);
}

static void read_column(Reader *reader, const Value *row)
{
    enum { RELATION, NAME, TYPE, BASE_TYPE, NOT_NULL, PERMITTED, COMMENT, GENERATED, LABELS };
    Relation *relation = relation_of(reader, &row[RELATION]);
    if (!relation)
        return;
    Column *column = catalog_add_column(reader->catalog, relation, row[NAME].text, row[TYPE].text);
    column->nullable = !is_true(&row[NOT_NULL]);
    column->forbidden = !is_true(&row[PERMITTED]);
    column->description = keep(reader, &row[COMMENT]);
    column->generated = keep(reader, &row[GENERATED]);
    column->valid_values = split(reader, &row[LABELS]);
    if (row[BASE_TYPE].kind != VALUE_NULL)
        column->type = type_from_declaration(row[BASE_TYPE].text);
}

/* Empty if any is missing, as when the schema changed between two of the queries. */
static ColumnList columns_named(const Reader *reader, const Relation *relation, const Value *names)
{
    ColumnList columns = {0};
    StringList list = split(reader, names);
    VEC_EACH (name, list) {
        Column *column = relation ? relation_find_column(relation, name) : NULL;
        if (!column)
            return (ColumnList){0};
        VEC_PUSH(reader->catalog->arena, &columns, column);
    }
    return columns;
}

static void read_link(Reader *reader, const Value *row)
{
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
    } else if (text_equal(kind, "references") && link.columns.count && link.target_columns.count) {
        VEC_PUSH(arena, &relation->foreign_keys, link);
    } else if (text_in_words(kind, "primary unique") && link.columns.count) {
        VEC_PUSH(arena, &relation->unique_keys, link.columns);
        if (text_equal(kind, "primary"))
            relation->primary_key = link.columns;
    }
}

typedef struct {
    RowSink sink;
    Reader *reader;
    void (*read)(Reader *reader, const Value *row);
} Step;

static bool step_begin(G_GNUC_UNUSED RowSink *sink, G_GNUC_UNUSED const ResultColumns *columns,
                       G_GNUC_UNUSED Error *error)
{
    return true;
}

static SinkVerdict step_row(RowSink *sink, const Value *values, G_GNUC_UNUSED Error *error)
{
    Step *step = (Step *)sink;
    step->read(step->reader, values);
    return SINK_MORE;
}

bool pg_discover(Catalog *catalog, void *connection, const Task *task, Error *error)
{
    static const struct {
        const char *query;
        void (*read)(Reader *reader, const Value *row);
    } steps[] = {
        {"db/postgres/session.sql", read_session},
        {"db/postgres/relations.sql", read_relation},
        {"db/postgres/columns.sql", read_column},
        {"db/postgres/links.sql", read_link},
    };
    g_autoptr(GHashTable) relations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {catalog, relations};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        Step step = {{step_begin, step_row}, &reader, steps[i].read};
        if (!pg_run(connection, embedded_text(steps[i].query), &step.sink, task, error))
            return false;
    }
    return true;
}
