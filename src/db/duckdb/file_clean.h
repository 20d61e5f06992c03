/* Reads the CSV files of a table twice: to learn its columns, and to write its rows out again in
 * the one plain form that file_insert.sql reads. */
#pragma once

#include "db/duckdb/file_layout.h"
#include "db/duckdb/file_list.h"

typedef struct {
    CsvColumns columns;      /* of the table */
    const char *description; /* of lines left out, and of an opening balance; may be NULL */

    CsvLayout *layouts; /* one for each file */
    size_t files;
    CsvColumns fields; /* those of the header, dropped or not, and then of the partitions */
    size_t width;      /* of the header */
} CsvTable;

/* In the task's arena. `date_order` is a DateOrder, or -1. */
bool csv_learn(CsvTable *out, const SourceFiles *files, int date_order, const Task *task,
               Error *error);

/* Takes some whole rows, none of them longer than `longest` bytes. */
typedef bool CsvBatchTaker(void *taker, const GString *rows, size_t longest, Error *error);

bool csv_write(const CsvTable *table, CsvBatchTaker *take, void *taker, const Task *task,
               Error *error);
