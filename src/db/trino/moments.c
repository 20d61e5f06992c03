/* Trino writes "2026-01-02 03:04:05.120 Asia/Tokyo": up to twelve digits of a second, and each
 * value in a zone of its own. The digits are carried over as text, so none is lost. */
#include "db/trino/trino.h"

#include "base/calendar.h"
#include "base/text.h"

#include <stdlib.h>

enum {
    CLOCK_LENGTH = sizeof "hh:mm:ss" - 1,
    STAMP_LENGTH = CALENDAR_DATE_LENGTH + 1 + CLOCK_LENGTH,
    SECONDS_IN_DAY = 24 * 60 * 60,
};

/* The point and digits that may follow whole seconds. */
typedef struct {
    const char *text;
    int length; /* without zeroes at its end */
    const char *rest;
} Fraction;

static Fraction fraction_at(const char *text)
{
    int written = *text == '.' ? 1 + (int)strspn(text + 1, G_CSET_DIGITS) : 0;
    int length = written;
    while (length && (text[length - 1] == '0' || length == 1))
        length--;
    return (Fraction){text, length, text + written};
}

static char *without_idle_zeroes(Arena *arena, const char *text, int whole_length)
{
    Fraction fraction = fraction_at(text + whole_length);
    char *copy = arena_strdup(arena, text);
    memcpy(copy + whole_length + fraction.length, fraction.rest, strlen(fraction.rest) + 1);
    return copy;
}

const char *trino_time(Arena *arena, const char *text)
{
    return strlen(text) < CLOCK_LENGTH ? text : without_idle_zeroes(arena, text, CLOCK_LENGTH);
}

static bool is_timestamp(const char *text)
{
    return calendar_starts_with_date(text) && strlen(text) >= STAMP_LENGTH;
}

const char *trino_timestamp(Arena *arena, const char *text)
{
    if (!is_timestamp(text))
        return text;
    char *iso = without_idle_zeroes(arena, text, STAMP_LENGTH);
    iso[CALENDAR_DATE_LENGTH] = 'T';
    return iso;
}

TrinoZones trino_zones(Arena *arena, GTimeZone *shown)
{
    GHashTable *by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_time_zone_unref);
    return (TrinoZones){shown, arena_defer(arena, (GDestroyNotify)g_hash_table_unref, by_name)};
}

static GTimeZone *zone_named(const TrinoZones *zones, const char *name)
{
    GTimeZone *zone = g_hash_table_lookup(zones->by_name, name);
    if (!zone && (zone = g_time_zone_new_identifier(name)))
        g_hash_table_insert(zones->by_name, g_strdup(name), zone);
    return zone;
}

static int32_t offset_at(GTimeZone *zone, int64_t instant)
{
    return g_time_zone_get_offset(zone,
                                  g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, instant));
}

/* When the zone's clocks showed `reading`. Fails in an hour that they repeated, since the protocol
 * does not say which of the two is meant. */
static bool instant_of(int64_t *out, int64_t reading, GTimeZone *zone)
{
    int32_t before = offset_at(zone, reading - SECONDS_IN_DAY);
    int32_t after = offset_at(zone, reading + SECONDS_IN_DAY);
    bool fits_before = offset_at(zone, reading - before) == before;
    bool fits_after = before != after && offset_at(zone, reading - after) == after;
    *out = reading - (fits_before ? before : after);
    return fits_before != fits_after;
}

static GDateTime *moment_of(const char *text, GTimeZone *zone, GTimeZone *shown)
{
    char iso[STAMP_LENGTH + sizeof "Z"];
    g_snprintf(iso, sizeof iso, "%.*sZ", STAMP_LENGTH, text);
    g_autoptr(GDateTime) reading = g_date_time_new_from_iso8601(iso, NULL);
    int64_t instant = 0;
    if (!reading || !instant_of(&instant, g_date_time_to_unix(reading), zone))
        return NULL;
    g_autoptr(GDateTime) universal = g_date_time_new_from_unix_utc(instant);
    return universal ? g_date_time_to_timezone(universal, shown) : NULL;
}

const char *trino_zoned_timestamp(Arena *arena, const char *text, const TrinoZones *zones)
{
    if (!is_timestamp(text))
        return text;
    Fraction fraction = fraction_at(text + STAMP_LENGTH);
    GTimeZone *zone = *fraction.rest == ' ' ? zone_named(zones, fraction.rest + 1) : NULL;
    g_autoptr(GDateTime) moment = zone ? moment_of(text, zone, zones->shown) : NULL;
    if (!moment)
        return text;
    bool offset_has_seconds = g_date_time_get_utc_offset(moment) % G_TIME_SPAN_MINUTE != 0;
    return calendar_format(arena, moment,
                           arena_printf(arena, "%04d-%%m-%%dT%%T%.*s%s",
                                        g_date_time_get_year(moment), fraction.length,
                                        fraction.text, offset_has_seconds ? "%::z" : "%:z"));
}

/* Appends the number at `*text` with its unit, unless it is zero, and steps past its separator. */
static void take_quantity(GString *iso, const char **text, char unit)
{
    char *end = NULL;
    long long count = strtoll(*text, &end, 10);
    Fraction fraction = fraction_at(end);
    if (count || fraction.length)
        g_string_append_printf(iso, "%lld%.*s%c", count, fraction.length, fraction.text, unit);
    *text = fraction.rest + (*fraction.rest != '\0');
}

/* "-1-2" becomes "-P1Y2M", and "3 04:00:05.500" becomes "P3DT4H5.5S". */
const char *trino_interval(Arena *arena, const char *text)
{
    bool has_days = strchr(text, ' ');
    g_autoptr(GString) iso = g_string_new(*text == '-' ? "-P" : "P");
    text += *text == '-';
    for (const char *unit = has_days ? "DHMS" : "YM"; *unit; unit++) {
        take_quantity(iso, &text, *unit);
        if (*unit == 'D')
            g_string_append_c(iso, 'T');
    }
    g_string_truncate(iso, iso->len - g_str_has_suffix(iso->str, "T"));
    if (g_str_has_suffix(iso->str, "P"))
        return has_days ? "P0D" : "P0M";
    return arena_strdup(arena, iso->str);
}
