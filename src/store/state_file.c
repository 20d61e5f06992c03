/* At rest the file has SQLite's rollback journal, since a write-ahead log needs files beside it
 * even to read, and does not work on a network home folder. But with a log, a commit need not wait
 * for the disk, nor readers for a commit. So a connection that keeps writing to a local disk starts
 * one, and whichever closes last ends it. */
#include "store/state_file.h"

#include "base/file.h"
#include "base/text.h"
#include "store/local_disk.h"

#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

/* More than one command makes. */
enum { WRITES_BEFORE_A_LOG = 4 };

typedef struct {
    sqlite3 *handle;
    const char *path;
    Task waiting; /* how long the present statement may wait for a lock */
    size_t writes;
} StateFile;

/* SQLite's own handler sleeps longer each time, and so starves whoever has waited longest. */
static int wait_for_lock(void *opaque, G_GNUC_UNUSED int tries)
{
    enum { PAUSE_MICROSECONDS = 1000 };
    g_usleep(PAUSE_MICROSECONDS);
    return !task_should_stop(&((StateFile *)opaque)->waiting);
}

static StateOutcome fail(const StateFile *file, const Task *task, Error *error)
{
    int code = sqlite3_errcode(file->handle);
    const char *reason = sqlite3_errmsg(file->handle);
    if (!task_check(task, "the wait for the state file", error))
        return STATE_FAILED;
    error_set(error, ERROR_IO, "could not use the state file \"%s\": %s", file->path, reason);
    error_hint(error, code == SQLITE_BUSY ? "Another process holds its lock. Try again."
                      : code == SQLITE_CORRUPT || code == SQLITE_NOTADB
                          ? "Restore it from a backup, or move it away to start with no state."
                          : "Check its permissions and the free space on its disk.");
    if (sqlite3_extended_errcode(file->handle) == SQLITE_READONLY_DBMOVED)
        return STATE_LOST;
    return g_str_has_prefix(reason, "no such table")            ? STATE_ABSENT
           : code == SQLITE_READONLY || code == SQLITE_CANTOPEN ? STATE_READ_ONLY
                                                                : STATE_FAILED;
}

static void bind_parameters(sqlite3_stmt *prepared, const StateStatement *statement)
{
    for (int i = 1; i <= sqlite3_bind_parameter_count(prepared); i++) {
        size_t number = g_ascii_strtoull(sqlite3_bind_parameter_name(prepared, i) + 1, NULL, 10);
        g_assert(number >= 1 && number <= statement->count);
        sqlite3_bind_text(prepared, i, statement->parameters[number - 1], -1, SQLITE_STATIC);
    }
}

static bool add_rows(StateRows *rows, Arena *arena, sqlite3_stmt *prepared)
{
    int step = 0;
    while ((step = sqlite3_step(prepared)) == SQLITE_ROW) {
        const char **row = ARENA_ARRAY(arena, const char *, (size_t)sqlite3_column_count(prepared));
        for (int i = 0; i < sqlite3_column_count(prepared); i++)
            row[i] = arena_strdup(arena, (const char *)sqlite3_column_text(prepared, i));
        VEC_PUSH(arena, rows, row);
    }
    return step == SQLITE_DONE;
}

/* SQLite looks for itself only when it opens a rollback journal. */
static bool has_moved(const StateFile *file)
{
    int moved = 0;
    sqlite3_file_control(file->handle, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved;
}

static StateOutcome run(StateRows *rows, void *opaque, StateStatement statement, const Task *task,
                        Error *error)
{
    StateFile *file = opaque;
    if (sqlite3_get_autocommit(file->handle) && has_moved(file)) {
        error_set(error, ERROR_IO, "the state file \"%s\" was moved while in use", file->path);
        return STATE_LOST;
    }
    file->waiting = task_within(task, STATE_LOCK_SECONDS);
    for (const char *rest = statement.sql; *rest;) {
        g_autoptr(sqlite3_stmt) prepared = NULL;
        if (sqlite3_prepare_v2(file->handle, rest, -1, &prepared, &rest) != SQLITE_OK)
            return fail(file, task, error);
        bind_parameters(prepared, &statement);
        if (prepared && !add_rows(rows, task->arena, prepared))
            return fail(file, task, error);
    }
    return STATE_DONE;
}

/* Runs a journal_mode pragma, which changes nothing if another connection is in its way. Returns
 * whether the file then has a log. */
static bool has_log_after(StateFile *file, const char *pragma)
{
    g_autoptr(sqlite3_stmt) prepared = NULL;
    file->waiting = task_within(&(Task){0}, 0);
    return sqlite3_prepare_v2(file->handle, pragma, -1, &prepared, NULL) == SQLITE_OK &&
           sqlite3_step(prepared) == SQLITE_ROW &&
           text_equal((const char *)sqlite3_column_text(prepared, 0), "wal") &&
           sqlite3_step(prepared) == SQLITE_DONE;
}

void state_file_prepare_write(void *connection, bool must_sync)
{
    StateFile *file = connection;
    if (++file->writes <= WRITES_BEFORE_A_LOG || has_moved(file))
        return;
    bool has_log =
        has_log_after(file, "PRAGMA journal_mode") ||
        (local_disk_holds(file->path) && has_log_after(file, "PRAGMA journal_mode = WAL"));
    sqlite3_exec(file->handle,
                 has_log && !must_sync ? "PRAGMA synchronous = NORMAL"
                                       : "PRAGMA synchronous = FULL",
                 NULL, NULL, NULL);
}

static void close_file(void *opaque)
{
    StateFile *file = opaque;
    if (!has_moved(file) && has_log_after(file, "PRAGMA journal_mode"))
        has_log_after(file, "PRAGMA journal_mode = DELETE");
    sqlite3_close(file->handle);
    g_free(file);
}

static bool create(const char *path, Error *error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (!file_make_folder(folder, error))
        return false;
    int created = open(path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, FILE_PRIVATE);
    if (created >= 0)
        close(created);
    return created >= 0 || errno == EEXIST || file_fail(error, "create", path);
}

static StateOutcome open_file(void **out, const DbTarget *target, bool may_create, const Task *task,
                              Error *error)
{
    if (!may_create && !file_exists(target->location)) {
        file_fail(error, "find", target->location);
        return STATE_ABSENT;
    }
    if (may_create && !create(target->location, error))
        return STATE_FAILED;
    StateFile *file = g_new0(StateFile, 1);
    file->path = target->location;
    /* This falls back to reading alone when the file is write-protected. */
    if (sqlite3_open_v2(file->path, &file->handle, SQLITE_OPEN_READWRITE, NULL) != SQLITE_OK) {
        fail(file, task, error);
        sqlite3_close(file->handle);
        g_free(file);
        return STATE_FAILED;
    }
    sqlite3_busy_handler(file->handle, wait_for_lock, file);
    sqlite3_db_config(file->handle, SQLITE_DBCONFIG_ENABLE_FKEY, 1, NULL);
    *out = file;
    return STATE_DONE;
}

const StateDriver STATE_FILE = {open_file,
                                close_file,
                                run,
                                .begin_reading = "BEGIN",
                                .begin_writing = "BEGIN IMMEDIATE",
                                .create_namespace = ""};
