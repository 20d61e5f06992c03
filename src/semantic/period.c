#include "semantic/period.h"

#include "base/calendar.h"
#include "base/terms.h"
#include "base/text.h"

enum { FIRST_YEAR = 1900, LAST_YEAR = 2199, LONGEST_SPAN = 9999, LAST_DAY = 3652059 };

static const struct {
    const char *name;
    int days, months;
} UNITS[] = {
    [UNIT_NONE] = {"", 0, 0},           [UNIT_DAY] = {"day", 1, 0},
    [UNIT_WEEK] = {"week", 7, 0},       [UNIT_MONTH] = {"month", 0, 1},
    [UNIT_QUARTER] = {"quarter", 0, 3}, [UNIT_YEAR] = {"year", 0, 12},
};

static GDate date_of(Day day)
{
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_julian(&date, day);
    return date;
}

static Day day_at(int64_t year, int64_t month, int64_t day)
{
    GDate date;
    g_date_clear(&date, 1);
    if (year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31 ||
        !g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year))
        return 0;
    g_date_set_dmy(&date, (GDateDay)day, (GDateMonth)month, (GDateYear)year);
    return g_date_get_julian(&date);
}

/* Months since the year 0. */
static int month_number(Day day)
{
    GDate date = date_of(day);
    return g_date_get_year(&date) * 12 + (int)g_date_get_month(&date) - 1;
}

static Day month_start(int number)
{
    number = CLAMP(number, 12, 9999 * 12);
    return day_at(number / 12, number % 12 + 1, 1);
}

Day day_of(GDateTime *moment)
{
    return day_at(g_date_time_get_year(moment), g_date_time_get_month(moment),
                  g_date_time_get_day_of_month(moment));
}

Day day_read(const char *text)
{
    if (!calendar_starts_with_date(text))
        return 0;
    return day_at(g_ascii_strtoll(text, NULL, 10), g_ascii_strtoll(text + 5, NULL, 10),
                  g_ascii_strtoll(text + 8, NULL, 10));
}

const char *day_text(Arena *arena, Day day)
{
    GDate date = date_of(day);
    return arena_printf(arena, "%04d-%02d-%02d", g_date_get_year(&date), g_date_get_month(&date),
                        g_date_get_day(&date));
}

Day day_floor(Day day, TimeUnit unit, const Calendar *calendar)
{
    if (UNITS[unit].months)
        return month_start(month_number(day) - month_number(day) % UNITS[unit].months);
    GDate date = date_of(day);
    return unit == UNIT_WEEK
               ? day_add(day,
                         -(((int)g_date_get_weekday(&date) - (int)calendar->week_start + 7) % 7),
                         UNIT_DAY)
               : day;
}

Day day_add(Day day, int count, TimeUnit unit)
{
    if (!UNITS[unit].months)
        return (Day)CLAMP((int64_t)day + (int64_t)count * UNITS[unit].days, 1, LAST_DAY);
    int month = month_number(day) + count * UNITS[unit].months;
    return MIN(month_start(month) + (day - month_start(month_number(day))), month_start(month + 1));
}

const char *unit_name(TimeUnit unit)
{
    return UNITS[unit].name;
}

TimeUnit unit_named(const char *word)
{
    for (TimeUnit unit = UNIT_DAY; unit <= UNIT_YEAR; unit++) {
        size_t length = strlen(UNITS[unit].name);
        if (g_ascii_strncasecmp(word, UNITS[unit].name, length) == 0 &&
            (!word[length] || text_equal_folded(word + length, "s")))
            return unit;
    }
    return UNIT_NONE;
}

bool span_read(Span *out, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", 2);
    int64_t count = g_strv_length(words) == 2 ? terms_number(words[0]) : 0;
    if (count < 1 || count > LONGEST_SPAN)
        return false;
    *out = (Span){(int)count, unit_named(words[1])};
    return out->unit != UNIT_NONE;
}

Period period_around(Day day, TimeUnit unit, const Calendar *calendar)
{
    Day start = day_floor(day, unit, calendar);
    return (Period){start, day_add(start, 1, unit)};
}

TimeUnit period_unit(Period period, const Calendar *calendar)
{
    for (TimeUnit unit = UNIT_DAY; period.start && unit <= UNIT_YEAR; unit++) {
        Period whole = period_around(period.start, unit, calendar);
        if (whole.start == period.start && whole.end == period.end)
            return unit;
    }
    return UNIT_NONE;
}

/* What follows `prefix` in `words`; "" if they do not start with it. */
static const char *after(const char *words, const char *prefix)
{
    return g_str_has_prefix(words, prefix) ? words + strlen(prefix) : "";
}

/* "this month", "last year". */
static bool read_relative(Period *out, const char *words, const Calendar *calendar)
{
    static const char *const leads[] = {"this ", "current ", "last ", "previous "};
    for (size_t i = 0; i < G_N_ELEMENTS(leads); i++) {
        const char *name = after(words, leads[i]);
        TimeUnit unit = !g_str_has_suffix(name, "s") ? unit_named(name) : UNIT_NONE;
        if (unit > UNIT_DAY) {
            Day start = day_floor(calendar->today, unit, calendar);
            *out = period_around(i < 2 ? start : start - 1, unit, calendar);
            return true;
        }
    }
    return false;
}

