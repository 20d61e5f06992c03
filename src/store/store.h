/* Querent's own state: a SQLite file, private to its owner, that is created and migrated on first
 * use. Safe to share between threads and processes. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct Store Store;

/* Touches nothing yet. The arena closes the store. */
Store *store_new(Arena *arena, const char *folder, const char *url);

/* Runs one statement whose parameters $1, $2… are `count` texts, any of which may be NULL. If `row`
 * is not NULL, it receives the first row as texts in `arena`, and stays empty when there is none.
 */
bool store_run(StringList *row, Arena *arena, Store *store, const char *sql,
               const char *const *parameters, size_t count, Error *error);
