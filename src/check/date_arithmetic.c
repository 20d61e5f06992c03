/* MySQL calculates with a date as the number 20260131, so that the day after it is 70 more; and it
 * converts a time to NULL when the server has not been told about the zone. */
#include "check/probe.h"

static bool is_moment(const SqlExpr *expr)
{
    return type_is_dated(expr->type.kind) || expr->type.kind == TYPE_TIME;
}

static void check_digits(Checker *checker, const SqlExpr *expr)
{
    bool has_moment = false;
    bool has_date = false;
    VEC_EACH (operand, expr->args) {
        int64_t number = 1;
        /* Adding 0 is how the digits are asked for. */
        if (operand->type.kind == TYPE_INTERVAL ||
            (sql_integer_value(&number, operand) && number == 0))
            return;
        has_moment |= is_moment(operand);
        has_date |= type_is_dated(operand->type.kind);
    }
    if (has_moment)
        report(checker, SEVERITY_ERROR,
               has_date
                   ? "Use DATEDIFF or TIMESTAMPDIFF between dates, and INTERVAL n DAY to move one."
                   : "Calculate with TIME_TO_SEC of each time, and turn the result back with "
                     "SEC_TO_TIME.",
               "%s calculates with the digits of a date or time, as if they were one number",
               shown(checker, expr));
}

static void check_zones(Checker *checker, const Site *site)
{
    const SqlExpr *from = site->expr->args.items[1];
    const SqlExpr *to = site->expr->args.items[2];
    if (probe(checker, site->select,
              "SELECT 1 FROM (SELECT %s AS a, %s AS b %s) AS zones WHERE a IS NOT NULL AND "
              "b IS NOT NULL AND CONVERT_TZ('2020-01-01', a, b) IS NULL LIMIT 1",
              part(checker, site->select, from), part(checker, site->select, to),
              is_constant(from) && is_constant(to) ? "" : part_site(checker, site)))
        report(checker, SEVERITY_ERROR,
               "Give offsets such as '+01:00', or load the server's time zone tables.",
               "%s is NULL, because the server does not know one of those zones",
               shown(checker, site->expr));
}

void check_date_arithmetic(Checker *checker, const Site *site)
{
    const SqlExpr *expr = site->expr;
    if (checker->habits->adds_dates_as_digits &&
        (sql_is_op(expr, OP_ADD) || sql_is_op(expr, OP_SUBTRACT) || sql_is_call(expr, "sum avg")))
        check_digits(checker, expr);
    if (checker->habits->may_lack_zones && sql_is_call(expr, "convert_tz") && expr->args.count == 3)
        check_zones(checker, site);
}
