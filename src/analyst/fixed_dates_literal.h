/* The dates that a literal may stand for, however a database keeps them. */
#pragma once

#include "base/arena.h"

typedef struct {
    int year, month, day; /* month and day are 0 when not known */
} FixedDate;

typedef VEC(FixedDate) FixedDates;

/* False for years that stand for "always" and "never", such as 1900 and 9999. */
bool fixed_dates_is_year(int64_t number);

/* Adds one for each year in `text`: 2026-11-01, 2026-%, 11/01/2026, both ends of a range, and the
 * numbers 2026, 202611 and 20261101, or seconds or milliseconds since 1970. */
void fixed_dates_in_literal(FixedDates *dates, Arena *arena, const char *text);