static bool read_to_date(Period *out, const char *words, const Calendar *calendar)
{
    for (TimeUnit unit = UNIT_WEEK; unit <= UNIT_YEAR; unit++) {
        const char *rest = after(words, UNITS[unit].name);
        if (text_equal(rest, " to date") || text_equal(rest, "-to-date") ||
            (words[0] == *UNITS[unit].name && text_equal(words + 1, "td"))) {
            *out = (Period){day_floor(calendar->today, unit, calendar), calendar->today + 1};
            return true;
        }
    }
    return false;
}

static bool read_year(Period *out, const char *words, const Calendar *calendar)
{
    int64_t year = terms_number(words);
    if (year < FIRST_YEAR || year > LAST_YEAR)
        return read_relative(out, words, calendar) && period_unit(*out, calendar) == UNIT_YEAR;
    *out = period_around(day_at(year, 1, 1), UNIT_YEAR, calendar);
    return true;
}

/* The month or quarter of `year` that one word names. */
static bool read_part_of_year(Period *out, const char *word, Period year, const Calendar *calendar)
{
    static const char *const months[] = {"january jan", "february feb", "march mar",
                                         "april apr",   "may",          "june jun",
                                         "july jul",    "august aug",   "september sep sept",
                                         "october oct", "november nov", "december dec"};
    bool is_quarter = word[0] == 'q' && text_in_words(word, "q1 q2 q3 q4");
    for (int month = 0; month < 12; month++) {
        if (is_quarter ? month == (word[1] - '1') * 3 : text_in_words(word, months[month])) {
            *out = period_around(day_add(year.start, month, UNIT_MONTH),
                                 is_quarter ? UNIT_QUARTER : UNIT_MONTH, calendar);
            return true;
        }
    }
    return false;
}

/* "march 2025", "q3 last year", "2026 q3", "2026-q3", "2026-03". */
static bool read_in_year(Period *out, const char *words, const Calendar *calendar)
{
    size_t length = strcspn(words, " -");
    if (!words[length])
        return false;
    g_autofree char *first = g_strndup(words, length);
    const char *rest = words + length + 1;
    Period year;
    if (read_year(&year, text_or(after(rest, "of "), rest), calendar))
        return read_part_of_year(out, first, year, calendar);
    if (!read_year(&year, first, calendar))
        return false;
    int64_t month = words[length] == '-' && strlen(rest) == 2 ? terms_number(rest) : 0;
    if (month < 1 || month > 12)
        return *rest == 'q' && read_part_of_year(out, rest, year, calendar);
    *out = period_around(day_add(year.start, (int)month - 1, UNIT_MONTH), UNIT_MONTH, calendar);
    return true;
}

bool period_read_exact(Period *out, const char *words, const Calendar *calendar)
{
    Day day = text_equal(words, "today")              ? calendar->today
              : text_equal(words, "yesterday")        ? calendar->today - 1
              : strlen(words) == CALENDAR_DATE_LENGTH ? day_read(words)
                                                      : 0;
    if (day)
        *out = (Period){day, day + 1};
    return day || read_relative(out, words, calendar) || read_to_date(out, words, calendar) ||
           read_year(out, words, calendar) || read_in_year(out, words, calendar);
}

/* A month or quarter with no year is the last one to have begun. */
static bool read_single(Period *out, const char *words, const Calendar *calendar)
{
    Period year = period_around(calendar->today, UNIT_YEAR, calendar);
    if (!read_part_of_year(out, words, year, calendar))
        return period_read_exact(out, words, calendar);
    return out->start <= calendar->today ||
           read_part_of_year(out, words, period_around(year.start - 1, UNIT_YEAR, calendar),
                             calendar);
}

static bool read_range(Period *out, const char *words, const Calendar *calendar)
{
    g_auto(GStrv) ends = g_regex_split_simple(" to | through | ?\\.\\. ?",
                                              text_or(after(words, "from "), words), 0, 0);
    Period first;
    Period last;
    if (!ends[0] || !ends[1] || ends[2] || !read_single(&last, ends[1], calendar))
        return false;
    /* In "november to february 2025", the first is the last November before that. */
    Calendar then = {last.start, calendar->week_start};
    if (!period_read_exact(&first, ends[0], calendar) && !read_single(&first, ends[0], &then))
        return false;
    *out = (Period){first.start, last.end};
    return first.start < last.end;
}

bool period_read(Period *out, const char *words, const Calendar *calendar)
{
    const char *length = text_or(after(words, "last "), after(words, "past "));
    const char *since = after(words, "since ");
    const char *before = after(words, "before ");
    Span span;
    Period bound;
    if (span_read(&span, length)) {
        Day end = day_floor(calendar->today, span.unit, calendar);
        *out = (Period){day_add(end, -span.count, span.unit), end};
    } else if (read_single(&bound, since, calendar)) {
        *out = (Period){bound.start, 0};
    } else if (read_single(&bound, before, calendar)) {
        *out = (Period){0, bound.start};
    } else {
        return read_single(out, words, calendar) || read_range(out, words, calendar);
    }
    return true;
}

const char *period_text(Arena *arena, Period period)
{
    if (!period.start)
        return period.end ? arena_printf(arena, "before %s", day_text(arena, period.end)) : "";
    const char *first = day_text(arena, period.start);
    if (period.end > period.start + 1)
        return arena_printf(arena, "from %s to %s", first, day_text(arena, period.end - 1));
    return arena_printf(arena, "%s %s", period.end ? "on" : "since", first);
}
