#include "analyst/fixed_dates.h"

#include "base/calendar.h"
#include "base/terms.h"
#include "base/text.h"
#include "sql/lineage.h"
#include "sql/walk.h"

#define MONTHS                                                                                   \
    "january february march april june july august september october november december jan feb " \
    "mar apr jun jul aug sep sept oct nov dec"

#define SHORT_UNITS "seconds minute minutes hour hours"

static const char UNITS[] = SHORT_UNITS
    " night morning afternoon evening day days week weeks weekend "
    "fortnight month months quarter quarters year years fy season spring summer autumn fall winter "
    "monday tuesday wednesday thursday friday saturday sunday may q1 q2 q3 q4 " MONTHS;

/* Years outside these stand for "always" and "never". */
enum { FIRST_YEAR = 1971, LAST_YEAR = 2098, RECENT_DAYS = 100 };

/* From the shortest. */
typedef enum { SPAN_MINUTE, SPAN_DAY, SPAN_MONTH, SPAN_QUARTER, SPAN_YEAR, SPAN_FOREVER } Span;

typedef struct {
    Span span;           /* for how long its words mean the same dates */
    bool names_a_period; /* "last month", rather than a mere "current" or "in November" */
    bool names_a_year;
} Wording;

typedef struct {
    int year, month, day; /* month and day are 0 when not known */
} FixedDate;

typedef struct {
    Arena *arena;
    const char *question;
    VEC(FixedDate) dates;
    bool reads_clock;
    bool follows_data; /* it may find its own latest or previous period */
    bool has_figure;   /* it compares with a number or code that might stand for a period */
} Dating;

static bool is_year(int64_t number)
{
    return number >= FIRST_YEAR && number <= LAST_YEAR;
}

static size_t digits_at(const char *text)
{
    return strspn(text, G_CSET_DIGITS);
}

static int number_at(const char *text)
{
    return (int)g_ascii_strtoll(text, NULL, 10);
}

/* 2026, and the 26 of FY26, '26 and 12/15/26. */
static bool names_a_year(const char *question)
{
    for (const char *at = question; *(at += strcspn(at, G_CSET_DIGITS)); at += digits_at(at))
        if (digits_at(at) == 4 ? is_year(number_at(at))
                               : digits_at(at) == 2 && at > question && strchr("Yy'/", at[-1]))
            return true;
    return false;
}

static const char *word_at(const StringList *words, size_t index)
{
    return index < words->count ? words->items[index] : "";
}

/* Only a whole calendar period, "last month", stays put for more than a day. "The last month" and
 * "past 3 months" roll, and "this month" may have been written to end today. */
static Span span_of_phrase(const StringList *words, size_t at)
{
    size_t unit = at + 1;
    while (terms_number(word_at(words, unit)) >= 0 ||
           text_in_words(word_at(words, unit), "few thirty sixty ninety full whole complete "
                                               "calendar fiscal financial business working"))
        unit++;
    const char *name = word_at(words, unit);
    if (!text_in_words(name, UNITS) || text_equal(word_at(words, unit + 1), "of"))
        return SPAN_FOREVER;
    if (text_in_words(name, SHORT_UNITS))
        return SPAN_MINUTE;
    if (unit > at + 1 || !text_in_words(words->items[at], "last next previous prior") ||
        text_equal(word_at(words, at - 1), "the"))
        return SPAN_DAY;
    return text_equal(name, "year")      ? SPAN_YEAR
           : text_equal(name, "quarter") ? SPAN_QUARTER
           : text_equal(name, "month")   ? SPAN_MONTH
                                         : SPAN_DAY;
}

static Span span_of_period(const StringList *words, size_t at, bool has_year)
{
    const char *word = words->items[at];
    const char *next = word_at(words, at + 1);
    if (text_in_words(word, SHORT_UNITS) && text_equal(next, "ago"))
        return SPAN_MINUTE;
    if (text_in_words(word, "today tonight yesterday tomorrow ago ytd qtd mtd wtd ttm") ||
        (text_equal(word, "to") && text_equal(next, "date")) ||
        (text_equal(word, "so") && text_equal(next, "far")))
        return SPAN_DAY;
    bool is_relative =
        text_in_words(word, "last this next past current coming trailing") ||
        (!has_year && text_in_words(word, "previous prior")); /* or else, to that year */
    return is_relative ? span_of_phrase(words, at) : SPAN_FOREVER;
}

