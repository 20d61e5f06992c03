/* Moments in time. Nothing here depends on the zone of the process. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* The moment that `text` names, or the present when it is NULL, as seen from `zone`. Takes an
 * ISO 8601 date or timestamp; one without an offset is read in `zone`. The arena owns the result.
 */
GDateTime *calendar_moment(Arena *arena, const char *text, const char *zone, Error *error);

/* g_date_time_format, with the result in the arena. */
const char *calendar_format(Arena *arena, GDateTime *moment, const char *format);

/* Whether `text` starts with a date written as YYYY-MM-DD. */
bool calendar_starts_with_date(const char *text);

enum { CALENDAR_DATE_LENGTH = sizeof "YYYY-MM-DD" - 1 };
