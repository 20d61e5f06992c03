/* The SQLite driver: discovery. */
#include "db/sqlite_internal.h"

#include "base/text.h"
#include "sql/lexer.h"

typedef struct {
    Catalog *catalog;
    sqlite3 *handle;
    sqlite3_stmt *columns, *indexes, *references;
} Reader;

static const char *text_at(sqlite3_stmt *statement, int column)
{
    return (const char *)sqlite3_column_text(statement, column);
}

static sqlite3_stmt *rows_about(sqlite3_stmt *statement, const Relation *relation)
{
    sqlite3_reset(statement);
    sqlite3_bind_text(statement, 1, relation->name, -1, SQLITE_STATIC);
    return statement;
}

/* A name that is not a standard type's gets the affinity that SQLite would give it. */
static DataType stored_type(const Column *column)
{
    DataType type = column->type;
    type.single_precision = false;
    if (type.kind != TYPE_OTHER && type.kind != TYPE_ARRAY)
        return type;
    g_autofree char *name = g_ascii_strdown(column->declared_type, -1);
    if (strstr(name, "int"))
        return DATA_TYPE(TYPE_INTEGER);
    if (strstr(name, "char") || strstr(name, "clob") || strstr(name, "text"))
        return DATA_TYPE(TYPE_TEXT);
    return DATA_TYPE(strstr(name, "real") || strstr(name, "floa") || strstr(name, "doub")
                         ? TYPE_FLOAT
                         : TYPE_UNKNOWN);
}

/* The text after the first AS outside parentheses, from `token` to the end of its list element. */
static const char *text_after_as(Arena *arena, const char *ddl, const SqlToken *token,
                                 bool enclosed)
{
    for (; token->kind != TOKEN_END; token += token->closer + 1) {
        if (!sql_token_is(token, "AS"))
            continue;
        const SqlToken *next = token + 1;
        return enclosed
                   ? arena_strndup(arena, ddl + next->offset, next[next->closer].end - next->offset)
                   : arena_strdup(arena, ddl + next->offset);
    }
    return NULL;
}

/* No pragma gives a generated column's expression, so it is cut out of the table's definition. */
static const char *generating_expression(Arena *arena, const char *ddl, const Column *column)
{
    g_autoptr(Arena) scratch = arena_new();
    const SqlToken *token = sql_tokenize(scratch, &SQL_SQLITE, ddl).items;
    while (token->kind != TOKEN_END && !sql_token_is(token, "("))
        token++;
    token += token->kind != TOKEN_END;
    for (size_t commas = 0; commas < column->index && token->kind != TOKEN_END;
         token += token->closer + 1)
        commas += sql_token_is(token, ",");
    return text_or(text_after_as(arena, ddl, token, true), arena_strdup(arena, ddl));
}

static void read_columns(Reader *reader, Relation *relation, const char *ddl)
{
    enum { NAME, TYPE, NOT_NULL, KEY_POSITION, HIDDEN };
    Arena *arena = reader->catalog->arena;
    sqlite3_stmt *row = rows_about(reader->columns, relation);
    IndexList key_positions = {0};
    int step;
    while ((step = sqlite3_step(row)) == SQLITE_ROW) {
        Column *column =
            catalog_add_column(reader->catalog, relation, text_at(row, NAME), text_at(row, TYPE));
        column->type = stored_type(column);
        column->nullable = !sqlite3_column_int(row, NOT_NULL);
        column->hidden = sqlite3_column_int(row, HIDDEN) == 1;
        if (sqlite3_column_int(row, HIDDEN) > 1)
            column->generated = generating_expression(arena, ddl, column);
        VEC_PUSH(arena, &key_positions, (size_t)sqlite3_column_int(row, KEY_POSITION));
    }
    /* A view over a table that is gone, or a virtual table whose module is missing. */
    relation->forbidden = step != SQLITE_DONE;
    for (size_t position = 1; position == relation->primary_key.count + 1; position++)
        for (size_t i = 0; i < key_positions.count; i++)
            if (key_positions.items[i] == position)
                VEC_PUSH(arena, &relation->primary_key, relation->columns.items[i]);
}

static void read_keys(Reader *reader, Relation *relation, bool may_have_index)
{
    enum { ORIGIN, POSITION, COLUMN };
    Arena *arena = reader->catalog->arena;
    bool key_has_index = false;
    for (sqlite3_stmt *row = rows_about(reader->indexes, relation);
         may_have_index && sqlite3_step(row) == SQLITE_ROW;) {
        key_has_index |= text_equal(text_at(row, ORIGIN), "pk");
        if (sqlite3_column_int(row, POSITION) == 0)
            VEC_PUSH(arena, &relation->unique_keys, (ColumnList){0});
        VEC_PUSH(arena, &relation->unique_keys.items[relation->unique_keys.count - 1],
                 relation->columns.items[sqlite3_column_int(row, COLUMN)]);
    }
    if (relation->primary_key.count == 1 && !key_has_index) {
        relation->row_id = relation->primary_key.items[0];
        relation->row_id->nullable = false;
        VEC_PUSH(arena, &relation->unique_keys, relation->primary_key);
    }
}

static void add_if_whole(Catalog *catalog, Relation *relation, const ForeignKey *key, size_t width)
{
    if (width > 0 && key->columns.count == width && key->target_columns.count == width)
        VEC_PUSH(catalog->arena, &relation->foreign_keys, *key);
}

