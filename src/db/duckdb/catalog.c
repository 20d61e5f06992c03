/* Discovery. What the engine's catalog functions leave out is read from the SQL that they give. */
#include "db/duckdb/duckdb.h"

#include "base/embedded.h"
#include "base/text.h"
#include "db/discovery.h"
#include "sql/lexer.h"

enum { VIEWS_AT_ONCE = 50 };

static const char DEFAULT_SCHEMA[] = "main";

typedef struct {
    Catalog *catalog;
    DuckSession *session;
    const Task *task;
    Arena *scratch;
    bool is_of_files;
    GHashTable *relations; /* by OID, as text */
    GHashTable *computed;  /* of a table with generated columns: the tokens of its definition */
    GHashTable *members;   /* those in the catalog's record_members */
} Reader;

static bool is_true(const Value *value)
{
    return value->text[0] == 't';
}

static bool is_name(const SqlToken *token)
{
    return token->kind == TOKEN_WORD || token->kind == TOKEN_QUOTED_NAME;
}

static const SqlToken *tokens_of(Arena *arena, const char *sql)
{
    return sql_tokenize(arena, &SQL_DUCKDB, sql).items;
}

/* The token after the first `key` outside parentheses, or else the end. */
static const SqlToken *after(const SqlToken *token, const char *key)
{
    while (token->kind != TOKEN_END && !sql_token_is(token, key))
        token += token->closer + 1;
    return token + (token->kind != TOKEN_END);
}

/* The engine spells syntax such as TRIM and [1, 2] as calls in the schema main, where a name means
 * what it does without one. */
static bool qualifies_call(const SqlToken *token)
{
    return sql_token_is(token, "MAIN") && !sql_token_is(token - 1, ".") &&
           sql_token_is(token + 1, ".") && is_name(token + 2) && sql_token_is(token + 3, "(");
}

/* The query in CREATE VIEW … AS query; */
static const char *query_of_view(Arena *arena, const char *sql)
{
    g_autoptr(Arena) scratch = arena_new();
    GString *query = arena_string(scratch);
    const SqlToken *token = after(tokens_of(scratch, sql), "AS");
    size_t copied = token->offset;
    for (; token->kind != TOKEN_END && !sql_token_is(token, ";"); token++) {
        if (token->kind == TOKEN_INVALID)
            return NULL;
        if (qualifies_call(token)) {
            g_string_append_len(query, sql + copied, (gssize)(token->offset - copied));
            copied = token[2].offset;
        }
    }
    g_string_append_len(query, sql + copied, (gssize)(token->offset - copied));
    return arena_strdup(arena, query->str);
}

static void read_relation(void *opaque, const Value *row)
{
    const Reader *reader = opaque;
    enum { OID, SCHEMA, NAME, IS_VIEW, ROWS, COMMENT, SQL };
    bool needs_schema = !text_equal(row[SCHEMA].text, DEFAULT_SCHEMA);
    if (reader->is_of_files && needs_schema)
        return;
    bool is_view = is_true(&row[IS_VIEW]) && !reader->is_of_files;
    Relation *relation = catalog_add_relation(reader->catalog, row[SCHEMA].text, row[NAME].text,
                                              is_view ? RELATION_VIEW : RELATION_TABLE);
    relation->needs_schema = needs_schema;
    relation->estimated_rows = g_ascii_strtoll(row[ROWS].text, NULL, 10);
    relation->description = discovery_keep(reader->catalog, &row[COMMENT]);
    if (is_view)
        relation->definition = query_of_view(reader->catalog->arena, row[SQL].text);
    else if (strstr(row[SQL].text, " GENERATED ALWAYS "))
        g_hash_table_insert(
            reader->computed, relation,
            (void *)tokens_of(reader->scratch, arena_strdup(reader->scratch, row[SQL].text)));
    g_hash_table_insert(reader->relations, arena_strdup(reader->scratch, row[OID].text), relation);
}

/* The catalog gives a generated column's expression as if it were a default. */
static bool is_generated(const Reader *reader, const Column *column)
{
    const SqlToken *table = g_hash_table_lookup(reader->computed, column->relation);
    if (!table)
        return false;
    const SqlToken *start = after(table, "(");
    for (size_t i = 0; i < column->index; i++)
        start = after(start, ",");
    const SqlToken *mark = after(start, "ALWAYS");
    return sql_token_is(mark, "AS") && mark < after(start, ",");
}

