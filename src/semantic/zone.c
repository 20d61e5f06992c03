/* A time zone's rules, written out for an engine that knows none. */
#include "semantic/compile_internal.h"

#include "base/calendar.h"

enum { DAY_SECONDS = 24 * 60 * 60, EPOCH_DAY = 719163, LAST_DAY = EPOCH_DAY + 130 * 365 };

static int offset_at(const Compiler *compiler, int64_t instant)
{
    GTimeZone *zone = g_date_time_get_timezone(compiler->setting->now);
    return g_time_zone_get_offset(zone,
                                  g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, instant));
}

static int64_t utc_midnight(Day day)
{
    return ((int64_t)day - EPOCH_DAY) * DAY_SECONDS;
}

int64_t zone_day_start(const Compiler *compiler, Day day)
{
    /* Where the clocks change at midnight, the day begins by whichever offset gets to it first. */
    int64_t midnight = utc_midnight(day);
    int64_t one = midnight - offset_at(compiler, midnight - DAY_SECONDS);
    int64_t other = midnight - offset_at(compiler, midnight + DAY_SECONDS);
    int64_t earlier = MIN(one, other);
    return earlier + offset_at(compiler, earlier) >= midnight ? earlier : MAX(one, other);
}

/* The first instant after `from` whose offset is that of `to`, where the two differ. */
static int64_t find_change(const Compiler *compiler, int64_t from, int64_t to)
{
    while (to - from > 1) {
        int64_t middle = from + (to - from) / 2;
        *(offset_at(compiler, middle) == offset_at(compiler, from) ? &from : &to) = middle;
    }
    return to;
}

const char *zone_utc_literal(const Compiler *compiler, int64_t instant)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(instant);
    return WRITE(compiler, "%s'%s'", compiler->phrases->has_date_types ? "TIMESTAMP " : "",
                 time ? calendar_format(compiler->arena, time, "%F %T") : "0001-01-01 00:00:00");
}

static const char *minutes_at(const Compiler *compiler, int64_t instant)
{
    return PHRASE(compiler, minutes, WRITE(compiler, "%+d", offset_at(compiler, instant) / 60));
}

const char *zone_shift(const Compiler *compiler, const char *moment, Period days)
{
    GString *cases = arena_string(compiler->arena);
    int64_t at = utc_midnight(CLAMP(days.start, EPOCH_DAY, LAST_DAY));
    for (; at < utc_midnight(MIN(days.end, LAST_DAY)); at += DAY_SECONDS) {
        if (offset_at(compiler, at) == offset_at(compiler, at + DAY_SECONDS))
            continue;
        g_string_append_printf(
            cases, " WHEN %s < %s THEN %s", moment,
            zone_utc_literal(compiler, find_change(compiler, at, at + DAY_SECONDS)),
            minutes_at(compiler, at));
    }
    const char *last = minutes_at(compiler, at);
    return cases->len ? WRITE(compiler, "CASE%s ELSE %s END", cases->str, last) : last;
}
