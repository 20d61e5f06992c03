/* Periods of the calendar, in the ways that queries write them. */
#include "insight/shape_internal.h"

#include "base/calendar.h"
#include "base/text.h"
#include "sql/walk.h"

enum { DAY_SECONDS = 86400, EPOCH_DAY = 719163, FIRST_YEAR = 1000, LAST_YEAR = 2999 };

static const char SEPARATORS[] = "-/ ";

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

/* The month that the first `length` characters name in English, in full or in short; or -1. */
static int month_named(const char *text, size_t length)
{
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    for (size_t i = 0; length >= 3 && i < G_N_ELEMENTS(names); i++)
        if (g_ascii_strncasecmp(text, names[i], length) == 0)
            return (int)i + 1;
    return -1;
}

static int year_at(const char *text)
{
    int year = digits_at(text, 4);
    return year < FIRST_YEAR || year > LAST_YEAR ? -1 : year;
}

static bool read_quarter(Start *out, int year, const char *text)
{
    return set_day(out, GRAIN_QUARTER, year, digits_at(text + 1, 1) * 3 - 2, 1);
}

/* Reads Jun 2026, June 2026, 06/2026 and Q2 2026. */
static bool read_year_last(Start *out, const char *text, const ColumnShape *column)
{
    size_t length = strcspn(text, SEPARATORS);
    const char *rest = text + length + strspn(text + length, SEPARATORS);
    int year = year_at(rest);
    if (year < 0 || rest[4] || column->grain == GRAIN_WEEK)
        return false;
    if (length == 2 && *text == 'Q')
        return read_quarter(out, year, text);
    return set_day(out, GRAIN_MONTH, year,
                   length == 2 ? digits_at(text, 2) : month_named(text, length), 1);
}

/* Reads those, and 2026, 2026-03, 2026-Mar, 2026-Q1, 2026-W09 and dates with or without a time. */
static bool read_start(Start *out, const char *text, const ColumnShape *column)
{
    *out = (Start){0};
    int year = year_at(text);
    if (year < 0)
        return read_year_last(out, text, column);
    if (calendar_starts_with_date(text))
        return read_date(out, text, year);
    if (!text[4])
        return set_day(out, GRAIN_YEAR, year, 1, 1);
    const char *rest = text + 4 + (strchr(SEPARATORS, text[4]) != NULL);
    size_t length = strlen(rest);
    if (*rest == 'Q' && length == 2)
        return read_quarter(out, year, rest);
    if (*rest == 'W' && length == 3)
        return read_week(out, year, digits_at(rest + 1, 2), column->counts_mondays);
    if (length != 2 || rest == text + 4)
        return set_day(out, GRAIN_MONTH, year, month_named(rest, strcspn(rest, " ")), 1) &&
               !rest[strspn(rest, G_CSET_a_2_z G_CSET_A_2_Z " ")];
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
    bool is_picked; /* the date is the least or the greatest of its group */
    bool ends_week; /* if it stands for a week at all */
} Clues;

/* The days in '-6 days' or '1 week -1 day', or the most by which SQLite's 'weekday 0' moves on. */
static double days_in_interval(const char *text)
{
    double days = 0;
    if (g_str_has_prefix(text, "weekday"))
        return 6;
    while (*text) {
        char *unit = NULL;
        double count = g_ascii_strtod(text, &unit);
        unit += strspn(unit, " ");
        days += g_str_has_prefix(unit, "week") ? 7 * count : *unit == 'd' ? count : 0;
        text = unit + strcspn(unit, " ");
    }
    return days;
}

