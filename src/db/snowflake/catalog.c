/* Discovery of one database, from its metadata alone. The statements run side by side, because each
 * takes up to seconds however little it returns. */
#include "db/snowflake/snowflake.h"

#include "base/embedded.h"
#include "base/text.h"
#include "db/discovery.h"
#include "sql/lexer.h"

enum { MOST_FIELDS = 9, MOST_KEY_COLUMNS = 1000 };

/* A key's columns come one to a row, in any order. */
typedef struct {
    Relation *relation, *target;
    bool is_primary;
    StringList columns, target_columns;
} Key;

typedef struct Reader Reader;

typedef struct {
    const char *statement; /* or the path of a file that holds it */
    /* What `read` is given, in order. The output of SHOW gains columns from time to time. */
    const char *fields[MOST_FIELDS];
    void (*read)(Reader *reader, const Value *row);
} Step;

struct Reader {
    RowSink sink;
    Arena *arena; /* lasts as long as the discovery */
    Catalog *catalog;
    const Step *step;
    size_t places[MOST_FIELDS];
    const char *schema; /* the session's; NULL if it has none */
    GHashTable *relations;
    GHashTable *keys_by_name;
    VEC(Key *) keys;
};

static char *full_name(const Value *schema, const Value *name)
{
    return g_strconcat(schema->text, "\x1f", name->text, NULL);
}

static Relation *relation_of(const Reader *reader, const Value *schema, const Value *name)
{
    g_autofree char *key = full_name(schema, name);
    return g_hash_table_lookup(reader->relations, key);
}

static void read_session(Reader *reader, const Value *row)
{
    enum { VERSION, DATABASE, SCHEMA, IS_ADMIN };
    Catalog *catalog = reader->catalog;
    catalog->engine = arena_printf(catalog->arena, "Snowflake %s", row[VERSION].text);
    catalog->database = discovery_keep(catalog, &row[DATABASE]);
    catalog->privileged = text_equal(row[IS_ADMIN].text, "true");
    reader->schema = discovery_keep(catalog, &row[SCHEMA]);
    if (reader->schema)
        VEC_PUSH(catalog->arena, &catalog->search_path, reader->schema);
    if (!text_equal(reader->schema, "PUBLIC"))
        VEC_PUSH(catalog->arena, &catalog->search_path, "PUBLIC");
}

static void read_relation(Reader *reader, const Value *row)
{
    enum { SCHEMA, NAME, TYPE, IS_DYNAMIC, ROWS, COMMENT };
    /* A dynamic table is kept filled from other tables, by a query that a reader is not shown. */
    bool is_derived =
        text_equal(row[TYPE].text, "EXTERNAL TABLE") || text_equal(row[IS_DYNAMIC].text, "YES");
    RelationKind kind = g_str_has_suffix(row[TYPE].text, "VIEW") ? RELATION_VIEW
                        : is_derived                             ? RELATION_EXTERNAL
                                                                 : RELATION_TABLE;
    Relation *relation =
        catalog_add_relation(reader->catalog, row[SCHEMA].text, row[NAME].text, kind);
    relation->needs_schema = !text_equal(relation->schema, reader->schema);
    relation->description = discovery_keep(reader->catalog, &row[COMMENT]);
    if (row[ROWS].kind != VALUE_NULL)
        relation->estimated_rows = g_ascii_strtoll(row[ROWS].text, NULL, 10);
    g_hash_table_insert(reader->relations, full_name(&row[SCHEMA], &row[NAME]), relation);
}

static void read_column(Reader *reader, const Value *row)
{
    enum { SCHEMA, TABLE, NAME, TYPE, PRECISION, SCALE, IS_NULLABLE, COMMENT };
    Relation *relation = relation_of(reader, &row[SCHEMA], &row[TABLE]);
    if (!relation)
        return;
    bool is_number = text_equal(row[TYPE].text, "NUMBER");
    g_autofree char *type =
        is_number ? g_strdup_printf("NUMBER(%s,%s)", row[PRECISION].text, row[SCALE].text)
                  : g_strdup(row[TYPE].text);
    Column *column = catalog_add_column(reader->catalog, relation, row[NAME].text, type);
    if (is_number && text_equal(row[SCALE].text, "0"))
        column->type = DATA_TYPE(TYPE_INTEGER);
    else if (text_equal(type, "DECFLOAT"))
        column->type = DATA_TYPE(TYPE_DECIMAL);
    /* NOT NULL is the one constraint that is enforced, and only on what Snowflake stores. */
    column->nullable = relation->kind != RELATION_TABLE || !text_equal(row[IS_NULLABLE].text, "NO");
    column->description = discovery_keep(reader->catalog, &row[COMMENT]);
}

