/* Numbers that are kept as text: '9' sorts after '10', and SQLite adds '$1,200' up as 0. */
#include "check/probe.h"

#include <stdlib.h>

enum { HEAD_ROWS = 1000, MOST_ROWS = 1000 * 1000, MOST_VALUES = 10 * 1000 };

static bool is_plain_number(const char *text)
{
    char *end = NULL;
    g_ascii_strtod(text, &end);
    return end != text && !end[strspn(end, " ")] && !text[strspn(text, G_CSET_DIGITS " +-.eE")];
}

/* The text without currency signs and the commas between thousands. */
static char *bare_amount(const char *text)
{
    GString *bare = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        if (g_unichar_type(g_utf8_get_char(at)) != G_UNICODE_CURRENCY_SYMBOL &&
            !(*at == ',' && strspn(at + 1, G_CSET_DIGITS) == 3))
            g_string_append_len(bare, at, g_utf8_next_char(at) - at);
    return g_string_free(bare, FALSE);
}

static bool is_amount(const char *text)
{
    g_autofree char *bare = bare_amount(text);
    return is_plain_number(bare);
}

static double amount_of(const char *text)
{
    g_autofree char *bare = bare_amount(text);
    return g_ascii_strtod(bare, NULL);
}

static const Column *text_column(const Checker *checker, const SqlExpr *expr)
{
    const Column *column = sql_origin(expr, NULL);
    if (!column || column->type.kind != TYPE_TEXT || !column_is_readable(column) ||
        column->valid_values.count)
        return NULL;
    return text_has_word(checker->arena, column->name,
                         "id code zip postcode phone version sku isbn")
               ? NULL
               : column;
}

/* The column's values, if every one is a number or blank. Most text shows itself in the first rows.
 */
static const ResultSet *numbers_in(Checker *checker, const Column *column)
{
    const ResultSet *values = NULL;
    for (size_t rows = HEAD_ROWS; rows <= MOST_ROWS; rows *= HEAD_ROWS) {
        if (!(values = probe_values(checker, column, rows, MOST_VALUES)))
            return NULL;
        VEC_EACH (row, values->rows)
            if (row->length && !is_amount(row->text))
                return NULL;
    }
    return values;
}

static bool disagree(const char *a, const char *b)
{
    double gap = amount_of(a) - amount_of(b);
    return *a && *b && gap != 0 && (gap < 0) != (strcmp(a, b) < 0);
}

static int by_text(const void *a, const void *b)
{
    return strcmp((*(const Value *const *)a)->text, (*(const Value *const *)b)->text);
}

static void report_order(Checker *checker, const SqlExpr *expr, const Column *column, const char *a,
                         const char *b)
{
    report(checker, SEVERITY_ERROR,
           say(checker, "%sWrite %s.",
               is_plain_number(a) && is_plain_number(b)
                   ? ""
                   : "Take the symbols and separators out with REPLACE. ",
               phrase(checker, checker->dialect->phrases->as_number, shown(checker, expr))),
           "%s holds numbers as text, so %s comes before %s", column_label(checker, column),
           shown_value(checker, expr, strcmp(a, b) < 0 ? a : b),
           shown_value(checker, expr, strcmp(a, b) < 0 ? b : a));
}

/* `against` is the literal that the column is compared with, or NULL when it is sorted. */
static void check_ordering(Checker *checker, const SqlExpr *expr, const char *against)
{
    const Column *column = text_column(checker, expr);
    const ResultSet *values = column ? numbers_in(checker, column) : NULL;
    if (!values || values->rows.count == 0)
        return;
    const Value **sorted = values->rows.items;
    qsort(sorted, values->rows.count, sizeof *sorted, by_text);
    for (size_t i = !against; i < values->rows.count; i++) {
        const char *other = against ? against : sorted[i - 1]->text;
        if (disagree(sorted[i]->text, other)) {
            report_order(checker, expr, column, sorted[i]->text, other);
            return;
        }
    }
}

/* SQLite and MySQL read as much of a text as looks like a number, without complaint; and TRY_CAST
 * gives NULL. */
