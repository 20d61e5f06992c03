/* Every cell arrives as a string or null. Dates are days since 1970; times and timestamps are
 * seconds with up to nine decimals; a TIMESTAMP_TZ adds a space and its offset in minutes, plus
 * 1440.
 */
#include "db/snowflake/snowflake.h"

#include "base/text.h"

#include <time.h>

enum { MINUTE_S = 60, HOUR_S = 3600, DAY_S = 86400, OFFSET_BIAS = 1440 };
enum { NANOSECOND_DIGITS = 9, SECOND_NS = 1000000000, MOST_WHOLE_DIGITS = 13 };

static const char DIGITS[] = "0123456789";

DataType sf_column_type(const json_t *column)
{
    const char *name = text_or(json_get_text(column, "type"), "other");
    if (text_equal_folded(name, "fixed"))
        return DATA_TYPE(json_get_integer(column, "scale") ? TYPE_DECIMAL : TYPE_INTEGER);
    if (text_equal_folded(name, "decfloat"))
        return DATA_TYPE(TYPE_DECIMAL);
    return DATA_TYPE(text_equal_folded(name, "map") ? TYPE_JSON : type_from_declaration(name).kind);
}

typedef struct {
    int64_t whole;   /* rounded down */
    int nanoseconds; /* never negative */
} Count;

/* Returns what follows the number, or NULL if there is none. */
static const char *read_count(Count *out, const char *text)
{
    bool is_negative = *text == '-';
    const char *at = text + is_negative;
    size_t digits = strspn(at, DIGITS);
    if (digits == 0 || digits > MOST_WHOLE_DIGITS)
        return NULL;
    *out = (Count){.whole = g_ascii_strtoll(text, NULL, 10)};
    at += digits + (at[digits] == '.');
    for (int i = 0; i < NANOSECOND_DIGITS; i++)
        out->nanoseconds = out->nanoseconds * 10 + (g_ascii_isdigit(*at) ? *at++ - '0' : 0);
    if (is_negative && out->nanoseconds)
        *out = (Count){out->whole - 1, SECOND_NS - out->nanoseconds};
    return at;
}

/* GDateTime would stop at the year 9999, and at microseconds. */
static bool write_moment(GString *out, Count seconds, TypeKind kind)
{
    enum { FIRST_YEAR = 1900 };
    struct tm parts;
    if (!gmtime_r(&(time_t){seconds.whole}, &parts))
        return false;
    int year = parts.tm_year + FIRST_YEAR;
    if (kind != TYPE_TIME)
        g_string_append_printf(out, "%s%04d-%02d-%02d", year < 0 ? "-" : "", ABS(year),
                               parts.tm_mon + 1, parts.tm_mday);
    if (kind != TYPE_DATE)
        g_string_append_printf(out, "%s%02d:%02d:%02d", kind == TYPE_TIME ? "" : "T", parts.tm_hour,
                               parts.tm_min, parts.tm_sec);
    if (seconds.nanoseconds) {
        g_string_append_printf(out, ".%09d", seconds.nanoseconds);
        while (out->str[out->len - 1] == '0')
            g_string_truncate(out, out->len - 1);
    }
    return true;
}

static void write_offset(GString *out, int seconds)
{
    int size = ABS(seconds);
    g_string_append_printf(out, "%c%02d:%02d", seconds < 0 ? '-' : '+', size / HOUR_S,
                           size % HOUR_S / MINUTE_S);
    if (size % MINUTE_S)
        g_string_append_printf(out, ":%02d", size % MINUTE_S);
}

/* A TIMESTAMP_LTZ comes without an offset, and is shown in the session's zone. */
static bool read_offset(int *out, const char *text, int64_t moment, GTimeZone *zone)
{
    if (!*text) {
        *out = g_time_zone_get_offset(
            zone, g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, moment));
        return true;
    }
    gint64 biased = 0;
    if (*text != ' ' ||
        !g_ascii_string_to_signed(text + 1, 10, 0, (gint64)2 * OFFSET_BIAS, &biased, NULL))
        return false;
    *out = (int)(biased - OFFSET_BIAS) * MINUTE_S;
    return true;
}

static bool decode_moment(GString *out, const char *text, TypeKind kind, GTimeZone *zone)
{
    Count count;
    int offset = 0;
    const char *rest = read_count(&count, text);
    if (!rest ||
        (kind == TYPE_TIMESTAMP_TZ ? !read_offset(&offset, rest, count.whole, zone) : *rest))
        return false;
    count.whole = kind == TYPE_DATE ? count.whole * DAY_S : count.whole + offset;
    if (!write_moment(out, count, kind))
        return false;
    if (kind == TYPE_TIMESTAMP_TZ)
        write_offset(out, offset);
    return true;
}

/* Snowflake indents JSON over many lines. Parsing it to undo that would round its numbers. */
static void compact_json(GString *out, const char *text)
{
    bool in_string = false;
    for (const char *at = text; *at; at++) {
        if (!in_string && *at == '\n') {
            at += strspn(at + 1, " ");
            continue;
        }
        in_string ^= *at == '"';
        if (in_string && *at == '\\' && at[1])
            g_string_append_c(out, *at++);
        g_string_append_c(out, *at);
    }
}

static bool decode_float(Value *out, GString *buffer, const char *text)
{
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    *out = value_of_float(number, g_string_set_size(buffer, VALUE_NUMBER_SIZE)->str);
    return end != text && !*end;
}

static bool is_made_of(const Value *value, const char *characters)
{
    return value->length && strspn(value->text, characters) == value->length;
}

bool sf_decode(Value *out, GString *buffer, const json_t *cell, TypeKind kind, GTimeZone *zone)
{
    if (!json_is_string(cell)) {
        *out = value_of_text(VALUE_NULL, "");
        return json_is_null(cell);
    }
    const char *text = json_string_value(cell);
    *out = (Value){text, (uint32_t)json_string_length(cell), VALUE_TEXT};
    g_string_truncate(buffer, 0);
    switch (kind) {
    case TYPE_INTEGER: out->kind = VALUE_INTEGER; return is_made_of(out, "-0123456789");
    case TYPE_DECIMAL: out->kind = VALUE_DECIMAL; return is_made_of(out, "+-.0123456789eE");
    case TYPE_FLOAT: return decode_float(out, buffer, text);
    case TYPE_BOOLEAN:
        *out = value_of_text(VALUE_BOOLEAN, text_in_words(text, "true 1") ? "true" : "false");
        return text_in_words(text, "true 1 false 0");
    case TYPE_DATE:
    case TYPE_TIME:
    case TYPE_TIMESTAMP:
    case TYPE_TIMESTAMP_TZ:
        if (!decode_moment(buffer, text, kind, zone))
            return false;
        break;
    case TYPE_BINARY:
        g_string_ascii_down(g_string_append(g_string_append(buffer, "\\x"), text));
        break;
    case TYPE_JSON:
    case TYPE_ARRAY: compact_json(buffer, text); break;
    default: return true;
    }
    *out = value_of_text(VALUE_TEXT, buffer->str);
    return true;
}
