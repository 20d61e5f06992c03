/* Whether the numbers of a row are sums of those above it. */
#pragma once

#include "db/duckdb/file_column.h"

/* A column's sums at some moment, under each decimal mark. */
typedef struct {
    double sum[MARK_COUNT];
    size_t terms;
} Tally;

void csv_take_tallies(Tally *out, CsvColumn *const *columns, size_t width);

/* How many numbers of the column, since the tally, add up to the text; 0 if they do not. Each of
 * them may have been rounded. */
size_t csv_terms_that_make(const char *text, const CsvColumn *column, const Tally *since);

/* Finds subtotals under any label, as rows that leave one column blank and have the sums of the
 * rows since it was last blank. */
typedef struct SubtotalWatch SubtotalWatch;

SubtotalWatch *subtotal_watch_new(Arena *arena, CsvColumn *const *columns, size_t width);

/* For each row that is kept, just before the columns observe it. */
void subtotal_watch_row(SubtotalWatch *watch, const CsvRecord *record);

/* After a total that was left out. */
void subtotal_watch_restart(SubtotalWatch *watch);

/* The first line that is likely to be a subtotal, on the rows so far; 0 if there is none. */
size_t subtotal_watch_line(const SubtotalWatch *watch);
