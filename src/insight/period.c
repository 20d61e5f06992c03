/* Periods of the calendar, in the ways that queries write them. */
#include "insight/shape_internal.h"

#include "base/calendar.h"
#include "base/text.h"
#include "sql/walk.h"

enum { DAY_SECONDS = 86400, EPOCH_DAY = 719163, FIRST_YEAR = 1000, LAST_YEAR = 2999 };

typedef struct {
    GDate day;
    int seconds;
    Grain written; /* GRAIN_DAY for a date or a midnight, whatever period it starts */
} Start;

/* The number in the first `count` characters, or -1 unless they are all digits. */
static int digits_at(const char *text, int count)
{
    int number = 0;
    for (int i = 0; i < count; i++) {
        if (!g_ascii_isdigit(text[i]))
            return -1;
        number = number * 10 + (text[i] - '0');
    }
    return number;
}

static bool set_day(Start *out, Grain written, int year, int month, int day)
{
    if (month < 1 || month > 12 || !g_date_valid_dmy((GDateDay)day, month, (GDateYear)year))
        return false;
    g_date_set_dmy(&out->day, (GDateDay)day, month, (GDateYear)year);
    out->written = written;
    return true;
}

static bool read_date(Start *out, const char *text, int year)
{
    const char *time = text + CALENDAR_DATE_LENGTH;
    if (*time && *time != 'T' && *time != ' ')
        return false;
    for (int unit = 3600; unit && *time && strchr("T :", *time); unit /= 60, time += 3) {
        if (digits_at(time + 1, 2) < 0)
            return false;
        out->seconds += unit * digits_at(time + 1, 2);
    }
    return set_day(out, out->seconds ? GRAIN_MOMENT : GRAIN_DAY, year, digits_at(text + 5, 2),
                   digits_at(text + 8, 2));
}

static bool read_week(Start *out, int year, int week, bool counts_mondays)
{
    if (week < 0 || week > 53 || !set_day(out, GRAIN_WEEK, year, 1, counts_mondays ? 7 : 4))
        return false;
    g_date_add_days(&out->day, (guint)week * 7);
    g_date_subtract_days(&out->day, 7 + g_date_get_weekday(&out->day) - G_DATE_MONDAY);
    return true;
}

/* Reads 2026, 2026-03, 2026-Q1, 2026-W09, and dates with or without a time. */
static bool read_start(Start *out, const char *text, const ColumnShape *column)
{
    *out = (Start){0};
    int year = digits_at(text, 4);
    if (year < FIRST_YEAR || year > LAST_YEAR)
        return false;
    if (calendar_starts_with_date(text))
        return read_date(out, text, year);
    if (!text[4])
        return set_day(out, GRAIN_YEAR, year, 1, 1);
    const char *rest = text + 4 + (strchr("-/ ", text[4]) != NULL);
    size_t length = strlen(rest);
    if (*rest == 'Q' && length == 2)
        return set_day(out, GRAIN_QUARTER, year, digits_at(rest + 1, 1) * 3 - 2, 1);
    if (*rest == 'W' && length == 3)
        return read_week(out, year, digits_at(rest + 1, 2), column->counts_mondays);
    if (length != 2 || rest == text + 4)
        return false;
    return column->grain == GRAIN_WEEK
               ? read_week(out, year, digits_at(rest, 2), column->counts_mondays)
               : set_day(out, GRAIN_MONTH, year, digits_at(rest, 2), 1);
}

static Grain grain_named(Arena *arena, const char *text)
{
    static const char *const words[] = {[GRAIN_DAY] = "day",
                                        [GRAIN_WEEK] = "week weekday wk iw ww",
                                        [GRAIN_MONTH] = "month",
                                        [GRAIN_QUARTER] = "quarter",
                                        [GRAIN_YEAR] = "year yr yyyy"};
    for (Grain grain = GRAIN_DAY; grain <= GRAIN_YEAR; grain++)
        if (text_has_word(arena, text, words[grain]))
            return grain;
    return GRAIN_NONE;
}

typedef struct {
    Arena *arena;
    ColumnShape *column;
} Clues;

