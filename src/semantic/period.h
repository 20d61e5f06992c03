/* Stretches of whole days on a team's calendar, and the words that name them. */
#pragma once

#include "base/arena.h"

/* A GDate's Julian number; 0 is no day. */
typedef uint32_t Day;

typedef enum { UNIT_NONE, UNIT_DAY, UNIT_WEEK, UNIT_MONTH, UNIT_QUARTER, UNIT_YEAR } TimeUnit;

typedef struct {
    int count;
    TimeUnit unit; /* UNIT_NONE for no span */
} Span;

/* From `start` up to but not including `end`. Either may be 0, for no bound. */
typedef struct {
    Day start, end;
} Period;

typedef struct {
    Day today;
    GDateWeekday week_start;
} Calendar;

Day day_of(GDateTime *moment);

/* The day that `text` starts with as YYYY-MM-DD, or 0. */
Day day_read(const char *text);
const char *day_text(Arena *arena, Day day);

/* The first day of the unit that holds `day`. */
Day day_floor(Day day, TimeUnit unit, const Calendar *calendar);

/* A day that the other month lacks becomes the first of the month after, so that half-open periods
 * that meet still meet once moved. */
Day day_add(Day day, int count, TimeUnit unit);

/* "month"; and the unit that such a word or its plural names, or UNIT_NONE. */
const char *unit_name(TimeUnit unit);
TimeUnit unit_named(const char *word);

/* Reads "7 days" or "1 year". */
bool span_read(Span *out, const char *text);

/* The whole unit that holds `day`. */
Period period_around(Day day, TimeUnit unit, const Calendar *calendar);

/* The unit that the period is exactly one of, or UNIT_NONE. */
TimeUnit period_unit(Period period, const Calendar *calendar);

/* Reads lowercase words that can mean only one period: "last quarter", "march 2025", "2026-03-15".
 */
bool period_read_exact(Period *out, const char *words, const Calendar *calendar);

/* Also reads those that need a convention: "q4", "last 30 days", "since may", "2025 to 2026-03". */
bool period_read(Period *out, const char *words, const Calendar *calendar);

/* "from 2026-07-01 to 2026-09-30", naming the last day that is in it; "" for all time. */
const char *period_text(Arena *arena, Period period);
