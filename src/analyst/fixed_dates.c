#include "analyst/fixed_dates.h"

#include "analyst/fixed_dates_literal.h"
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

enum { SHORTEST_MONTH = 28, DECEMBER = 12 };

/* From the shortest. */
typedef enum { SPAN_MINUTE, SPAN_DAY, SPAN_MONTH, SPAN_QUARTER, SPAN_YEAR, SPAN_FOREVER } Span;

typedef struct {
    Span span;           /* for how long its words mean the same dates */
    bool names_a_period; /* "last month", rather than a mere "current" or "in November" */
    bool names_a_year;
} Wording;

typedef struct {
    Arena *arena;
    const char *question;
    FixedDates dates;
    bool reads_clock;
    bool follows_data;       /* it may find its own latest or previous period */
    bool has_figure;         /* it compares with a number or code that might stand for a period */
    bool fixes_part_of_year; /* a month, quarter or week that the question does not name */
} Dating;

static size_t digits_at(const char *text)
{
    return strspn(text, G_CSET_DIGITS);
}

static int number_at(const char *text)
{
    return (int)g_ascii_strtoll(text, NULL, 10);
}

/* Whether it has a year in that range: as 2026, or the 26 of FY26, '26 and 12/15/26. */
static bool names_a_year(const char *question, int first, int last)
{
    for (const char *at = question; *(at += strcspn(at, G_CSET_DIGITS)); at += digits_at(at)) {
        bool is_short = digits_at(at) == 2 && at > question && strchr("Yy'/", at[-1]);
        int year = is_short ? 2000 + number_at(at) : digits_at(at) == 4 ? number_at(at) : 0;
        if (fixed_dates_is_year(year) && year >= first && year <= last)
            return true;
    }
    return false;
}

