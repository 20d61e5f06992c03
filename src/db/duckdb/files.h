/* CSV and Parquet files as a DuckDB database in the cache folder, which the driver opens read-only.
 *
 *   files.c         the cached database: its key, its lock, and removing old ones
 *   file_list.c     which files there are, and the table that each belongs to
 *   file_load.c     the SQL that makes each table
 *   file_clean.c    a table's CSV files, written again in one plain form for DuckDB to load
 *   file_records.c  bytes to records of fields
 *   file_header.c   the separator and the header
 *   file_rows.c     rows of data, as against totals, footnotes and ragged rows
 *   file_label.c, file_sums.c  the words and the arithmetic that show a total
 *   file_column.c   evidence from all of a column's values; file_type.c judges it
 *   file_number.c, file_date.c  one value */
#pragma once

#include "base/task.h"
#include "db/duckdb/duckdb.h"
#include "db/target.h"

/* Only the schema "main" of the database is to be discovered. Each view in it stands for files and
 * reads no other table of that schema, so it is a RELATION_TABLE with no definition. */
typedef struct {
    const char *database;     /* the path to open in place of the target's */
    StringList allowed_paths; /* for DuckDB's setting of that name; empty without Parquet files */
    const char *stamp;        /* of the files, as they were read */
} FilesPlan;

/* Builds the database unless the cache has it. The plan is in the task's arena. */
bool files_prepare(FilesPlan *out, const DuckLibrary *library, const DbTarget *target,
                   const Task *task, Error *error);

/* Whether the target's files are still those of a plan's `stamp`. Costs one stat for each file. */
bool files_unchanged(const DbTarget *target, const char *stamp);
