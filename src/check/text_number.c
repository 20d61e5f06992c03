/* Numbers that are kept as text: '9' sorts after '10', and SQLite adds '$1,200' up as 0. */
#include "check/ordering.h"
#include "check/probe.h"

enum { MOST_VALUES = 10 * 1000 };

static bool is_plain_number(const char *text)
{
    char *end = NULL;
    g_ascii_strtod(text, &end);
    return end != text && !end[strspn(end, " ")] && !text[strspn(text, G_CSET_DIGITS " +-.eE")];
}

/* Where a ledger's CR or DR starts, or else the end of the text. */
static const char *side_of(const char *text)
{
    size_t length = strlen(text);
    return text + length - (length > 2 && text_in_words(text + length - 2, "cr dr") ? 2 : 0);
}

/* The text without currency signs, the commas between thousands, and CR or DR. */
static char *bare_amount(const char *text)
{
    GString *bare = g_string_new(NULL);
    for (const char *at = text, *end = side_of(text); at < end; at = g_utf8_next_char(at))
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

static bool disagree(const char *a, const char *b)
{
    double gap = amount_of(a) - amount_of(b);
    return *a && *b && gap != 0 && (gap < 0) != (strcmp(a, b) < 0);
}

static void report_order(Checker *checker, const Ordering *ordering, const char *a, const char *b)
{
    const SqlExpr *expr = ordering->value;
    report(checker, SEVERITY_ERROR,
           say(checker, "%s%sWrite %s.",
               *side_of(a) || *side_of(b) ? "Turn CR and DR into a sign. " : "",
               is_plain_number(a) && is_plain_number(b)
                   ? ""
                   : "Take the symbols and separators out with REPLACE. ",
               phrase(checker, checker->dialect->phrases->as_number, shown(checker, expr))),
           "%s holds numbers as text, so %s comes before %s", ordering_label(checker, ordering),
           shown_value(checker, expr, strcmp(a, b) < 0 ? a : b),
           shown_value(checker, expr, strcmp(a, b) < 0 ? b : a));
}

/* `against` is the literal that the value is compared with, or NULL when it is sorted. */
static void check_against(Checker *checker, const Ordering *ordering, const char *against)
{
    const ResultSet *values = ordering_is_of_text(checker, ordering)
                                  ? ordering_values(checker, ordering, is_amount)
                                  : NULL;
    for (size_t i = !against; values && i < values->rows.count; i++) {
        const char *text = values->rows.items[i]->text;
        const char *other = against ? against : values->rows.items[i - 1]->text;
        if (disagree(text, other)) {
            report_order(checker, ordering, text, other);
            return;
        }
    }
}

static void check_orderings(Checker *checker, Orderings orderings)
{
    VEC_EACH (ordering, orderings) {
        /* SQLite makes text of a number that meets a column of text. Other engines read the text as
         * a number, or refuse. */
        bool spells_numbers = checker->habits->is_loosely_typed && sql_origin(ordering.value, NULL);
        if (!ordering.bounds.count)
            check_against(checker, &ordering, NULL);
        VEC_EACH (bound, ordering.bounds)
            if ((bound->kind == EXPR_STRING || spells_numbers) && is_plain_number(bound->text))
                check_against(checker, &ordering, bound->text);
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
                "^[-(]?(\\p{Sc} ?-?[0-9][0-9,.]*|[0-9]+(,[0-9]+)+(\\.[0-9]+)?( ?\\p{Sc})?)\\)?$"
                "|^\\p{Sc}?[0-9][0-9,.]* ?(?i:CR|DR)$",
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
        !sql_is_call(text, "strftime substr substring date printf format replace trim ltrim rtrim"))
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
    check_orderings(checker, orderings_of_select(checker, select));
}

void check_text_number(Checker *checker, const Site *site)
{
    const SqlExpr *expr = site->expr;
    if (sql_is_comparison(expr))
        check_text_against_number(checker, expr);
    check_orderings(checker, orderings_of_site(checker, site));
    check_conversions(checker, expr);
}
