/* Where the table in a CSV file is: its separator, its header, and which rows are not data. */
#pragma once

#include "db/duckdb/file_column.h"

typedef struct {
    const SourceFile *file;
    char separator;
    CsvRecord header;
    bool has_title;          /* there is text above the header */
    CellKind *kinds;         /* of most of the first values under each field of the header */
    IndexList skipped_lines; /* set by csv_scan_rows: totals, footnotes and repeats of the header */
} CsvLayout;

/* From the file's first rows. */
bool csv_find_layout(CsvLayout *out, const SourceFile *file, const Task *task, Error *error);

/* Whether the record has names where the table has numbers or dates, and none of those. */
bool csv_is_heading(const CsvLayout *layout, const CsvRecord *record);

/* Shows every row of data to the columns, which are those of the header up to `width`. */
bool csv_scan_rows(CsvLayout *layout, CsvColumn *const *columns, size_t width, const Task *task,
                   Error *error);

/* A reader whose next record is the first below the header. */
CsvReader *csv_open_rows(const CsvLayout *layout, const Task *task, Error *error);
