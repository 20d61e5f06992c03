/* Feeds the lexer, parser, binder, guard and printer, in each dialect. Beyond not crashing, what is
 * admitted must print as SQL that is admitted too, and that then prints the same. */
#include "test_catalog.h"

#include "sql/keys.h"
#include "sql/parser.h"
#include "sql/printer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void try_dialect(Arena *arena, const Guard *guard, const char *sql)
{
    Error error;
    SqlQuery *query = sql_parse(arena, guard->dialect, sql, &error);
    if (!query)
        return;
    sql_print(arena, guard->dialect, query, NULL);
    query = guard_admit(arena, guard, sql, &error);
    if (!query)
        return;
    sql_find_keys(arena, query);
    const char *printed = sql_print(arena, guard->dialect, query, NULL);
    const SqlQuery *again = guard_admit(arena, guard, printed, &error);
    /* An assertion aborts, which libFuzzer catches, and so keeps the input. */
    if (!again && error.code != ERROR_LIMIT)
        g_assert_cmpstr(error.message, ==, printed);
    if (again)
        g_assert_cmpstr(sql_print(arena, guard->dialect, again, NULL), ==, printed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Arena *lasting;
    static VEC(Guard) guards;
    if (!lasting) {
        lasting = arena_new();
        for (const SqlDialect *const *dialect = SQL_DIALECTS; *dialect; dialect++)
            VEC_PUSH(lasting, &guards, test_guard(lasting, *dialect));
    }
    g_autoptr(Arena) arena = arena_new();
    VEC_EACH (guard, guards)
        try_dialect(arena, &guard, arena_strndup(arena, (const char *)data, size));
    return 0;
}