/* How far an expression moves a date: 6 for date(t, 'weekday 0'), and 0 with '-6 days' after it. */
static double days_moved(const SqlExpr *expr)
{
    int64_t number = 0;
    if (expr->kind == EXPR_STRING)
        return days_in_interval(expr->text);
    if (sql_integer_value(&number, expr))
        return (double)number;
    bool is_sum = expr->kind == EXPR_OPERATOR && text_in_words(expr->op->spelling, "+ -");
    if (!is_sum && expr->kind != EXPR_CAST && !sql_is_call(expr, "date datetime strftime to_char"))
        return 0;
    double days = 0;
    for (size_t i = 0; i < expr->args.count; i++)
        days += (is_sum && i > 0 && *expr->op->spelling == '-' ? -1 : 1) *
                days_moved(expr->args.items[i]);
    return days;
}

static bool ends_week(Arena *arena, const char *name, const SqlExpr *expr)
{
    enum { DAYS_TO_WEEKEND = 5 };
    return text_has_word(arena, name, "end ending ended") ||
           (expr && days_moved(expr) >= DAYS_TO_WEEKEND);
}

/* Takes the finest unit that is named, as in DATE_TRUNC('month', …) or strftime('%Y', …). */
static SqlWalk note_unit(SqlExpr *expr, void *payload)
{
    Clues *clues = payload;
    clues->is_picked |= sql_is_call(expr, "min max") && expr->call->aggregates;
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

static int month_number(const GDate *day)
{
    return g_date_get_year(day) * 12 + (int)g_date_get_month(day);
}

/* How the distinct days of a column lie in the calendar. */
typedef struct {
    size_t count;
    Grain started, ended;  /* the longest period that every one is the first, or the last, of */
    int narrowest, widest; /* days between neighbours */
    bool same_weekday, shares_a_month, skips_a_month;
} Spacing;

static int by_day(const void *a, const void *b)
{
    return g_date_compare(a, b);
}

static void note_neighbours(Spacing *spacing, const GDate *earlier, const GDate *later)
{
    int days = g_date_days_between(earlier, later);
    int months = month_number(later) - month_number(earlier);
    if (days == 0)
        return;
    spacing->count++;
    spacing->narrowest = MIN(spacing->narrowest, days);
    spacing->widest = MAX(spacing->widest, days);
    spacing->same_weekday &= days % 7 == 0;
    spacing->shares_a_month |= months == 0;
    spacing->skips_a_month |= months > 1;
}

static Spacing spacing_of(GArray *days)
{
    Spacing spacing = {.count = 1,
                       .started = GRAIN_YEAR,
                       .ended = GRAIN_YEAR,
                       .narrowest = INT_MAX,
                       .same_weekday = true};
    g_array_sort(days, by_day);
    for (guint i = 0; i < days->len; i++) {
        GDate day = g_array_index(days, GDate, i);
        if (i > 0)
            note_neighbours(&spacing, &g_array_index(days, GDate, i - 1), &day);
        spacing.started = MIN(spacing.started, longest_from(&day));
        g_date_add_days(&day, 1);
        spacing.ended = MIN(spacing.ended, longest_from(&day));
    }
    return spacing;
}

/* '2026-03-01' or '2026-03-31' is a month if the query says so, or if the others agree. */
static Grain grain_of_bounds(Grain named, Grain bounded, const Spacing *spacing)
{
    if (named >= GRAIN_MONTH && named <= bounded)
        return named;
    return spacing->count > 1 && bounded > GRAIN_DAY ? bounded : GRAIN_NONE;
}

static bool are_weeks(Grain named, const Spacing *spacing)
{
    return spacing->same_weekday &&
           (named == GRAIN_WEEK || (spacing->count > 2 && spacing->narrowest == 7));
}

static bool are_days_of_months(const Clues *clues, const Spacing *spacing)
{
    return spacing->count > 1 && !spacing->shares_a_month &&
           (clues->column->grain == GRAIN_MONTH ||
            (clues->is_picked && spacing->count > 2 && !spacing->skips_a_month));
}

/* Dates that never touch, or that were picked from groups, may each stand for many days. */
static int doubtful_days(const Clues *clues, Grain written, const Spacing *spacing)
{
    bool is_doubtful =
        clues->is_picked ? spacing->widest > 1 : written == GRAIN_DAY && spacing->narrowest > 1;
    /* The next period may be somewhat longer than any before it. */
    return spacing->count > 1 && is_doubtful ? spacing->widest + spacing->widest / 4 : 0;
}

/* What dates or moments stand for. Also sets the column's anchor and its doubt. */
static Grain grain_of_dates(const Clues *clues, Grain written, const Spacing *spacing)
{
    ColumnShape *column = clues->column;
    Grain named = column->grain;
    if (written == GRAIN_DAY) {
        Grain started = grain_of_bounds(named, spacing->started, spacing);
        Grain ended = grain_of_bounds(named, spacing->ended, spacing);
        if (are_weeks(named, spacing)) {
            column->anchor = clues->ends_week ? ANCHOR_LAST : ANCHOR_FIRST;
            return GRAIN_WEEK;
        }
        if (ended || (started && named != GRAIN_DAY)) {
            column->anchor = ended ? ANCHOR_LAST : ANCHOR_FIRST;
            return MAX(started, ended);
        }
    }
    if (are_days_of_months(clues, spacing)) {
        column->anchor = ANCHOR_ANY;
        return GRAIN_MONTH;
    }
    column->doubtful_days = doubtful_days(clues, written, spacing);
    return written;
}

static Grain grain_of_values(const ResultSet *result, size_t index, const Clues *clues)
{
    g_autoptr(GArray) days = g_array_new(false, false, sizeof(GDate));
    Grain written = GRAIN_NONE;
    VEC_EACH (row, result->rows) {
        Start start;
        if (row[index].kind == VALUE_NULL)
            continue;
        if (!read_start(&start, row[index].text, clues->column) ||
            (written && written != start.written && MAX(written, start.written) > GRAIN_DAY))
            return GRAIN_NONE;
        written = written ? MIN(written, start.written) : start.written;
        g_array_append_val(days, start.day);
    }
    if (written == GRAIN_YEAR && clues->column->grain != GRAIN_YEAR)
        return GRAIN_NONE; /* four digits alone could be anything */
    if (!written || written > GRAIN_DAY)
        return written;
    Spacing spacing = spacing_of(days);
    return grain_of_dates(clues, written, &spacing);
}

void shape_find_grain(ColumnShape *out, Arena *arena, const ResultSet *result, size_t column,
                      SqlExpr *expr)
{
    const char *name = result->columns.items[column].name;
    Clues clues = {.arena = arena, .column = out, .ends_week = ends_week(arena, name, expr)};
    sql_walk_expr(
        expr, &(SqlVisitor){.on_expr = note_unit, .on_query = sql_skip_query, .payload = &clues});
    clues.ends_week |= expr && sql_is_call(expr, "max") && !out->grain;
    /* The name decides over a day, which SQLite's date arithmetic names on its way to a week. */
    Grain named = grain_named(arena, name);
    if (named && out->grain <= GRAIN_DAY)
        out->grain = named;
    out->grain = grain_of_values(result, column, &clues);
}

/* From a date elsewhere in its period to the period's first moment. */
static void rewind_to_start(Start *at, Grain grain)
{
    at->seconds = 0;
    if (grain == GRAIN_WEEK) {
        g_date_subtract_days(&at->day, 6);
        return;
    }
    g_date_set_day(&at->day, 1);
    while (longest_from(&at->day) < grain)
        g_date_subtract_months(&at->day, 1);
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
    if (shape->columns[column].anchor != ANCHOR_FIRST)
        rewind_to_start(&at, grain);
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

const char *shape_mark_week(Arena *arena, const ColumnShape *column, const char *text)
{
    bool is_bare = column->role == COLUMN_PERIOD && column->grain == GRAIN_WEEK &&
                   strlen(text) == strlen("YYYY-WW") && !strchr(text, 'W');
    return is_bare ? arena_printf(arena, "%.4s-W%s", text, text + strlen("YYYY-")) : text;
}