/* ENUM('a', 'b') gives its labels, and STRUCT(a INTEGER, b DATE) the names of its members. */
static void read_parts_of_type(const Reader *reader, Column *column)
{
    g_autoptr(Arena) scratch = arena_new();
    Catalog *catalog = reader->catalog;
    const SqlToken *token = tokens_of(scratch, column->declared_type);
    for (token++; token->kind != TOKEN_END; token++) {
        if (token->kind == TOKEN_STRING && column->type.kind == TYPE_TEXT)
            VEC_PUSH(catalog->arena, &column->valid_values,
                     arena_strdup(catalog->arena, token->text));
        if (is_name(token) && text_in_words(token[-1].key, "( ,") &&
            g_hash_table_add(reader->members, g_strdup(token->text)))
            VEC_PUSH(catalog->arena, &catalog->record_members,
                     arena_strdup(catalog->arena, token->text));
    }
}

static Column *add_column(const Reader *reader, Relation *relation, const char *name,
                          const char *type)
{
    Column *column = catalog_add_column(reader->catalog, relation, name, type);
    column->type.single_precision = text_equal(type, "FLOAT");
    if (text_equal(type, "BIGNUM"))
        column->type.kind = TYPE_INTEGER;
    if (text_equal(type, "TIME_NS"))
        column->type.kind = TYPE_TIME;
    if (strchr(type, '(') && column->type.kind != TYPE_DECIMAL)
        read_parts_of_type(reader, column);
    return column;
}

static void read_column(void *opaque, const Value *row)
{
    const Reader *reader = opaque;
    enum { RELATION, NAME, TYPE, NULLABLE, COMMENT, DEFAULT };
    Relation *relation = g_hash_table_lookup(reader->relations, row[RELATION].text);
    if (!relation)
        return;
    Column *column = add_column(reader, relation, row[NAME].text, row[TYPE].text);
    column->nullable = is_true(&row[NULLABLE]);
    column->description = discovery_keep(reader->catalog, &row[COMMENT]);
    if (is_generated(reader, column))
        column->generated = discovery_keep(reader->catalog, &row[DEFAULT]);
}

static ColumnList columns_named(const Reader *reader, const Relation *relation, const Value *names)
{
    StringList list = discovery_split(reader->catalog, names);
    return discovery_columns(reader->catalog, relation, &list);
}

static void read_key(void *opaque, const Value *row)
{
    const Reader *reader = opaque;
    enum { RELATION, KIND, COLUMNS, TARGET, TARGET_COLUMNS };
    Relation *relation = g_hash_table_lookup(reader->relations, row[RELATION].text);
    ColumnList columns = columns_named(reader, relation, &row[COLUMNS]);
    if (!relation || !text_equal(row[KIND].text, "FOREIGN KEY")) {
        discovery_add_key(reader->catalog, relation, columns,
                          text_equal(row[KIND].text, "PRIMARY KEY"));
        return;
    }
    Relation *target = catalog_namesakes(reader->catalog, row[TARGET].text);
    while (target && !text_equal(target->schema, relation->schema))
        target = target->namesake;
    discovery_add_reference(
        reader->catalog, relation,
        (ForeignKey){columns, target, columns_named(reader, target, &row[TARGET_COLUMNS])});
}

/* An index on an expression makes no key. */
static void read_unique_index(void *opaque, const Value *row)
{
    const Reader *reader = opaque;
    enum { RELATION, SQL };
    Relation *relation = g_hash_table_lookup(reader->relations, row[RELATION].text);
    StringList names = {0};
    const SqlToken *token = after(tokens_of(reader->scratch, row[SQL].text), "(");
    for (; is_name(token) && text_in_words(token[1].key, ", )"); token += 2)
        VEC_PUSH(reader->scratch, &names, token->text);
    if (sql_token_is(token - 1, ")"))
        discovery_add_key(reader->catalog, relation,
                          discovery_columns(reader->catalog, relation, &names), false);
}

static void read_database(void *opaque, const Value *row)
{
    Catalog *catalog = ((const Reader *)opaque)->catalog;
    catalog->database = discovery_keep(catalog, row);
}

