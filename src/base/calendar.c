#include "base/calendar.h"

#include <string.h>

static GDateTime *parse_moment(const char *text, GTimeZone *zone)
{
    static const char midnight[] = "0000-00-00T00:00:00";
    size_t length = strlen(text);
    bool stops_early = length == CALENDAR_DATE_LENGTH || length == strlen("0000-00-00T00:00");
    g_autofree char *whole = g_strconcat(text, stops_early ? midnight + length : "", NULL);
    g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(whole, zone);
    return moment ? g_date_time_to_timezone(moment, zone) : NULL;
}

GDateTime *calendar_moment(Arena *arena, const char *text, const char *zone, Error *error)
{
    g_autoptr(GTimeZone) time_zone =
        strcmp(zone, "UTC") == 0 ? g_time_zone_new_utc() : g_time_zone_new_identifier(zone);
    if (!time_zone) {
        error_set(error, ERROR_CONFIG, "unknown time zone \"%s\"", zone);
        error_hint(error, "Use a name such as UTC or Europe/Lisbon.");
        return NULL;
    }
    GDateTime *moment = text ? parse_moment(text, time_zone) : g_date_time_new_now(time_zone);
    if (!moment) {
        error_set(error, ERROR_USAGE, "cannot read \"%s\" as a date or timestamp", text);
        error_hint(error, "Write it as 2026-12-15 or 2026-12-15T09:30:00Z.");
    }
    return arena_defer(arena, (GDestroyNotify)g_date_time_unref, moment);
}

const char *calendar_format(Arena *arena, GDateTime *moment, const char *format)
{
    return arena_adopt(arena, g_date_time_format(moment, format));
}

bool calendar_starts_with_date(const char *text)
{
    for (const char *shape = "0000-00-00"; *shape; shape++, text++)
        if (*shape == '0' ? !g_ascii_isdigit(*text) : *text != *shape)
            return false;
    return true;
}