/* SQLite does not check that a reference's table and columns exist, so some do not. */
static void read_references(Reader *reader, Relation *relation)
{
    enum { POSITION, TARGET, FROM, TO };
    Catalog *catalog = reader->catalog;
    ForeignKey key = {0};
    size_t width = 0;
    for (sqlite3_stmt *row = rows_about(reader->references, relation);
         sqlite3_step(row) == SQLITE_ROW; width++) {
        if (sqlite3_column_int(row, POSITION) == 0) {
            add_if_whole(catalog, relation, &key, width);
            key = (ForeignKey){.target = catalog_namesakes(catalog, text_at(row, TARGET))};
            width = 0;
        }
        Column *from = relation_find_column(relation, text_at(row, FROM));
        Column *to = NULL;
        if (key.target && text_at(row, TO))
            to = relation_find_column(key.target, text_at(row, TO));
        else if (key.target && width < key.target->primary_key.count)
            to = key.target->primary_key.items[width];
        if (from && to) {
            VEC_PUSH(catalog->arena, &key.columns, from);
            VEC_PUSH(catalog->arena, &key.target_columns, to);
        }
    }
    add_if_whole(catalog, relation, &key, width);
}

static void read_relation(Reader *reader, const char *name, const char *type, const char *ddl,
                          bool has_index)
{
    Catalog *catalog = reader->catalog;
    RelationKind kind = text_equal(type, "view")                   ? RELATION_VIEW
                        : g_str_has_prefix(ddl, "CREATE VIRTUAL ") ? RELATION_EXTERNAL
                                                                   : RELATION_TABLE;
    Relation *relation = catalog_add_relation(catalog, "main", name, kind);
    read_columns(reader, relation, ddl);
    if (kind == RELATION_VIEW) {
        g_autoptr(Arena) scratch = arena_new();
        relation->definition = text_after_as(catalog->arena, ddl,
                                             sql_tokenize(scratch, &SQL_SQLITE, ddl).items, false);
        return;
    }
    relation->has_row_id = sqlite3_table_column_metadata(reader->handle, "main", name, "_rowid_",
                                                         NULL, NULL, NULL, NULL, NULL) == SQLITE_OK;
    if (kind == RELATION_TABLE)
        read_keys(reader, relation,
                  has_index || !relation->has_row_id || relation_find_column(relation, "_rowid_"));
}

static bool prepare(sqlite3 *handle, sqlite3_stmt **out, const char *sql)
{
    return sqlite3_prepare_v2(handle, sql, -1, out, NULL) == SQLITE_OK;
}

/* A virtual table's shadow tables are left out: they would be a way round its policy. The last
 * two columns spare most tables a pragma, which costs a statement each time. */
static const char RELATIONS[] =
    "SELECT name, type, sql, name COLLATE NOCASE IN (SELECT tbl_name FROM sqlite_master WHERE type "
    "= 'index'), "
    "sql LIKE '%references%' FROM sqlite_master "
    "WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\' AND ("
    "  NOT EXISTS (SELECT 1 FROM sqlite_master WHERE type = 'table' AND rootpage = 0) OR"
    "  name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow')) "
    "ORDER BY name";
static const char COLUMNS[] =
    "SELECT name, type, \"notnull\", pk, hidden FROM pragma_table_xinfo(?1)";
static const char INDEXES[] =
    "SELECT l.origin, i.seqno, i.cid FROM pragma_index_list(?1) l, pragma_index_info(l.name) i "
    "WHERE l.\"unique\" AND NOT l.partial "
    "AND NOT EXISTS (SELECT 1 FROM pragma_index_info(l.name) WHERE cid < 0)";
static const char REFERENCES[] =
    "SELECT seq, \"table\", \"from\", \"to\" FROM pragma_foreign_key_list(?1)";

bool sqlite_read_catalog(Catalog *catalog, sqlite3 *handle)
{
    g_autoptr(sqlite3_stmt) relations = NULL;
    g_autoptr(sqlite3_stmt) columns = NULL;
    g_autoptr(sqlite3_stmt) indexes = NULL;
    g_autoptr(sqlite3_stmt) references = NULL;
    if (!prepare(handle, &relations, RELATIONS) || !prepare(handle, &columns, COLUMNS) ||
        !prepare(handle, &indexes, INDEXES) || !prepare(handle, &references, REFERENCES))
        return false;
    catalog->engine = arena_printf(catalog->arena, "SQLite %s", sqlite3_libversion());
    VEC_PUSH(catalog->arena, &catalog->search_path, "main");
    Reader reader = {catalog, handle, columns, indexes, references};
    RelationList referring = {0};
    int step;
    while ((step = sqlite3_step(relations)) == SQLITE_ROW)
        if (g_utf8_validate(text_at(relations, 0), -1, NULL)) {
            g_autofree char *ddl = g_utf8_make_valid(text_at(relations, 2), -1);
            read_relation(&reader, text_at(relations, 0), text_at(relations, 1), ddl,
                          sqlite3_column_int(relations, 3));
            if (sqlite3_column_int(relations, 4))
                VEC_PUSH(catalog->arena, &referring,
                         catalog->relations.items[catalog->relations.count - 1]);
        }
    if (step != SQLITE_DONE)
        return false;
    VEC_EACH (relation, referring)
        if (relation->kind == RELATION_TABLE)
            read_references(&reader, relation);
    return true;
}
