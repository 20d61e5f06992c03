#include "retrieval/cache_file.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { LOCK_WAIT_MS = 10000 };

static int open_private(const char *path, int flags, Error *error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (!file_make_folder(folder, error))
        return -1;
    int file = open(path, O_CREAT | O_RDWR | O_CLOEXEC | flags, FILE_PRIVATE);
    if (file < 0)
        file_fail(error, "write", path);
    return file;
}

sqlite3 *cache_file_open(const char *path, Error *error)
{
    /* Closing a descriptor of a file that exists would drop another thread's locks on it. */
    if (path && !file_exists(path)) {
        int created = open_private(path, O_EXCL, error);
        if (created >= 0)
            close(created);
        else if (!file_exists(path))
            return NULL;
    }
    g_autoptr(sqlite3) file = NULL;
    if (sqlite3_open_v2(text_or(path, ":memory:"), &file,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK) {
        error_set(error, ERROR_IO, "could not open \"%s\": %s", text_or(path, "an index"),
                  sqlite3_errmsg(file));
        return NULL;
    }
    sqlite3_busy_timeout(file, LOCK_WAIT_MS);
    return g_steal_pointer(&file);
}

bool cache_file_fail(sqlite3 *file, Error *error)
{
    const char *path = text_or(sqlite3_db_filename(file, "main"), NULL);
    if (path && (sqlite3_errcode(file) == SQLITE_CORRUPT || sqlite3_errcode(file) == SQLITE_NOTADB))
        unlink(path);
    error_set(error, ERROR_IO, "could not use the index \"%s\": %s", text_or(path, "in memory"),
              sqlite3_errmsg(file));
    return error_hint(error, "Check the free space on its disk, or delete its folder.");
}

bool cache_file_run(sqlite3 *file, const char *sql, Error *error)
{
    return sqlite3_exec(file, sql, NULL, NULL, NULL) == SQLITE_OK || cache_file_fail(file, error);
}

sqlite3_stmt *cache_file_prepare(sqlite3 *file, const char *sql, Error *error)
{
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(file, sql, -1, &statement, NULL) != SQLITE_OK)
        cache_file_fail(file, error);
    return statement;
}

bool cache_file_step(sqlite3_stmt *statement, Error *error)
{
    bool ran = sqlite3_step(statement) == SQLITE_DONE ||
               cache_file_fail(sqlite3_db_handle(statement), error);
    sqlite3_reset(statement);
    return ran;
}

bool cache_file_lock(Arena *arena, const char *path, const Task *task, Error *error)
{
    int lock = open_private(arena_printf(arena, "%s.lock", path), 0, error);
    if (lock < 0)
        return false;
    file_adopt(arena, lock);
    return file_lock(lock, "another build of the index", task, error);
}
