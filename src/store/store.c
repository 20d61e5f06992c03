#include "store/store.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/task.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

enum { LOCK_WAIT_MS = 10000 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

struct Store {
    const char *folder, *path;
    GMutex lock;
    sqlite3 *handle; /* NULL until first used */
};

static void close_store(void *opaque)
{
    Store *store = opaque;
    sqlite3_close(store->handle);
    g_mutex_clear(&store->lock);
}

Store *store_new(Arena *arena, const char *folder, G_GNUC_UNUSED const char *url)
{
    Store *store = ARENA_NEW(arena, Store);
    store->folder = arena_strdup(arena, folder);
    store->path = file_join(arena, folder, "state.db");
    g_mutex_init(&store->lock);
    return arena_defer(arena, close_store, store);
}

static bool fail(const Store *store, Error *error)
{
    error_set(error, ERROR_IO, "could not use the state file \"%s\": %s", store->path,
              sqlite3_errmsg(store->handle));
    return error_hint(error, "Check its permissions and the free space on its disk.");
}

static bool execute(const Store *store, const char *sql, Error *error)
{
    return sqlite3_exec(store->handle, sql, NULL, NULL, NULL) == SQLITE_OK || fail(store, error);
}

static bool run(StringList *row, Arena *arena, const Store *store, const char *sql,
                const char *const *parameters, size_t count, Error *error)
{
    g_autoptr(sqlite3_stmt) statement = NULL;
    if (sqlite3_prepare_v2(store->handle, sql, -1, &statement, NULL) != SQLITE_OK)
        return fail(store, error);
    for (size_t i = 0; i < count; i++) {
        int position = sqlite3_bind_parameter_index(statement, arena_printf(arena, "$%zu", i + 1));
        sqlite3_bind_text(statement, position, parameters[i], -1, SQLITE_STATIC);
    }
    int step = sqlite3_step(statement);
    for (int i = 0; row && step == SQLITE_ROW && i < sqlite3_column_count(statement); i++)
        VEC_PUSH(arena, row, arena_strdup(arena, (const char *)sqlite3_column_text(statement, i)));
    return step == SQLITE_ROW || step == SQLITE_DONE || fail(store, error);
}

/* Applies, in one transaction, each numbered migration that the file has not had. */
static bool migrate(Arena *arena, const Store *store, Error *error)
{
    StringList row = {0};
    if (!execute(store,
                 "BEGIN IMMEDIATE; CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)",
                 error) ||
        !run(&row, arena, store, "SELECT COUNT(*) FROM migrations", NULL, 0, error))
        return false;
    int64_t applied = row.count ? g_ascii_strtoll(row.items[0], NULL, 10) : 0;
    int64_t known = 0;
    for (const EmbeddedFile *file = EMBEDDED_FILES; file->path; file++)
        if (g_str_has_prefix(file->path, "store/migrations/") && ++known > applied &&
            !(execute(store, file->text, error) &&
              run(NULL, arena, store, "INSERT INTO migrations VALUES ($1)", &file->path, 1, error)))
            return false;
    if (applied > known) {
        error_set(error, ERROR_CONFIG, "\"%s\" was written by a newer version of Querent",
                  store->path);
        return error_hint(error, "Upgrade Querent.");
    }
    return execute(store, "COMMIT", error);
}

static bool open_store(Arena *arena, Store *store, Error *error)
{
    if (!file_make_folder(store->folder, error))
        return false;
    int created = open(store->path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, FILE_PRIVATE);
    if (created >= 0)
        close(created);
    bool opened =
        (sqlite3_open_v2(store->path, &store->handle, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK &&
         sqlite3_busy_timeout(store->handle, LOCK_WAIT_MS) == SQLITE_OK) ||
        fail(store, error);
    if (opened && migrate(arena, store, error))
        return true;
    sqlite3_close(g_steal_pointer(&store->handle));
    return false;
}

bool store_run(StringList *row, Arena *arena, Store *store, const char *sql,
               const char *const *parameters, size_t count, Error *error)
{
    HOLD_LOCK(&store->lock);
    return (store->handle || open_store(arena, store, error)) &&
           run(row, arena, store, sql, parameters, count, error);
}
