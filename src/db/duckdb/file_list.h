/* Which files a target has, and the table that each belongs to. */
#pragma once

#include "db/duckdb/file_records.h"

typedef VEC(const SourceFile *) SourceFiles;

typedef struct {
    const char *name;
    const char *entry; /* the name of its file or folder */
    SourceFiles files;
    bool is_parquet;
    Error *fault; /* why it cannot be read, if the listing shows that; or NULL */
} FileTable;

typedef struct {
    VEC(FileTable *) tables; /* at least one */
    const char *stamp;       /* a digest of every file's name, size and times */
    /* Until this time, on the real clock, a file could change again without changing the stamp. */
    int64_t unsteady_until;
} FileListing;

/* Opens none of the files. */
bool file_list(FileListing *out, Arena *arena, const char *location, Error *error);

/* `name`, or if `taken` has it in any case, the first of name_2, name_3… that is free. Adds that.
 */
const char *file_claim_name(GHashTable *taken, Arena *arena, const char *name);
GHashTable *file_name_set(Arena *arena);

#define FILE_PARTS_HINT \
    "A subfolder is one table. Give it as the database to have a table for each file."
