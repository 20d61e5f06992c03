/* Times parsing and binding. Reads a JSON array of queries from standard input, and
 * prints the median microseconds that each took, or -1 if it was refused.
 *
 * Usage: bench_bind DATABASE */
#include "base/file.h"
#include "base/json.h"
#include "db/database.h"
#include "guard/guard.h"

#include <stdlib.h>

enum { BATCHES = 5, RUNS_PER_BATCH = 40, LARGEST_INPUT = 64 << 20 };

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double time_query(const Guard *guard, const char *sql)
{
    double batches[BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
        int64_t start = g_get_monotonic_time();
        for (int run = 0; run < RUNS_PER_BATCH; run++) {
            g_autoptr(Arena) arena = arena_new();
            Error error;
            if (!guard_admit(arena, guard, sql, &error))
                return -1;
        }
        batches[batch] = milliseconds_since(start) * 1000 / RUNS_PER_BATCH;
    }
    qsort(batches, BATCHES, sizeof *batches, ascending);
    return batches[BATCHES / 2];
}

int main(int count, char **words)
{
    g_autoptr(Arena) arena = arena_new();
    DbTarget target;
    Error error = {.message = "usage: bench_bind DATABASE"};
    Database *database = count == 2 && db_target_parse(&target, arena, words[1], NULL, &error)
                             ? database_new(arena, &target, &error)
                             : NULL;
    const Catalog *catalog =
        database ? database_discover(arena, database, &(Task){.arena = arena}, &error) : NULL;
    if (!catalog) {
        g_printerr("%s\n", error.message);
        return EXIT_FAILED;
    }
    Guard guard = {.dialect = database_dialect(database), .catalog = catalog};
    StringList queries = json_to_strings(
        arena, json_parse(arena, file_read_stream(arena, stdin, LARGEST_INPUT)->str));
    VEC_EACH (sql, queries)
        printf("%.3f\n", time_query(&guard, sql));
    return EXIT_DONE;
}
