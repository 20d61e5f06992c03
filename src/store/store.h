/* Querent's own state: a SQLite file, or a PostgreSQL database that several machines share. Its SQL
 * must run on both. Safe to share between threads and processes, and to kill at any moment.
 *
 * Rows are in the task's arena. A connection that turns out to be lost is replaced. */
#pragma once

#include "db/state_driver.h"

typedef struct Store Store;

/* Touches nothing yet. The state is at the postgres:// `url`, or in `folder` when that is NULL. The
 * arena closes the store. */
Store *store_new(Arena *arena, const char *folder, const char *url);

/* The same state through a connection of its own, so that neither waits for the other's turn.
 * `store` must outlive it. */
Store *store_twin(Arena *arena, const Store *store);

/* A StateStatement with the given parameters, which lasts until the enclosing block ends. */
#define STORE_SQL(sql, ...)                                      \
    ((StateStatement){(sql), (const char *const[]){__VA_ARGS__}, \
                      sizeof(const char *[]){__VA_ARGS__} / sizeof(const char *)})

/* The same statement with its list of parameters in the arena, so that it outlasts the block. */
StateStatement store_keep(Arena *arena, StateStatement statement);

/* Runs one query. State that does not exist yet has no rows, and is not created. */
bool store_read(StateRows *out, const Task *task, Store *store, StateStatement query, Error *error);

/* Runs all of the statements or none, with no other writer between them. `out` may be NULL, and
 * receives the rows that they return. */
bool store_write(StateRows *out, const Task *task, Store *store, const StateStatement *statements,
                 size_t count, Error *error);

/* Like store_write, but may return before the disk has it. It is seen at once, and survives a kill.
 * A power cut or a crash of PostgreSQL may undo it, whole. */
bool store_jot(const Task *task, Store *store, const StateStatement *statements, size_t count,
               Error *error);

/* The name under which to keep what belongs to a database, however its path or URL was spelt. */
const char *store_database_key(Arena *arena, const Store *store, const DbTarget *target,
                               const Catalog *catalog);

/* The real present, in UTC, as ISO 8601 text that sorts by time. */
const char *store_timestamp(Arena *arena);

/* The same for a moment in microseconds since 1970. */
const char *store_timestamp_of(Arena *arena, int64_t microseconds);

/* "sqlite" or "postgres". */
const char *store_engine(const Store *store);

/* Whether the state can be read, or has yet to be created. */
bool store_check(const Task *task, Store *store, Error *error);

/* A whole number as a parameter, and back from a column, in which NULL is 0. */
const char *store_integer(Arena *arena, int64_t number);
int64_t store_to_integer(const char *column);
