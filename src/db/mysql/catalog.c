/* Discovery. Each of the server's databases is a schema. The server lists only what the user has
 * some right to, so a view that reads anything else cannot be bound, and is opaque. */
#include "db/mysql/maria.h"

#include "base/embedded.h"
#include "base/text.h"
#include "db/discovery.h"
#include "sql/lexer.h"

/* Storage engines whose rows come from other tables or servers, and whose keys prove nothing. */
static const char BORROWING_ENGINES[] = "MRG_MyISAM FEDERATED CONNECT SPIDER SPHINX OQGRAPH";

/* `name` is a schema, and the value after it a table. */
static Relation *relation_named(const Catalog *catalog, const Value *name)
{
    bool (*same)(const char *, const char *) =
        catalog->tables_keep_case ? text_equal : text_equal_folded;
    Relation *relation = catalog_namesakes(catalog, name[1].text);
    while (relation &&
           !(same(relation->schema, name[0].text) && same(relation->name, name[1].text)))
        relation = relation->namesake;
    return relation;
}

static const char *keep_unless_empty(Catalog *catalog, const Value *value)
{
    return value->length ? discovery_keep(catalog, value) : NULL;
}

static void read_session(void *opaque, const Value *row)
{
    enum { VERSION, DATABASE, FOLDS_TABLE_NAMES, PRIVILEGED };
    Catalog *catalog = opaque;
    const char *version = row[VERSION].text;
    catalog->engine =
        arena_printf(catalog->arena, "%s %.*s", strstr(version, "MariaDB") ? "MariaDB" : "MySQL",
                     (int)strcspn(version, "-"), version);
    catalog->database = arena_strdup(catalog->arena, row[DATABASE].text);
    catalog->tables_keep_case = text_equal(row[FOLDS_TABLE_NAMES].text, "0");
    catalog->privileged = text_equal(row[PRIVILEGED].text, "1");
    if (*catalog->database)
        VEC_PUSH(catalog->arena, &catalog->search_path, catalog->database);
}

static void read_function(void *opaque, const Value *row)
{
    Catalog *catalog = opaque;
    VEC_PUSH(catalog->arena, &catalog->overloaded_functions, discovery_keep(catalog, row));
}

static void read_relation(void *opaque, const Value *row)
{
    enum { SCHEMA, NAME, TYPE, ENGINE, ROWS, COMMENT };
    Catalog *catalog = opaque;
    RelationKind kind = text_equal(row[TYPE].text, "VIEW")                   ? RELATION_VIEW
                        : text_in_words(row[ENGINE].text, BORROWING_ENGINES) ? RELATION_EXTERNAL
                                                                             : RELATION_TABLE;
    Relation *relation = catalog_add_relation(catalog, row[SCHEMA].text, row[NAME].text, kind);
    relation->needs_schema = !*catalog->database;
    relation->forbidden = true; /* until a column proves readable */
    if (kind == RELATION_VIEW)
        return;
    relation->description = keep_unless_empty(catalog, &row[COMMENT]);
    /* InnoDB says 0 until it has sampled a table. */
    int64_t rows = g_ascii_strtoll(row[ROWS].text, NULL, 10);
    relation->estimated_rows = rows > 0 ? rows : -1;
}

/* The definition is empty for a user without SHOW VIEW. */
static void read_view(void *catalog, const Value *row)
{
    enum { SCHEMA, NAME, DEFINITION };
    Relation *view = relation_named(catalog, &row[SCHEMA]);
    if (view)
        view->definition = keep_unless_empty(catalog, &row[DEFINITION]);
}

/* The labels of enum('a','b'). The server's catalog has ? for a character past U+FFFF. */
static StringList labels_of(Arena *arena, const char *declaration)
{
    StringList labels = {0};
    if (strchr(declaration, '?'))
        return labels;
    g_autoptr(Arena) scratch = arena_new();
    SqlTokens tokens = sql_tokenize(scratch, &SQL_MYSQL, declaration);
    VEC_EACH (token, tokens)
        if (token.kind == TOKEN_STRING)
            VEC_PUSH(arena, &labels, arena_strdup(arena, token.text));
    return labels;
}

