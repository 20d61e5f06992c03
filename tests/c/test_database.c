/* What the guard keeps from ever reaching a driver: the engine's own wall, and the pool.
 *
 * Usage: test_database DATABASE, where the database has a table called orders. */
#include "db/database.h"

enum { THREADS = 24, QUERIES_EACH = 20 };

static Database *database;

static bool try_sql(const char *sql, size_t max_rows, char **first_value, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    Task task = task_within(&(Task){.arena = arena}, 20);
    ResultCollector collector = result_collector(arena, max_rows, 1 << 20);
    bool ran = database_run(database, sql, &collector.sink, &task, error);
    if (first_value)
        *first_value =
            g_strdup(collector.result.rows.count ? collector.result.rows.items[0]->text : "");
    return ran;
}

static char *value_of(const char *sql)
{
    char *value = NULL;
    Error error = {0};
    try_sql(sql, 1, &value, &error);
    g_assert_cmpstr(error.message, ==, "");
    return value;
}

static void test_engine_refuses_writes(void)
{
    static const char *const writes[] = {
        "DELETE FROM orders",
        "CREATE TABLE scratch (a integer)",
        "CREATE TEMP TABLE scratch (a integer)",
        "SELECT 1; DELETE FROM orders",
        "COMMIT; DELETE FROM orders",
        "WITH gone AS (DELETE FROM refunds RETURNING id) SELECT * FROM gone",
        "VACUUM INTO 'copy.db'",
        "ATTACH ':memory:' AS other",
        "PRAGMA writable_schema = ON",
    };
    g_autofree char *before = value_of("SELECT COUNT(*) FROM orders");
    for (size_t i = 0; i < G_N_ELEMENTS(writes); i++) {
        Error error;
        g_assert_false(try_sql(writes[i], 1, NULL, &error));
        g_assert_cmpint(error.code, ==, ERROR_DATABASE);
    }
    g_autofree char *after = value_of("SELECT COUNT(*) FROM orders");
    g_assert_cmpstr(before, ==, after);
    g_assert_false(g_file_test("copy.db", G_FILE_TEST_EXISTS));
}

static void *query_repeatedly(void *number)
{
    for (int i = 0; i < QUERIES_EACH; i++) {
        g_autofree char *expected = g_strdup_printf("%d", *(int *)number * 1000 + i);
        g_autofree char *sql = g_strdup_printf("SELECT %s FROM orders", expected);
        g_autofree char *value = value_of(sql);
        g_assert_cmpstr(value, ==, expected);
    }
    return NULL;
}

static void test_threads_share_the_pool(void)
{
    GThread *threads[THREADS];
    int numbers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        threads[i] = g_thread_new("query", query_repeatedly, &numbers[i]);
    }
    for (int i = 0; i < THREADS; i++)
        g_thread_join(threads[i]);
}

static void test_connection_outlives_a_cap_and_an_error(void)
{
    Error error;
    g_autofree char *before = value_of("SELECT pg_backend_pid()");
    g_assert_true(try_sql("SELECT a.id FROM orders a, orders b, orders c", 5, NULL, &error));
    g_assert_false(try_sql("SELECT 1 / 0", 1, NULL, &error));
    g_autofree char *after = value_of("SELECT pg_backend_pid()");
    g_assert_cmpstr(before, ==, after);
}

static void test_settings_do_not_outlast_a_query(void)
{
    g_autofree char *set =
        value_of("SELECT set_config('default_transaction_read_only', 'on', false)");
    g_autofree char *later = value_of("SELECT current_setting('default_transaction_read_only')");
    g_assert_cmpstr(set, ==, "on");
    g_assert_cmpstr(later, ==, "off");
}

int main(int count, char **words)
{
    g_test_init(&count, &words, NULL);
    g_autoptr(Arena) arena = arena_new();
    DbTarget target;
    Error error;
    g_assert_true(count == 2 && db_target_parse(&target, arena, words[1], NULL, &error));
    database = database_new(arena, &target, &error);
    g_assert_nonnull(database);
    g_test_add_func("/wall/writes", test_engine_refuses_writes);
    g_test_add_func("/pool/threads", test_threads_share_the_pool);
    if (target.engine == ENGINE_POSTGRES) {
        g_test_add_func("/pool/reuse", test_connection_outlives_a_cap_and_an_error);
        g_test_add_func("/wall/settings", test_settings_do_not_outlast_a_query);
    }
    return g_test_run();
}
