/* SQLite has no date type. Its date functions give NULL for a date kept as '03/31/2026' or as
 * seconds, and comparing one with '2026-03-31' compares spellings. That last is so of a text
 * column on any engine. */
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

static bool is_another_form_of_date(const char *text)
{
    return !calendar_starts_with_date(text) &&
           g_regex_match_simple("^[0-9]{1,4}[-/. ]\\w{1,9}[-/. ][0-9]{1,4}\\b|^[0-9]{8}$", text, 0,
                                0);
}

static void check_text_column(Checker *checker, const Site *site, const SqlExpr *value,
                              const Column *column)
{
    const SqlExpr *expr = site->expr;
    bool compares_spellings = column->type.kind == TYPE_TEXT && !expr->call &&
                              expr->args.items[expr->args.items[0] == value]->kind == EXPR_STRING;
    const ResultSet *values =
        compares_spellings ? probe_values(checker, column, HEAD_ROWS, HEAD_ROWS) : NULL;
    for (size_t i = 0; values && i < values->rows.count; i++) {
        if (!is_another_form_of_date(values->rows.items[i]->text))
            continue;
        report(checker, SEVERITY_ERROR,
               "Read it as a date first, in the form in which it is stored.",
               "%s takes %s for an ISO date, but it holds %s", shown(checker, expr),
               column_label(checker, column),
               shown_value(checker, value, values->rows.items[i]->text));
        return;
    }
}

void check_date_format(Checker *checker, const Site *site)
{
    const SqlExpr *value = read_as_date(site->expr);
    const Column *column = value ? sql_origin(value, NULL) : NULL;
    if (!column || !column_is_readable(column))
        return;
    if (!checker->habits->is_loosely_typed) {
        check_text_column(checker, site, value, column);
        return;
    }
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