/* Takes the finest unit that is named, as in DATE_TRUNC('month', …) or strftime('%Y', …). */
static SqlWalk note_unit(SqlExpr *expr, void *payload)
{
    Clues *clues = payload;
    if (expr->kind != EXPR_STRING && expr->kind != EXPR_KEYWORD)
        return WALK_CONTINUE;
    ColumnShape *column = clues->column;
    column->counts_mondays |= strstr(expr->text, "%W") != NULL;
    Grain grain = column->counts_mondays || strstr(expr->text, "%V") ? GRAIN_WEEK
                  : text_equal(expr->text, "%Y")                     ? GRAIN_YEAR
                                                 : grain_named(clues->arena, expr->text);
    if (grain && (!column->grain || grain < column->grain))
        column->grain = grain;
    return WALK_CONTINUE;
}

/* The longest period that the day is the first of, weeks aside. */
static Grain longest_from(const GDate *day)
{
    GDateMonth month = g_date_get_month(day);
    if (g_date_get_day(day) != 1)
        return GRAIN_DAY;
    return month == G_DATE_JANUARY ? GRAIN_YEAR : month % 3 == 1 ? GRAIN_QUARTER : GRAIN_MONTH;
}

/* What dates stand for: '2026-03-01' is a month if the query says so, or if the others agree. */
static Grain grain_of_dates(Grain named, Grain longest, bool same_weekday, size_t changes)
{
    if (named == GRAIN_WEEK ? same_weekday : named && named <= longest)
        return named;
    if (changes >= 1 && longest > GRAIN_DAY)
        return longest;
    return changes >= 2 && same_weekday ? GRAIN_WEEK : GRAIN_DAY;
}

static Grain grain_of_values(const ResultSet *result, size_t index, const ColumnShape *column)
{
    Start last = {0};
    Grain written = GRAIN_NONE;
    Grain longest = GRAIN_YEAR;
    bool same_weekday = true;
    size_t changes = 0;
    VEC_EACH (row, result->rows) {
        Start start;
        if (row[index].kind == VALUE_NULL)
            continue;
        if (!read_start(&start, row[index].text, column) ||
            (written && written != start.written && MAX(written, start.written) > GRAIN_DAY))
            return GRAIN_NONE;
        int days = written ? g_date_days_between(&last.day, &start.day) : 0;
        same_weekday &= days % 7 == 0;
        changes += days != 0;
        longest = MIN(longest, longest_from(&start.day));
        written = written ? MIN(written, start.written) : start.written;
        last = start;
    }
    if (written == GRAIN_YEAR && column->grain != GRAIN_YEAR)
        return GRAIN_NONE; /* four digits alone could be anything */
    return written == GRAIN_DAY ? grain_of_dates(column->grain, longest, same_weekday, changes)
                                : written;
}

void shape_find_grain(ColumnShape *out, Arena *arena, const ResultSet *result, size_t column,
                      SqlExpr *expr)
{
    Clues clues = {arena, out};
    sql_walk_expr(
        expr, &(SqlVisitor){.on_expr = note_unit, .on_query = sql_skip_query, .payload = &clues});
    /* The name decides over a day, which SQLite's date arithmetic names on its way to a week. */
    Grain named = grain_named(arena, result->columns.items[column].name);
    if (named && out->grain <= GRAIN_DAY)
        out->grain = named;
    out->grain = grain_of_values(result, column, out);
}

static int64_t unix_time(const Start *start)
{
    return ((int64_t)g_date_get_julian(&start->day) - EPOCH_DAY) * DAY_SECONDS + start->seconds;
}

bool shape_period(int64_t *start, int64_t *end, const Shape *shape, size_t column,
                  const Value *value)
{
    Grain grain = shape->columns[column].grain;
    Start at;
    if (!grain || !read_start(&at, value->text, &shape->columns[column]))
        return false;
    *start = unix_time(&at);
    if (grain == GRAIN_MOMENT) /* one on the hour may well stand for the hour */
        at.seconds += at.seconds % 3600 ? 1 : 3600;
    else if (grain <= GRAIN_WEEK)
        g_date_add_days(&at.day, grain == GRAIN_WEEK ? 7 : 1);
    else
        g_date_add_months(&at.day, grain == GRAIN_MONTH ? 1 : grain == GRAIN_QUARTER ? 3 : 12);
    *end = unix_time(&at);
    return true;
}
