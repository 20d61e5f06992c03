/* Where a database is. The password is kept apart, so that everything else can be shown. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef enum {
    ENGINE_SQLITE,
    ENGINE_DUCKDB,
    ENGINE_FILES, /* a CSV or Parquet file, or a folder of them */
    ENGINE_POSTGRES,
    ENGINE_MYSQL,
    ENGINE_TRINO,
    ENGINE_SNOWFLAKE,
} DbEngine;

typedef struct {
    DbEngine engine;
    const char *location;   /* an absolute path, or a URL without its password */
    const char *password;   /* or a token, or a key's passphrase; may be NULL */
    const char *zone;       /* the time zone of its sessions */
    const char *date_order; /* of files: "dmy", "mdy", "ymd", or NULL to learn it from them */
} DbTarget;

#define DB_TARGET_FORMS                                                                            \
    "a SQLite, DuckDB, CSV or Parquet file, or a postgres://, mysql://, trino:// or snowflake:// " \
    "URL"

/* Reads a URL, or a path that is relative to `folder` (NULL for the working one). A password in a
 * URL may be percent-encoded or written as it is. No error repeats any part of a URL but its
 * scheme. */
bool db_target_parse(DbTarget *out, Arena *arena, const char *text, const char *folder,
                     Error *error);

static inline bool db_target_is_local(const DbTarget *target)
{
    return target->engine <= ENGINE_FILES;
}

/* Whether every scan is slow to start or is charged for, and declared keys are not enforced. */
static inline bool db_target_is_warehouse(const DbTarget *target)
{
    return target->engine >= ENGINE_TRINO;
}

/* The name of the module that has its driver; NULL for SQLite, which is built in. */
const char *db_target_module(const DbTarget *target);

/* The parts of a server's URL, decoded. Each may be given as a parameter instead. */
typedef struct {
    const char *user, *host; /* NULL when absent */
    int port;                /* -1 when absent */
    const char *database;    /* the path's first part: for Trino, the catalog. NULL when absent */
    const char *schema;      /* its second; NULL when absent */
    GHashTable *parameters;
} DbAddress;

/* In the arena. Fails if the URL is malformed, or has a parameter other than those of DbAddress and
 * the space-separated `known`, unless that is NULL. */
bool db_target_address(DbAddress *out, Arena *arena, const DbTarget *target, const char *known,
                       Error *error);

/* NULL when it is absent or empty. */
const char *db_address_parameter(const DbAddress *address, const char *name);

/* A server's host, port and database, however they were spelt. */
const char *db_target_server(Arena *arena, const DbTarget *target);

/* Whether both lead to the same file, or to the same host, port and database. */
bool db_target_same(const DbTarget *a, const DbTarget *b);

/* Whether `a` is a part of `b`: a file in its folder, or one database of a whole server. */
bool db_target_is_within(const DbTarget *a, const DbTarget *b);

/* Whether `path` is the target's file, or a file that exists in or below its folder. */
bool db_target_holds(const DbTarget *target, const char *path);

/* A short name: that of the file without its extension, or of the database on a server. */
const char *db_target_title(Arena *arena, const DbTarget *target);
