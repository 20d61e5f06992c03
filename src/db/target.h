/* Where a database is. The password is kept apart, so that everything else can be shown. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef enum { ENGINE_SQLITE, ENGINE_POSTGRES } DbEngine;

typedef struct {
    DbEngine engine;
    const char *location; /* an absolute path, or a URL without its password */
    const char *password; /* may be NULL */
    const char *zone;     /* the time zone of its sessions */
} DbTarget;

/* Reads a URL, or a path that is relative to `folder` (NULL for the working one). A password in a
 * URL may be percent-encoded or written as it is. No error repeats any part of a URL but its
 * scheme. */
bool db_target_parse(DbTarget *out, Arena *arena, const char *text, const char *folder,
                     Error *error);

/* Whether both lead to the same file, or to the same host, port and database. */
bool db_target_same(const DbTarget *a, const DbTarget *b);

/* A short name: that of the file without its extension, or of the database on a server. */
const char *db_target_title(Arena *arena, const DbTarget *target);