static void check_arithmetic(Checker *checker, const SqlExpr *expr)
{
    const Column *column = sql_origin(expr, NULL);
    if (!column || !column_is_readable(column) || type_is_number(column->type.kind) ||
        type_is_dated(column->type.kind) ||
        (!checker->habits->is_loosely_typed && column->type.kind != TYPE_TEXT))
        return;
    const ResultSet *values = probe_values(checker, column, MOST_VALUES, MOST_VALUES);
    for (size_t i = 0; values && i < values->rows.count; i++) {
        const char *text = values->rows.items[i]->text;
        if (!is_plain_number(text) &&
            g_regex_match_simple(
                "^[-(]?(\\p{Sc} ?-?[0-9][0-9,.]*|[0-9]+(,[0-9]+)+(\\.[0-9]+)?( ?\\p{Sc})?)\\)?$",
                text, 0, 0)) {
            report(checker, SEVERITY_ERROR,
                   "Take the symbols and separators out with REPLACE first.",
                   "%s holds amounts as text, and %s is not read as its number",
                   column_label(checker, column), shown_value(checker, expr, text));
            return;
        }
    }
}

/* In SQLite, a function's text never equals a number: strftime('%Y', day) = 2026 is always false.
 */
static void check_text_against_number(Checker *checker, const SqlExpr *comparison)
{
    const SqlExpr *text = sql_unalias(comparison->args.items[0]);
    if (!checker->habits->is_loosely_typed || sql_is_op(comparison, OP_LIKE) ||
        !sql_is_call(text, "strftime substr substring date printf format"))
        return;
    VEC_EACH (operand, comparison->args)
        if (operand->kind == EXPR_NUMBER)
            report(checker, SEVERITY_ERROR,
                   "Put the number in quotes, or CAST the text AS INTEGER.",
                   "%s is text, which SQLite never takes for a number such as %s",
                   shown(checker, text), operand->text);
}

/* In MySQL, the number of an ENUM('5', '10') is its place in that list. */
static void check_enum(Checker *checker, const SqlExpr *expr)
{
    const Column *column = sql_origin(expr, NULL);
    if (column && column->declared_type && !g_ascii_strncasecmp(column->declared_type, "enum", 4) &&
        strpbrk(column->declared_type, G_CSET_DIGITS))
        report(
            checker, SEVERITY_ERROR,
            say(checker, "Write %s.",
                phrase(checker, checker->dialect->phrases->as_number,
                       phrase(checker, checker->dialect->phrases->as_text, shown(checker, expr)))),
            "%s is an ENUM, whose number is its place in the list and not what it says",
            column_label(checker, column));
}

/* The operands that the expression reads as numbers. */
static void check_conversions(Checker *checker, const SqlExpr *expr)
{
    const SqlHabits *habits = checker->habits;
    SqlOp op = expr->kind == EXPR_OPERATOR ? expr->op->meaning : OP_OTHER;
    bool is_cast =
        expr->kind == EXPR_CAST &&
        (habits->is_loosely_typed ? expr->type.kind != TYPE_TEXT : type_is_number(expr->type.kind));
    bool calculates =
        is_cast || sql_is_call(expr, "sum total avg") || (op >= OP_ADD && op <= OP_DIVIDE);
    bool meets_number =
        sql_is_comparison(expr) && expr->args.count > 1 && expr->args.items[1]->kind == EXPR_NUMBER;
    VEC_EACH (operand, expr->args) {
        if (habits->reads_text_as_number ? calculates : is_cast && expr->text)
            check_arithmetic(checker, operand);
        if (habits->adds_enums_by_position && (calculates || meets_number))
            check_enum(checker, operand);
    }
}

void check_text_order(Checker *checker, const SqlQuery *select)
{
    VEC_EACH (term, select->order_by)
        check_ordering(checker, term.expr, NULL);
}

void check_text_number(Checker *checker, const Site *site)
{
    const SqlExpr *expr = site->expr;
    SqlOp op = expr->kind == EXPR_OPERATOR ? expr->op->meaning : OP_OTHER;
    if (sql_is_comparison(expr))
        check_text_against_number(checker, expr);
    if (sql_is_call(expr, "min max") && expr->args.count == 1)
        check_ordering(checker, expr->args.items[0], NULL);
    for (size_t i = 0; expr->call && expr->call->over && i < expr->call->over->order_by.count; i++)
        check_ordering(checker, expr->call->over->order_by.items[i].expr, NULL);
    for (size_t i = 1;
         ((op >= OP_LESS && op <= OP_GREATER_EQUAL) || op == OP_BETWEEN) && i < expr->args.count;
         i++) {
        bool is_turned = sql_is_literal(expr->args.items[0]);
        const SqlExpr *literal = expr->args.items[is_turned ? 0 : i];
        /* Against a number, other engines read the text as one, or refuse. */
        bool is_text = literal->kind == EXPR_STRING ||
                       (literal->kind == EXPR_NUMBER && checker->habits->is_loosely_typed);
        if (is_text && is_plain_number(literal->text))
            check_ordering(checker, expr->args.items[is_turned ? i : 0], literal->text);
    }
    check_conversions(checker, expr);
}
