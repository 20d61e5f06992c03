#include "test_catalog.h"

#include "db/sqlite_internal.h"
#include "guard/scope.h"

static const char SCHEMA[] =
    "CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, email TEXT, tier TEXT);"
    "CREATE TABLE orders (id INTEGER PRIMARY KEY, customer_id INTEGER REFERENCES customers,"
    "  placed TIMESTAMP NOT NULL, total NUMERIC(12,2) NOT NULL, weight REAL);"
    "CREATE TABLE lines (order_id INTEGER NOT NULL REFERENCES orders, position INTEGER NOT NULL,"
    "  quantity INTEGER NOT NULL, PRIMARY KEY (order_id, position));"
    "CREATE TABLE notes (order_id INTEGER, body TEXT, email TEXT);"
    "CREATE TABLE salaries (id INTEGER PRIMARY KEY, pay INTEGER);"
    "CREATE TABLE \"Größe\" (\"Name\" TEXT, \"名前\" TEXT, \"order\" INTEGER);"
    "CREATE VIEW contacts AS SELECT id, name, upper(email) AS address FROM customers;"
    "CREATE VIEW spending AS SELECT customer_id, sum(total) AS spent FROM orders GROUP BY 1;";

Guard test_guard(Arena *arena, const SqlDialect *dialect)
{
    Catalog *catalog = catalog_new(arena);
    sqlite3 *handle = NULL;
    sqlite3_open(":memory:", &handle);
    g_autofree char *schema =
        dialect->names & NAMES_FOLD_UPPER ? g_ascii_strup(SCHEMA, -1) : g_strdup(SCHEMA);
    g_assert_cmpint(sqlite3_exec(handle, schema, NULL, NULL, NULL), ==, SQLITE_OK);
    g_assert_true(sqlite_read_catalog(catalog, handle));
    sqlite3_close(handle);
    catalog->tables_keep_case = dialect == &SQL_MYSQL;
    if (dialect->names & NAMES_FOLD_UPPER) {
        catalog->search_path.items[0] = "MAIN";
        VEC_EACH (relation, catalog->relations)
            relation->schema = "MAIN";
    }
    VEC_EACH (relation, catalog->relations)
        relation->has_row_id &= dialect == &SQL_SQLITE;
    relation_find_column(catalog_find(catalog, "customers"), "email")->sensitive = true;

    Guard guard;
    ScopeRules rules = {0};
    VEC_PUSH(arena, &rules.exclude, "salaries");
    g_assert_true(scope_apply(&guard, catalog, dialect, &rules, &(Error){0}));
    return guard;
}