static Span span_of_hint(const StringList *words, size_t at, bool has_year)
{
    const char *word = words->items[at];
    if (text_in_words(word, "now current currently recent recently lately latest upcoming overdue"))
        return SPAN_DAY;
    bool is_part_of_year = text_in_words(word, MONTHS " q1 q2 q3 q4 h1 h2") ||
                           (text_equal(word, "may") &&
                            text_in_words(word_at(words, at - 1), "in for of since during"));
    return is_part_of_year && !has_year ? SPAN_MONTH : SPAN_FOREVER;
}

static StringList words_of(Arena *arena, const char *question)
{
    StringList words = {0};
    char *text = g_strcanon(arena_adopt(arena, g_ascii_strdown(question, -1)),
                            G_CSET_a_2_z G_CSET_DIGITS, ' ');
    for (char *rest = NULL, *word = strtok_r(text, " ", &rest); word;
         word = strtok_r(NULL, " ", &rest))
        VEC_PUSH(arena, &words, word);
    return words;
}

static Wording read_wording(Arena *arena, const char *question)
{
    Wording wording = {SPAN_FOREVER, .names_a_year = names_a_year(question)};
    StringList words = words_of(arena, question);
    bool follows_today = false; /* as in "the same week last year" */
    for (size_t i = 0; i < words.count; i++) {
        Span period = span_of_period(&words, i, wording.names_a_year);
        Span hint = span_of_hint(&words, i, wording.names_a_year);
        wording.names_a_period |= period != SPAN_FOREVER;
        wording.span = MIN(wording.span, MIN(period, hint));
        follows_today |= text_in_words(words.items[i], "same time since");
    }
    if (follows_today && wording.span != SPAN_FOREVER)
        wording.span = MIN(wording.span, SPAN_DAY);
    return wording;
}

/* 2026-11-01, 2026-11, 2026-%, 2026/11/01 and 11/01/2026, with anything after them. */
static FixedDate date_in(const char *text)
{
    if (digits_at(text) == 4 && text[4] && strchr("-/%", text[4])) {
        const char *after_month = text + 5 + digits_at(text + 5);
        return (FixedDate){number_at(text), number_at(text + 5),
                           *after_month == text[4] ? number_at(after_month + 1) : 0};
    }
    const char *year = text + strspn(text, G_CSET_DIGITS "/%_");
    while (year > text && year[-1] != '/')
        year--;
    return (FixedDate){.year = year > text && digits_at(year) == 4 ? number_at(year) : 0};
}

static SqlWalk stop_at_year(SqlExpr *expr, G_GNUC_UNUSED void *payload)
{
    const char *name = expr->path.count ? sql_last_name(&expr->path) : text_or(expr->text, "");
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return type_is_dated(expr->type.kind) || strstr(lower, "year") || strstr(lower, "%y") ||
                   strstr(lower, "date")
               ? WALK_STOP
               : WALK_CONTINUE;
}

/* A bare 2026 is a year only beside something that is about years or dates. */
static void note_operand(Dating *dating, SqlExpr *whole, const SqlExpr *operand)
{
    if (operand->kind != EXPR_NUMBER && operand->kind != EXPR_STRING)
        return;
    const char *text = operand->text;
    if (strlen(text) == 4 && is_year(number_at(text)) &&
        !sql_walk_expr(whole, &(SqlVisitor){stop_at_year, sql_skip_query, NULL}))
        VEC_PUSH(dating->arena, &dating->dates, (FixedDate){.year = number_at(text)});
    bool is_flag = text_in_words(text, "0 1") && whole->args.items[0]->kind == EXPR_COLUMN;
    dating->has_figure |= (strpbrk(text, G_CSET_DIGITS) || text_in_words(text, MONTHS " may")) &&
                          !is_flag && !terms_contain(dating->question, text);
}

static SqlWalk note_expr(SqlExpr *expr, void *payload)
{
    Dating *dating = payload;
    dating->reads_clock |= expr->clock != CLOCK_NONE;
    dating->follows_data |= expr->call && expr->call->over;
    if (expr->kind == EXPR_STRING && is_year(date_in(expr->text).year))
        VEC_PUSH(dating->arena, &dating->dates, date_in(expr->text));
    if (sql_is_comparison(expr) || sql_is_op(expr, OP_SUBTRACT) ||
        sql_is_call(expr, "make_date make_timestamp make_timestamptz"))
        VEC_EACH (operand, expr->args)
            note_operand(dating, expr, operand);
    dating->follows_data |=
        expr->kind == EXPR_SUBQUERY && expr->query->kind == QUERY_SELECT &&
        (expr->query->limit || sql_is_call(expr->query->items.items[0]->expr, "max"));
    return WALK_CONTINUE;
}

