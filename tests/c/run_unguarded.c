/* Gives SQL straight to a driver, with no guard before it, to show what the engine's own wall
 * stops.
 *
 * Usage: run_unguarded DATABASE SQL…
 * Prints a line of JSON for each: {"rows": N} or {"error": CODE, "message": …}. */
#include "base/json.h"
#include "db/database.h"

#include <stdio.h>

int main(int count, char **words)
{
    g_autoptr(Arena) arena = arena_new();
    DbTarget target;
    Error error;
    g_assert_true(count > 1 && db_target_parse(&target, arena, words[1], NULL, &error));
    Database *database = database_new(arena, &target, &error);
    g_assert_nonnull(database);
    for (int i = 2; i < count; i++) {
        Task task = task_within(&(Task){.arena = arena}, 60);
        ResultCollector collector = result_collector(arena, 1000, 1 << 20);
        json_t *outcome = database_run(database, words[i], &collector.sink, &task, &error)
                              ? json_pack("{si}", "rows", (int)collector.result.rows.count)
                              : json_pack("{ss, ss}", "error", error_code_name(error.code),
                                          "message", error.message);
        puts(json_text(arena, json_adopt(arena, outcome)));
    }
    return 0;
}