/* The query of a CREATE VIEW. NULL for a recursive view, whose query reads the view itself. */
static const char *query_of_view(const char *creation)
{
    g_autoptr(Arena) arena = arena_new();
    SqlTokens tokens = sql_tokenize(arena, &SQL_SNOWFLAKE, creation);
    for (const SqlToken *token = tokens.items;
         token->kind != TOKEN_END && !sql_token_is(token, "RECURSIVE"); token += token->closer + 1)
        if (sql_token_is(token, "AS"))
            return creation + token->end;
    return NULL;
}

static void read_view(Reader *reader, const Value *row)
{
    enum { SCHEMA, NAME, TEXT, IS_SECURE };
    Relation *view = relation_of(reader, &row[SCHEMA], &row[NAME]);
    if (view && view->kind == RELATION_VIEW && !text_equal_folded(row[IS_SECURE].text, "true"))
        view->definition = arena_strdup(reader->catalog->arena, query_of_view(row[TEXT].text));
}

static void put_in_place(Arena *arena, StringList *names, const Value *place, const Value *name)
{
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(place->text, 10, 1, MOST_KEY_COLUMNS, &number, NULL))
        return;
    while (names->count < number)
        VEC_PUSH(arena, names, "");
    names->items[number - 1] = arena_strdup(arena, name->text);
}

enum { KEY_SCHEMA, KEY_TABLE, KEY_NAME, KEY_PLACE, KEY_COLUMN, KEY_FIELDS };

static Key *add_key_column(Reader *reader, const Value *row)
{
    char *name = arena_printf(reader->arena, "%s\x1f%s\x1f%s\x1f%s", reader->step->statement,
                              row[KEY_SCHEMA].text, row[KEY_TABLE].text, row[KEY_NAME].text);
    Key *key = g_hash_table_lookup(reader->keys_by_name, name);
    if (!key) {
        key = ARENA_NEW(reader->arena, Key);
        key->relation = relation_of(reader, &row[KEY_SCHEMA], &row[KEY_TABLE]);
        g_hash_table_insert(reader->keys_by_name, name, key);
        VEC_PUSH(reader->arena, &reader->keys, key);
    }
    put_in_place(reader->arena, &key->columns, &row[KEY_PLACE], &row[KEY_COLUMN]);
    return key;
}

static void read_primary_key(Reader *reader, const Value *row)
{
    add_key_column(reader, row)->is_primary = true;
}

static void read_unique_key(Reader *reader, const Value *row)
{
    add_key_column(reader, row);
}

static void read_foreign_key(Reader *reader, const Value *row)
{
    enum { TARGET_SCHEMA = KEY_FIELDS, TARGET_TABLE, TARGET_COLUMN, TARGET_DATABASE };
    if (!text_equal(row[TARGET_DATABASE].text, reader->catalog->database))
        return;
    Key *key = add_key_column(reader, row);
    key->target = relation_of(reader, &row[TARGET_SCHEMA], &row[TARGET_TABLE]);
    put_in_place(reader->arena, &key->target_columns, &row[KEY_PLACE], &row[TARGET_COLUMN]);
}

static void record_key(Catalog *catalog, const Key *key)
{
    ColumnList columns = discovery_columns(catalog, key->relation, &key->columns);
    if (!columns.count)
        return;
    if (key->target_columns.count) {
        ColumnList targets = discovery_columns(catalog, key->target, &key->target_columns);
        discovery_add_reference(catalog, key->relation,
                                (ForeignKey){columns, key->target, targets});
        return;
    }
    discovery_add_key(catalog, key->relation, columns, key->is_primary);
    key->relation->key_is_claimed = true; /* Snowflake does not enforce it */
}