static SqlWalk stop_at_clock(SqlExpr *expr, G_GNUC_UNUSED void *payload)
{
    return expr->clock == CLOCK_NONE ? WALK_CONTINUE : WALK_STOP;
}

static Dating read_dating(Arena *arena, const char *question, SqlQuery *query)
{
    Dating dating = {.arena = arena, .question = question};
    sql_walk_query(query, &(SqlVisitor){note_expr, NULL, &dating});
    SqlLineage *lineage = sql_lineage_new(arena);
    sql_lineage_add_rows(lineage, query);
    VEC_EACH (view, lineage->tables)
        dating.follows_data |=
            !sql_walk_query(view->query, &(SqlVisitor){.on_expr = stop_at_clock});
    return dating;
}

/* The first of January may be the open end of the year before. */
static bool is_named(const Dating *dating, FixedDate date)
{
    return strstr(dating->question, arena_printf(dating->arena, "%d", date.year)) ||
           (date.month == 1 && date.day == 1 &&
            strstr(dating->question, arena_printf(dating->arena, "%d", date.year - 1)));
}

static bool is_frozen(const Wording *wording, const Dating *dating)
{
    if (wording->span == SPAN_FOREVER)
        return false;
    VEC_EACH (date, dating->dates)
        if (!is_named(dating, date) || (wording->names_a_period && !dating->reads_clock))
            return true;
    return wording->names_a_period && dating->has_figure && !dating->reads_clock &&
           !dating->follows_data;
}

/* Where "last week" or "last year" would fall, in whatever language the question is. */
static bool is_recent(FixedDate date, GDateTime *now)
{
    int year = g_date_time_get_year(now);
    if (date.month <= 1 && date.day <= 1 && (date.year == year || date.year == year - 1))
        return true;
    g_autoptr(GDateTime) then =
        g_date_time_new_utc(date.year, MAX(date.month, 1), MAX(date.day, 1), 0, 0, 0);
    return then && ABS(g_date_time_difference(now, then)) <= RECENT_DAYS * G_TIME_SPAN_DAY;
}

/* Bounds that are off the calendar's own show a rolling or a fiscal period, which moves sooner. */
static Span span_of_bounds(Span span, const Dating *dating)
{
    enum { SHORTEST_MONTH = 28, DECEMBER = 12 };
    VEC_EACH (date, dating->dates) {
        int opens = date.day >= SHORTEST_MONTH ? date.month % DECEMBER + 1 : MAX(date.month, 1);
        Span fits = date.day > 1 && date.day < SHORTEST_MONTH ? SPAN_DAY
                    : opens == 1                              ? span
                    : opens % 3 == 1 && span == SPAN_QUARTER  ? SPAN_QUARTER
                                                              : SPAN_MONTH;
        span = MIN(span, fits);
    }
    return span;
}

static const char *period_of(Arena *arena, Span span, GDateTime *now)
{
    static const char *const formats[] = {[SPAN_MINUTE] = "%Y-%m-%d %H:%M",
                                          [SPAN_DAY] = "%Y-%m-%d",
                                          [SPAN_MONTH] = "%Y-%m",
                                          [SPAN_YEAR] = "%Y"};
    if (span != SPAN_QUARTER)
        return calendar_format(arena, now, formats[span]);
    return arena_printf(arena, "%d-Q%d", g_date_time_get_year(now),
                        (g_date_time_get_month(now) + 2) / 3);
}

const char *fixed_dates_period(Arena *arena, const char *question, SqlQuery *query, GDateTime *now)
{
    Wording wording = read_wording(arena, question);
    Dating dating = read_dating(arena, question, query);
    if (is_frozen(&wording, &dating))
        return period_of(arena, span_of_bounds(wording.span, &dating), now);
    VEC_EACH (date, dating.dates)
        if (!wording.names_a_year && is_recent(date, now))
            return period_of(arena, SPAN_DAY, now);
    return NULL;
}

bool fixed_dates_hold(Arena *arena, const char *period, GDateTime *now)
{
    for (Span span = SPAN_MINUTE; span < SPAN_FOREVER; span++)
        if (text_equal(period, period_of(arena, span, now)))
            return true;
    return false;
}

bool fixed_dates_may_be_stale(Arena *arena, const char *question, SqlQuery *query)
{
    Wording wording = read_wording(arena, question);
    Dating dating = read_dating(arena, question, query);
    return is_frozen(&wording, &dating);
}

bool fixed_dates_matter_to(Arena *arena, const char *question)
{
    return read_wording(arena, question).span != SPAN_FOREVER;
}
