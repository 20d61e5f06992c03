/* A timestamp compared with a date, which stands for that day's first instant: BETWEEN '03-01' AND
 * '03-31' loses nearly all of the 31st. */
#include "check/probe.h"

#include "base/calendar.h"

static const char *written_date(const SqlExpr *bound)
{
    bound = bound->kind == EXPR_CAST ? bound->args.items[0] : bound;
    return bound->kind == EXPR_STRING && !bound->clock ? bound->text : NULL;
}

static bool may_hold_times(const Checker *checker, const SqlExpr *value)
{
    TypeKind kind = value->type.kind;
    if (kind == TYPE_TIMESTAMP || kind == TYPE_TIMESTAMP_TZ)
        return !sql_is_call(value, "date_trunc");
    return value->field && (kind == TYPE_TEXT || (checker->habits->is_loosely_typed &&
                                                  (kind == TYPE_DATE || kind == TYPE_UNKNOWN)));
}

/* Whether the bound could be a day's first instant without saying so. */
static bool may_be_a_day(const SqlExpr *bound)
{
    const char *text = written_date(bound);
    if (text)
        return calendar_starts_with_date(text) && !text[CALENDAR_DATE_LENGTH];
    return is_constant(bound) && type_is_dated(bound->type.kind) &&
           !(bound->clock && bound->type.kind != TYPE_DATE);
}

static bool exists(Checker *checker, const Site *site, const char *value, const char *condition)
{
    return probe(checker, site->select,
                 "SELECT 1 FROM (SELECT %s AS v %s) AS moments WHERE %s LIMIT 1", value,
                 part_site(checker, site), condition);
}

/* A test of whether `v` is later on the day that the bound starts; NULL if there can be none. */
static const char *later_that_day(const Checker *checker, const Site *site, const SqlExpr *value,
                                  const SqlExpr *bound)
{
    const char *day = part(checker, site->select, bound);
    const char *next_day = checker->dialect->phrases->next_day;
    if (checker->habits->is_loosely_typed)
        return say(checker, "v > %s AND v < %s AND TIME(%s) = '00:00:00'", day,
                   phrase(checker, next_day, day), day);
    if (value->type.kind == TYPE_TEXT)
        return bound->kind == EXPR_STRING && !bound->clock
                   ? say(checker, "v LIKE '%s_%%:%%'", bound->text)
                   : NULL;
    const char *date = say(checker, "CAST(%s AS DATE)", day);
    return say(checker, "v > %s AND v < %s AND %s = CAST(%s AS TIMESTAMP)", date,
               phrase(checker, next_day, date), date, day);
}

static const char *day_after(const Checker *checker, const SqlExpr *value, const SqlExpr *bound)
{
    Day last = day_read(text_or(written_date(bound), ""));
    if (!last)
        return "the next day";
    bool is_typed = checker->habits->needs_typed_dates && value->type.kind != TYPE_TEXT;
    return phrase(checker, is_typed ? checker->dialect->phrases->date : "'$1'",
                  day_text(checker->arena, last + 1));
}

static void check_last_day(Checker *checker, const Site *site, const SqlExpr *value,
                           const SqlExpr *bound)
{
    if (!may_hold_times(checker, value) || !may_be_a_day(bound))
        return;
    const char *condition = later_that_day(checker, site, value, bound);
    if (!condition || !exists(checker, site, part(checker, site->select, value), condition))
        return;
    /* Up to the first of a month is how many people write "up to the end of the one before". */
    const char *text = written_date(bound);
    bool may_be_meant = !sql_is_op(site->expr, OP_EQUAL) &&
                        (text ? g_str_has_suffix(text, "-01")
                              : bound->type.kind != TYPE_DATE && bound->kind == EXPR_CALL);
    report(checker, may_be_meant ? SEVERITY_NOTE : SEVERITY_ERROR,
           say(checker, "Use a range that starts with >= and ends with < %s.",
               day_after(checker, value, bound)),
           "%s leaves out the rows later on the day %s, because %s has times",
           shown(checker, site->expr), shown(checker, bound), shown(checker, value));
}

/* As text, '2026-03-01' sorts before '2026-03-01 00:00:00'. */
static void check_first_day(Checker *checker, const Site *site, const SqlExpr *value,
                            const SqlExpr *bound)
{
    const char *text = written_date(bound);
    bool has_time = text ? calendar_starts_with_date(text) && g_str_has_suffix(text, "00:00:00")
                         : is_constant(bound) && bound->type.kind == TYPE_TIMESTAMP;
    if (!checker->habits->is_loosely_typed || !has_time || !value->field ||
        value->type.kind == TYPE_TIMESTAMP)
        return;
    const char *moment = part(checker, site->select, bound);
    if (exists(checker, site, part(checker, site->select, value),
               say(checker, "v = DATE(%s) AND TIME(%s) = '00:00:00'", moment, moment)))
        report(checker, SEVERITY_ERROR, "Compare with a date that has no time.",
               "%s leaves out its first day, because %s has no times", shown(checker, site->expr),
               shown(checker, value));
}

void check_date_boundary(Checker *checker, const Site *site)
{
    const SqlExpr *expr = site->expr;
    if (!sql_is_comparison(expr) || expr->args.count < 2)
        return;
    SqlOp op = expr->op->meaning;
    bool is_turned = op != OP_BETWEEN && is_constant(expr->args.items[0]);
    const SqlExpr *value = sql_unalias(expr->args.items[is_turned]);
    const SqlExpr *first = expr->args.items[!is_turned];
    if (op == OP_BETWEEN || op == OP_EQUAL || op == (is_turned ? OP_GREATER_EQUAL : OP_LESS_EQUAL))
        check_last_day(checker, site, value, op == OP_BETWEEN ? expr->args.items[2] : first);
    if (op == OP_BETWEEN || op == OP_EQUAL || op == (is_turned ? OP_LESS_EQUAL : OP_GREATER_EQUAL))
        check_first_day(checker, site, value, first);
}
