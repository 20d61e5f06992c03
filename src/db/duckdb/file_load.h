/* Makes a view in the schema "main" for each table of files. */
#pragma once

#include "db/duckdb/duckdb.h"
#include "db/duckdb/file_list.h"

typedef struct {
    DuckSession *session;
    const char *scratch; /* a file that may be written, and that the session may read */
    int date_order;      /* a DateOrder, or -1 */
} FileLoader;

/* In a folder of several tables, one whose files are at fault becomes a view that fails with the
 * cause, and the others can be used. */
bool file_load_all(const FileLoader *loader, const FileListing *listing, const Task *task,
                   Error *error);

/* Adds what a session must be allowed, if it is to read `path`. */
void file_allow(StringList *allowed_paths, Arena *arena, const char *path);
