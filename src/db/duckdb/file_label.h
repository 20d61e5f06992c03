/* The words by which a row says that it is a total or a balance, and not data. */
#pragma once

#include "base/arena.h"

typedef enum {
    LABEL_NONE,
    LABEL_OPENING, /* a balance at the start, or brought forward */
    LABEL_CLOSING,
    LABEL_AVERAGE,
    LABEL_PARTLY_TOTAL,
    LABEL_TOTAL,
} Label;

typedef struct CsvLabels CsvLabels;

CsvLabels *csv_labels_new(Arena *arena);

/* Of any value: one that is just a word for a total, or names a balance, perhaps with its date. */
Label csv_label_exact(const CsvLabels *labels, const char *text);

/* Of a row's first value. "Grand total:" is a total; "East total" and "Total Wine" are so only in
 * part. */
Label csv_label_leading(const CsvLabels *labels, const char *text);