static void read_type(void *opaque, const Value *row)
{
    Catalog *catalog = ((const Reader *)opaque)->catalog;
    enum { SCHEMA, NAME };
    VEC_PUSH(catalog->arena, &catalog->user_types,
             arena_printf(catalog->arena, "%s.%s", row[SCHEMA].text, row[NAME].text));
    if (text_equal(row[SCHEMA].text, DEFAULT_SCHEMA))
        VEC_PUSH(catalog->arena, &catalog->user_types, discovery_keep(catalog, &row[NAME]));
}

static void read_macro(void *opaque, const Value *row)
{
    Catalog *catalog = ((const Reader *)opaque)->catalog;
    VEC_PUSH(catalog->arena, &catalog->overloaded_functions, discovery_keep(catalog, row));
}

static bool each_row(Reader *reader, const char *sql, void (*read)(void *reader, const Value *row),
                     Error *error)
{
    return discovery_each_row(duck_select, reader->session, sql, read, reader, reader->task, error);
}

/* Many to a statement, halving the lot when one of them fails. */
static bool bind_views(Reader *reader, const char **selects, size_t count, Error *error)
{
    if (count <= VIEWS_AT_ONCE) {
        const char *all =
            text_join(reader->scratch, &(StringList){selects, count, 0}, " UNION ALL ");
        if (!count ||
            duck_execute(reader->session, arena_printf(reader->scratch, "DESCRIBE %s", all),
                         reader->task, error))
            return true;
        if (error->code != ERROR_DATABASE || count == 1)
            return error->code == ERROR_DATABASE;
    }
    return bind_views(reader, selects, count / 2, error) &&
           bind_views(reader, selects + count / 2, count - count / 2, error);
}

/* The catalog has a view's columns as they were when it was last bound, but its star follows the
 * tables below. A view that no longer binds keeps them, and fails when it is read. */
static bool refresh_views(Reader *reader, Error *error)
{
    Arena *arena = reader->scratch;
    const char *database = sql_quote_name(arena, &SQL_DUCKDB, reader->catalog->database);
    StringList selects = {0};
    VEC_EACH (view, reader->catalog->relations)
        if (view->definition && strchr(view->definition, '*'))
            VEC_PUSH(arena, &selects,
                     arena_printf(arena, "SELECT 1 FROM %s.%s.%s", database,
                                  sql_quote_name(arena, &SQL_DUCKDB, view->schema),
                                  sql_quote_name(arena, &SQL_DUCKDB, view->name)));
    return bind_views(reader, selects.items, selects.count, error);
}

static bool read_relations(Reader *reader, Error *error)
{
    return each_row(reader, "SELECT system.main.current_database()", read_database, error) &&
           each_row(reader, embedded_text("db/duckdb/relations.sql"), read_relation, error) &&
           refresh_views(reader, error) &&
           each_row(reader, embedded_text("db/duckdb/columns.sql"), read_column, error) &&
           each_row(reader, embedded_text("db/duckdb/keys.sql"), read_key, error);
}

static bool read_other_objects(Reader *reader, Error *error)
{
    return each_row(reader,
                    "SELECT table_oid, sql FROM system.main.duckdb_indexes() WHERE is_unique",
                    read_unique_index, error) &&
           each_row(
               reader,
               "SELECT schema_name, type_name FROM system.main.duckdb_types() WHERE NOT internal",
               read_type, error) &&
           each_row(reader,
                    "SELECT function_name FROM system.main.duckdb_functions() WHERE NOT internal",
                    read_macro, error);
}

bool duck_discover(Catalog *catalog, DuckSession *session, bool is_of_files, const Task *task,
                   Error *error)
{
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GHashTable) relations = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) computed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) members = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {catalog, session, task, scratch, is_of_files, relations, computed, members};
    const char *version = session->library->library_version();
    catalog->engine = arena_printf(catalog->arena, "DuckDB %s", version + (*version == 'v'));
    catalog->is_of_files = is_of_files;
    VEC_PUSH(catalog->arena, &catalog->search_path, DEFAULT_SCHEMA);
    return read_relations(&reader, error) && (is_of_files || read_other_objects(&reader, error));
}
