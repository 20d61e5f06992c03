/* What all of the values of a CSV column show its type to be. */
#pragma once

#include "db/duckdb/file_records.h"
#include "db/duckdb/file_value.h"

/* A value to quote in a message, and its place. */
typedef struct {
    const char *text; /* NULL when there has been no such value */
    const SourceFile *file;
    size_t line;
} Witness;

/* The values as numbers, given one decimal mark. */
typedef struct {
    Witness misfit; /* a number only with the other mark */
    int whole_digits, scale, significant_digits;
    double sum;
    size_t terms; /* of the sum, other than zeros */
} NumberReading;

typedef struct {
    size_t count, worded;
    NumberReading readings[MARK_COUNT];
    Witness marked, bare, in_unit, in_other_unit;
    Witness sides[SIDE_COUNT], signed_twice; /* other than zeros */
    Witness opening_balance;                 /* one that comes before all other numbers */
    Witness stray_balance;                   /* any other that is kept */
    char unit[CSV_UNIT_SIZE];
    UnitKind unit_kind;
    bool has_code, has_dressed, has_fraction;
} NumberEvidence;

typedef struct {
    size_t dates, times;
    Witness misfits[ORDER_COUNT], doubtful_years[ORDER_COUNT];
    Witness ambiguous, zoned, unzoned;
    uint64_t first_parts, last_parts; /* sets of the numbers seen there */
    bool has_time, has_short_year;
} MomentEvidence;

typedef enum { FORM_TEXT, FORM_CODE, FORM_BOOLEAN, FORM_NUMBER, FORM_MOMENT } ColumnForm;

typedef struct {
    const char *name;
    size_t values, missing, booleans; /* values leaves out the empty and the missing */
    NumberEvidence numbers;
    MomentEvidence moments;
    Witness not_number, not_date;
    bool has_words; /* among those that are not numbers, some do not look like codes either */

    /* Set by csv_columns_settle. */
    ColumnForm form;
    DecimalMark mark;
    DateOrder order;
    bool counts_opening_balance;
    const char *type;        /* in SQL */
    const char *description; /* may be NULL; quotes no value, since the column may be sensitive */
    const char *fault;       /* why it cannot be read, a line break, and the next step; or NULL */
} CsvColumn;

typedef VEC(CsvColumn *) CsvColumns;

void csv_column_observe(CsvColumn *column, Arena *arena, Witness value);

/* For a value in a row that is called a balance, before it is observed. */
void csv_column_note_balance(CsvColumn *column, Arena *arena, Witness value, bool is_opening);

/* Gives each column its type or its fault. `date_order` is a DateOrder, or -1. */
void csv_columns_settle(const CsvColumns *columns, Arena *arena, char separator, int date_order);

/* Appends an observed value as a CSV field that DuckDB reads as the column's type. */
void csv_column_write(GString *out, const CsvColumn *column, const char *text);
