/* The SQLite files that an index is kept in: private to their owner, and safe to delete. */
#pragma once

#include "base/task.h"

#include <sqlite3.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close)

/* Opens `path`, making it and its folder if need be; for NULL, a database in memory. The handle is
 * for one thread. */
sqlite3 *cache_file_open(const char *path, Error *error);

/* Reports the handle's last fault, and deletes its file if that is damaged. Returns false. */
bool cache_file_fail(sqlite3 *file, Error *error);

bool cache_file_run(sqlite3 *file, const char *sql, Error *error);
sqlite3_stmt *cache_file_prepare(sqlite3 *file, const char *sql, Error *error);

/* Runs a statement that gives no rows, and makes it ready to run again. */
bool cache_file_step(sqlite3_stmt *statement, Error *error);

/* Waits to be the only one at work on `path`, until `arena` is freed or the process dies. */
bool cache_file_lock(Arena *arena, const char *path, const Task *task, Error *error);
