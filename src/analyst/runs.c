#include "analyst/runs.h"

typedef struct {
    bool is_done, succeeded;
    CheckedResult checked;
    Error error;
} Run;

struct Runs {
    GMutex lock;
    GCond done;
    GHashTable *by_sql;
};

static void free_runs(void *opaque)
{
    Runs *runs = opaque;
    g_hash_table_unref(runs->by_sql);
    g_cond_clear(&runs->done);
    g_mutex_clear(&runs->lock);
}

Runs *runs_new(Arena *arena)
{
    Runs *runs = ARENA_NEW(arena, Runs);
    g_mutex_init(&runs->lock);
    g_cond_init(&runs->done);
    runs->by_sql = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return arena_defer(arena, free_runs, runs);
}

/* The finished run of `sql`; or a new one, which the caller must finish. */
static Run *claim(Runs *runs, const char *sql)
{
    HOLD_LOCK(&runs->lock);
    Run *run = g_hash_table_lookup(runs->by_sql, sql);
    while (run && !run->is_done)
        g_cond_wait(&runs->done, &runs->lock);
    if (!run)
        g_hash_table_insert(runs->by_sql, g_strdup(sql), run = g_new0(Run, 1));
    return run;
}

bool runs_fetch(CheckedResult *out, Runs *runs, const Request *request, const Statement *statement,
                const char *question, Error *error)
{
    Run *run = claim(runs, statement->sql);
    if (!run->is_done) {
        run->succeeded = check_and_fetch(&run->checked, request, statement, question, &run->error);
        HOLD_LOCK(&runs->lock);
        run->is_done = true;
        g_cond_broadcast(&runs->done);
    }
    *out = run->checked;
    if (!run->succeeded)
        *error = run->error;
    return run->succeeded;
}
