/* One value of a CSV file, as people write numbers and dates. A value may have several readings;
 * it is for its column to choose. */
#pragma once

#include "base/arena.h"

/* Whether the text says that a number or date is absent, as N/A does. */
bool csv_is_missing(const char *text);

typedef enum { MARK_POINT, MARK_COMMA, MARK_COUNT } DecimalMark;
typedef enum { UNIT_NONE, UNIT_CURRENCY, UNIT_PERCENT, UNIT_WORD } UnitKind;
typedef enum { SIDE_NONE, SIDE_CREDIT, SIDE_DEBIT, SIDE_COUNT } LedgerSide;

enum { CSV_MOST_DIGITS = 64, CSV_UNIT_SIZE = 16 };

typedef struct {
    char digits[CSV_MOST_DIGITS]; /* not terminated */
    int length;
    int scale; /* the value is the digits divided by ten to this power, which may be negative */
    bool negative;
    bool has_mark; /* a point or comma, so that the other DecimalMark would read it otherwise */
    bool is_plain; /* nothing but digits and a minus */
    bool is_code;  /* it would lose something as a number: 007, +4930123456 */
    bool has_two_signs; /* a minus or brackets, as well as a side */
    LedgerSide side;    /* CR or DR; a debit is negative */
    UnitKind unit_kind;
    char unit[CSV_UNIT_SIZE];
} CsvNumber;

bool csv_number_read(CsvNumber *out, const char *text, DecimalMark mark);
double csv_number_value(const CsvNumber *number);

/* As SQL reads it. */
void csv_number_write(GString *out, const CsvNumber *number);

typedef enum { ORDER_DMY, ORDER_MDY, ORDER_YMD, ORDER_COUNT } DateOrder;

typedef struct {
    int parts[3]; /* as written if `needs_order`, and otherwise year, month and day */
    bool has_date, has_time, has_offset;
    bool needs_order;
    bool short_year;
    bool may_start_with_year;
    int hour, minute, second, microsecond;
    int offset_minutes;
} CsvMoment;

/* A date, a time of day, or both. */
bool csv_moment_read(CsvMoment *out, const char *text);

/* The date as the number YYYYMMDD; 0 if there is no such day in that order. */
int csv_moment_day(const CsvMoment *moment, DateOrder order);

/* Two-digit years below the first are in the 2000s, and those above the last in the 1900s. */
enum { FIRST_DOUBTFUL_YEAR = 40, LAST_DOUBTFUL_YEAR = 68 };

/* In ISO 8601. */
void csv_moment_write(GString *out, const CsvMoment *moment, DateOrder order);

typedef enum { CELL_EMPTY, CELL_TEXT, CELL_NUMBER, CELL_MOMENT, CELL_KINDS } CellKind;

/* What the text is on any reading. One that is missing is empty. */
CellKind csv_cell_kind(const char *text);