#define KEY_FIELD_NAMES \
    "schema_name", "table_name", "constraint_name", "key_sequence", "column_name"

static const Step STEPS[] = {
    {"db/snowflake/session.sql",
     {"version", "database_name", "schema_name", "is_admin"},
     read_session},
    {"db/snowflake/relations.sql",
     {"table_schema", "table_name", "table_type", "is_dynamic", "row_count", "comment"},
     read_relation},
    {"db/snowflake/columns.sql",
     {"table_schema", "table_name", "column_name", "data_type", "numeric_precision",
      "numeric_scale", "is_nullable", "comment"},
     read_column},
    {"SHOW VIEWS IN DATABASE", {"schema_name", "name", "text", "is_secure"}, read_view},
    {"SHOW PRIMARY KEYS IN DATABASE", {KEY_FIELD_NAMES}, read_primary_key},
    {"SHOW UNIQUE KEYS IN DATABASE", {KEY_FIELD_NAMES}, read_unique_key},
    {"SHOW IMPORTED KEYS IN DATABASE",
     {"fk_schema_name", "fk_table_name", "fk_name", "key_sequence", "fk_column_name",
      "pk_schema_name", "pk_table_name", "pk_column_name", "pk_database_name"},
     read_foreign_key},
};

static bool find_fields(RowSink *sink, const ResultColumns *columns, Error *error)
{
    Reader *reader = (Reader *)sink;
    const char *const *fields = reader->step->fields;
    for (size_t i = 0; i < MOST_FIELDS && fields[i]; i++) {
        size_t place = 0;
        while (place < columns->count && !text_equal_folded(columns->items[place].name, fields[i]))
            place++;
        if (place == columns->count)
            return error_set(error, ERROR_DATABASE, "Snowflake's catalog has no column \"%s\"",
                             fields[i]);
        reader->places[i] = place;
    }
    return true;
}

static SinkVerdict read_row(RowSink *sink, const Value *values, G_GNUC_UNUSED Error *error)
{
    Reader *reader = (Reader *)sink;
    Value row[MOST_FIELDS] = {0};
    for (size_t i = 0; i < MOST_FIELDS && reader->step->fields[i]; i++)
        row[i] = values[reader->places[i]];
    reader->step->read(reader, row);
    return SINK_MORE;
}

/* Snowflake passes over a database or schema that it cannot find, and leaves the session without.
 */
static bool check_context(const Reader *reader, const SfConnection *connection, Error *error)
{
    bool has_database = text_equal(reader->catalog->database, connection->database);
    if (has_database && (!connection->schema || text_equal(reader->schema, connection->schema)))
        return true;
    error_set(error, ERROR_CONFIG, "%s \"%s\" does not exist, or the role may not use it",
              has_database ? "schema" : "database",
              has_database ? connection->schema : connection->database);
    return error_hint(error, "Check the name, and grant the role USAGE on it. A name that is not "
                             "in upper case needs double quotes.");
}

static bool run_steps(SfStatement *statements, Reader *reader, const SfConnection *connection,
                      const Task *task, Error *error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++) {
        const char *statement = STEPS[i].statement;
        const char *sql =
            g_str_has_suffix(statement, ".sql") ? embedded_text(statement) : statement;
        if (!sf_submit(&statements[i], connection, sql, 0, task, error))
            return false;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++) {
        reader->step = &STEPS[i];
        if (!sf_read(&statements[i], &reader->sink, task, error) ||
            !check_context(reader, connection, error))
            return false;
    }
    VEC_EACH (key, reader->keys)
        record_key(reader->catalog, key);
    return true;
}

bool sf_discover(Catalog *catalog, void *connection, const Task *task, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GHashTable) relations = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    Reader reader = {.sink = {.begin = find_fields, .row = read_row},
                     .arena = arena,
                     .catalog = catalog,
                     .relations = relations,
                     .keys_by_name = keys};
    Task own = *task;
    own.arena = arena;
    SfStatement statements[G_N_ELEMENTS(STEPS)] = {0};
    bool found = run_steps(statements, &reader, connection, &own, error);
    for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++)
        sf_stop(&statements[i]);
    return found;
}