/* Corrects the types whose names mean something else, or nothing, in standard SQL. */
static void settle_type(Arena *arena, Column *column, const char *name)
{
    if (text_in_words(name, "bit year"))
        column->type = DATA_TYPE(TYPE_INTEGER);
    else if (text_equal(name, "timestamp"))
        column->type = DATA_TYPE(TYPE_TIMESTAMP_TZ);
    else if (text_in_words(name, "enum set inet4 inet6"))
        column->type = DATA_TYPE(TYPE_TEXT);
    if (text_equal(name, "enum"))
        column->valid_values = labels_of(arena, column->declared_type);
}

static void read_column(void *opaque, const Value *row)
{
    enum { SCHEMA, TABLE, NAME, TYPE, DECLARED, NULLABLE, RIGHTS, EXTRA, GENERATED, COMMENT };
    Catalog *catalog = opaque;
    Relation *relation = relation_named(catalog, &row[SCHEMA]);
    if (!relation)
        return;
    Column *column = catalog_add_column(catalog, relation, row[NAME].text, row[DECLARED].text);
    settle_type(catalog->arena, column, row[TYPE].text);
    column->nullable = text_equal(row[NULLABLE].text, "YES");
    column->forbidden = !strstr(row[RIGHTS].text, "select");
    column->hidden = strstr(row[EXTRA].text, "INVISIBLE");
    column->generated = keep_unless_empty(catalog, &row[GENERATED]);
    column->description = keep_unless_empty(catalog, &row[COMMENT]);
    relation->forbidden &= column->forbidden;
}

static ColumnList columns_named(Catalog *catalog, const Relation *relation, const Value *names)
{
    StringList list = discovery_split(catalog, names);
    return discovery_columns(catalog, relation, &list);
}

static void read_key(void *catalog, const Value *row)
{
    enum { SCHEMA, TABLE, INDEX, COLUMNS };
    Relation *relation = relation_named(catalog, &row[SCHEMA]);
    if (relation && relation->kind == RELATION_TABLE)
        discovery_add_key(catalog, relation, columns_named(catalog, relation, &row[COLUMNS]),
                          text_equal(row[INDEX].text, "PRIMARY"));
}

/* An engine that does not enforce foreign keys does not keep them. But InnoDB lets one point at
 * columns that are not unique, and a join along that would repeat rows. */
static void read_reference(void *catalog, const Value *row)
{
    enum { SCHEMA, TABLE, COLUMNS, TARGET_SCHEMA, TARGET, TARGET_COLUMNS };
    Relation *relation = relation_named(catalog, &row[SCHEMA]);
    ForeignKey key = {.columns = columns_named(catalog, relation, &row[COLUMNS]),
                      .target = relation_named(catalog, &row[TARGET_SCHEMA])};
    key.target_columns = columns_named(catalog, key.target, &row[TARGET_COLUMNS]);
    if (columns_are_unique(&key.target_columns))
        discovery_add_reference(catalog, relation, key);
}

bool maria_discover(Catalog *catalog, void *connection, const Task *task, Error *error)
{
    static const struct {
        const char *query;
        void (*read)(void *catalog, const Value *row);
    } steps[] = {
        {"db/mysql/session.sql", read_session},      {"db/mysql/functions.sql", read_function},
        {"db/mysql/relations.sql", read_relation},   {"db/mysql/views.sql", read_view},
        {"db/mysql/columns.sql", read_column},       {"db/mysql/keys.sql", read_key},
        {"db/mysql/references.sql", read_reference},
    };
    g_autoptr(Arena) arena = arena_new();
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        const char *in_scope =
            catalog->search_path.count
                ? "= DATABASE()"
                : "NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')";
        const char *sql =
            embedded_fill(arena, steps[i].query, "in_scope", in_scope, "separator", "\x1f", NULL);
        if (!discovery_each_row(maria_run, connection, sql, steps[i].read, catalog, task, error))
            return false;
    }
    return true;
}