static bool names_number(const char *question, int number)
{
    for (const char *at = question; *(at += strcspn(at, G_CSET_DIGITS)); at += digits_at(at))
        if (number_at(at) == number)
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
    if (terms_number(word) >= 0 &&
        text_in_words(word_at(words, at + 1), "days weeks months years") && !has_year)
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
    Wording wording = {SPAN_FOREVER, .names_a_year = names_a_year(question, 0, INT_MAX)};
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

static SqlWalk stop_at_year(SqlExpr *expr, G_GNUC_UNUSED void *payload)
{
    const char *name = expr->path.count ? sql_last_name(&expr->path) : text_or(expr->text, "");
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return type_is_dated(expr->type.kind) || strstr(lower, "year") || strstr(lower, "%y") ||
                   strstr(lower, "date")
               ? WALK_STOP
               : WALK_CONTINUE;
}

static SqlWalk stop_at_clock(SqlExpr *expr, G_GNUC_UNUSED void *payload)
{
    return expr->clock == CLOCK_NONE ? WALK_CONTINUE : WALK_STOP;
}

/* What takes a month, quarter or week out of its year. Hours and weekdays come round again. */
static SqlWalk stop_at_part_of_year(SqlExpr *expr, G_GNUC_UNUSED void *payload)
{
    const char *name = expr->path.count ? sql_last_name(&expr->path) : text_or(expr->text, "");
    bool is_part = text_in_words(name, "month mon mm monthname quarter qtr week weekiso weekofyear "
                                       "week_of_year doy dayofyear day_of_year") ||
                   (expr->kind == EXPR_STRING && g_regex_match_simple("%[mcbWVvj]", name, 0, 0));
    return is_part ? WALK_STOP : WALK_CONTINUE;
}

static bool names_part_of_year(const Dating *dating, const char *literal)
{
    static const char ABBREVIATED[] = "janfebmaraprmayjunjulaugsepoctnovdec";
    int number = number_at(literal);
    const char *month =
        number >= 1 && number <= 12 ? &ABBREVIATED[(size_t)(number - 1) * 3] : literal;
    StringList words = words_of(dating->arena, dating->question);
    VEC_EACH (word, words)
        if (text_in_words(word, MONTHS " may")
                ? g_ascii_strncasecmp(word, month, 3) == 0
                : *word == 'q' && number && number_at(word + 1) == number)
            return true;
    return false;
}

static bool holds(SqlExpr *whole, SqlWalk (*stop_at)(SqlExpr *, void *))
{
    return !sql_walk_expr(whole, &(SqlVisitor){stop_at, sql_skip_query, NULL});
}

/* A round number such as 2000 is a year only beside something that is about years or dates. */
static void note_operand(Dating *dating, SqlExpr *whole, const SqlExpr *operand)
{
    enum { ROUND = 50 };
    if (operand->kind != EXPR_NUMBER && operand->kind != EXPR_STRING)
        return;
    const char *text = operand->text;
    bool is_amount = strlen(text) == 4
                         ? number_at(text) % ROUND == 0 && !holds(whole, stop_at_year)
                         : text[digits_at(text)] || terms_contain(dating->question, text);
    if (operand->kind == EXPR_NUMBER && !is_amount)
        fixed_dates_in_literal(&dating->dates, dating->arena, text);
    bool is_part =
        text_in_words(text, MONTHS " may") || (digits_at(text) >= 1 && digits_at(text) <= 3);
    dating->fixes_part_of_year |= is_part && sql_is_comparison(whole) &&
                                  holds(whole, stop_at_part_of_year) &&
                                  !holds(whole, stop_at_clock) && !names_part_of_year(dating, text);
    bool is_flag = text_in_words(text, "0 1") && whole->args.items[0]->kind == EXPR_COLUMN;
    dating->has_figure |= (strpbrk(text, G_CSET_DIGITS) || text_in_words(text, MONTHS " may")) &&
                          !is_flag && !terms_contain(dating->question, text);
}

static SqlWalk note_expr(SqlExpr *expr, void *payload)
{
    Dating *dating = payload;
    dating->reads_clock |= expr->clock != CLOCK_NONE;
    dating->follows_data |= expr->call && expr->call->over;
    if (expr->kind == EXPR_STRING)
        fixed_dates_in_literal(&dating->dates, dating->arena, expr->text);
    if (sql_is_comparison(expr) || sql_is_op(expr, OP_SUBTRACT) ||
        sql_is_call(expr, "make_date make_timestamp make_timestamptz makedate date_from_parts "
                          "datefromparts timestamp_from_parts"))
        VEC_EACH (operand, expr->args)
            note_operand(dating, expr, operand);
    dating->follows_data |=
        expr->kind == EXPR_SUBQUERY && expr->query->kind == QUERY_SELECT &&
        (expr->query->limit || sql_is_call(expr->query->items.items[0]->expr, "max"));
    return WALK_CONTINUE;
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
    return wording->names_a_period &&
           (dating->fixes_part_of_year ||
            (dating->has_figure && !dating->reads_clock && !dating->follows_data));
}

static bool is_within_month(FixedDate date)
{
    return date.day > 1 && date.day < SHORTEST_MONTH;
}

/* A year beside the question's may be the other end of a fiscal one. A day within a month has to be
 * given too, or the day before it if the bound is open. */
static bool is_spelled_out(const char *question, FixedDate date)
{
    return names_a_year(question, date.year - 1, date.year + 1) &&
           (!is_within_month(date) || names_number(question, date.day) ||
            names_number(question, date.day - 1));
}

/* Needs no word of the question but its dates, and so holds for any wording and language. */
static bool fixes_more_than_asked(const Wording *wording, const Dating *dating)
{
    VEC_EACH (date, dating->dates)
        if (!is_spelled_out(dating->question, date))
            return true;
    return dating->fixes_part_of_year && !wording->names_a_year &&
           !text_has_word(dating->arena, dating->question, MONTHS " may");
}

/* Bounds that are off the calendar's own show a rolling or a fiscal period, which moves sooner. */
static Span span_of_bounds(Span span, const Dating *dating)
{
    VEC_EACH (date, dating->dates) {
        int opens = date.day >= SHORTEST_MONTH ? date.month % DECEMBER + 1 : MAX(date.month, 1);
        Span fits = is_within_month(date)                    ? SPAN_DAY
                    : opens == 1                             ? span
                    : opens % 3 == 1 && span == SPAN_QUARTER ? SPAN_QUARTER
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
    return fixes_more_than_asked(&wording, &dating) ? period_of(arena, SPAN_DAY, now) : NULL;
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
