/* SQLite has no date type. Its date functions give NULL for a date kept as '03/31/2026' or as
 * seconds, and comparing one with '2026-03-31' compares spellings. */
#include "check/probe.h"

#include "base/calendar.h"

enum { HEAD_ROWS = 10 * 1000 };

static bool is_iso_date(const SqlExpr *expr)
{
    return (expr->kind == EXPR_STRING && calendar_starts_with_date(expr->text)) ||
           (is_constant(expr) && type_is_dated(expr->type.kind));
}

/* The column that the expression takes for an ISO date, if any. */
static const SqlExpr *read_as_date(const SqlExpr *expr)
{
    const SqlFunction *function = expr->call ? expr->call->function : NULL;
    if (function && function->flags & FUNCTION_DEFAULTS_TO_NOW) {
        VEC_EACH (argument, expr->args)
            if (argument->kind == EXPR_STRING &&
                text_in_words(argument->text, "unixepoch auto julianday"))
                return NULL;
        size_t moment = function->flags & FUNCTION_AFTER_FORMAT ? 1 : 0;
        return moment < expr->args.count ? expr->args.items[moment] : NULL;
    }
    if (!sql_is_comparison(expr) || sql_is_op(expr, OP_LIKE) || expr->args.count < 2)
        return NULL;
    return is_iso_date(expr->args.items[1])   ? expr->args.items[0]
           : is_iso_date(expr->args.items[0]) ? expr->args.items[1]
                                              : NULL;
}

void check_date_format(Checker *checker, const Site *site)
{
    const SqlExpr *value = checker->dialect->exact_decimals ? NULL : read_as_date(site->expr);
    const Column *column = value ? sql_origin(value, NULL) : NULL;
    if (!column || !column_is_readable(column))
        return;
    /* Functions also read a time alone, and a day number, which has seven digits. */
    const char *readable =
        site->expr->call
            ? "JULIANDAY(v) IS NOT NULL AND (TYPEOF(v) = 'text' OR v BETWEEN 1721425 AND 5373484)"
            : "v GLOB '[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*'";
    const ResultSet *odd =
        probe_rows(checker, 1,
                   "SELECT MAX(CASE WHEN NOT (%s) THEN v END), SUM(%s) FROM (SELECT %s AS v FROM "
                   "%s LIMIT %d) AS head WHERE v GLOB '*[0-9]*'",
                   readable, readable, part_column(checker, column),
                   part_table(checker, column->relation), HEAD_ROWS);
    const Value *row = odd ? odd->rows.items[0] : NULL;
    if (!row || row[0].kind == VALUE_NULL)
        return;
    bool is_mixed = value_to_double(&row[1]) > 0;
    report(
        checker, SEVERITY_ERROR,
        is_mixed ? "The column mixes forms of date. Make them one, or handle each with CASE."
        : value_is_number(&row[0])
            ? "Read seconds with DATE(column, 'unixepoch'); compare a year or a count as a number."
            : "Rebuild it as YYYY-MM-DD with SUBSTR, or match it in the form in which it is "
              "stored.",
        "%s takes %s for an ISO date, but it holds %s", shown(checker, site->expr),
        column_label(checker, column),
        value_is_number(&row[0]) ? "numbers" : shown_value(checker, value, row[0].text));
}
