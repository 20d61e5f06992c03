/* Digits that an engine drops unasked: Trino makes 0.7 of 2.0 / 3, and on several engines a cast to
 * DECIMAL with no scale leaves a whole number. */
#include "check/probe.h"

enum { MOST_PLACES = 15 };

/* How far a rounded value may be from the exact one: by no more than ROUND would take anyway, or
 * else by a thousandth, which lets an average of money stop at its cents. */
static const char *allowance(const Checker *checker, const Site *site, const char *exact)
{
    const SqlExpr *parent = site->parent ? site->parent->expr : NULL;
    int64_t places = 0;
    if (parent && sql_is_call(parent, "round") &&
        (parent->args.count == 1 || sql_integer_value(&places, parent->args.items[1])))
        return say(checker, "5.0001e%d", -1 - (int)CLAMP(places, -MOST_PLACES, MOST_PLACES));
    return say(checker, "1e-3 * ABS(%s)", exact);
}

static void check_quotient(Checker *checker, const Site *site)
{
    const SqlExpr *expr = site->expr;
    const char *exact =
        say(checker, "%s / b", phrase(checker, checker->dialect->phrases->as_fraction, "a"));
    if (probe(checker, site->select,
              "SELECT 1 FROM (SELECT %s AS a, NULLIF(%s, 0) AS b %s) AS operands "
              "WHERE ABS(a / b - %s) > %s LIMIT 1",
              part(checker, site->select, expr->args.items[0]),
              part(checker, site->select, expr->args.items[1]), part_site(checker, site), exact,
              allowance(checker, site, exact)))
        report(checker, SEVERITY_ERROR, "CAST one side AS DOUBLE before dividing.",
               "%s keeps only as many decimals as its operands have, which is too few on this data",
               shown(checker, expr));
}

static void check_average(Checker *checker, const Site *site)
{
    SqlExpr *widened = query_as_double(checker->request, site->expr->args.items[0]);
    SqlExpr exact = *site->expr;
    exact.args = (SqlExprList){&widened, 1, 1};
    if (probe(checker, site->select,
              "SELECT 1 FROM (SELECT %s AS kept, %s AS exact %s) AS averages "
              "WHERE ABS(kept - exact) > %s LIMIT 1",
              part(checker, site->select, site->expr), part(checker, site->select, &exact),
              part_site(checker, site), allowance(checker, site, "exact")))
        report(checker, SEVERITY_ERROR, say(checker, "Write %s.", shown(checker, &exact)),
               "%s keeps only as many decimals as its values have, which is too few on this data",
               shown(checker, site->expr));
}

static bool casts_to_bare_decimal(const SqlExpr *expr)
{
    if (expr->kind != EXPR_CAST || expr->spelled_out || *expr->target->modifiers ||
        !text_in_words(expr->target->name.text, "decimal dec numeric number"))
        return false;
    DataType from = expr->args.items[0]->type;
    return from.kind == TYPE_FLOAT || from.kind == TYPE_TEXT ||
           (from.kind == TYPE_DECIMAL && (!from.has_scale || from.scale));
}

static void check_cast(Checker *checker, const Site *site)
{
    const SqlExpr *value = site->expr->args.items[0];
    bool is_text = value->type.kind == TYPE_TEXT;
    if (probe(checker, site->select,
              "SELECT 1 FROM (SELECT %s AS v %s) AS numbers WHERE %s LIMIT 1",
              part(checker, site->select, value), part_site(checker, site),
              is_text ? "REPLACE(TRIM(v), '0', '') LIKE '%._%'" : "v <> FLOOR(v)"))
        report(checker, SEVERITY_ERROR,
               say(checker, "Write %s, or use ROUND if a whole number is meant.",
                   phrase(checker, checker->dialect->phrases->as_number, shown(checker, value))),
               "%s names no scale, and so rounds to a whole number", shown(checker, site->expr));
}

/* The widest type among the operands; unknown if that of any is. */
static TypeKind widest_operand(const SqlExpr *expr)
{
    TypeKind widest = TYPE_INTEGER;
    VEC_EACH (operand, expr->args) {
        bool is_float = operand->kind == EXPR_NUMBER && strpbrk(operand->text, "eE");
        if (!type_is_number(operand->type.kind))
            return TYPE_UNKNOWN;
        widest = is_float ? TYPE_FLOAT : MAX(widest, operand->type.kind);
    }
    return widest;
}

void check_rounded_number(Checker *checker, const Site *site)
{
    const SqlExpr *expr = site->expr;
    if (checker->habits->has_whole_decimals && casts_to_bare_decimal(expr))
        check_cast(checker, site);
    if (!checker->habits->keeps_operand_scale || widest_operand(expr) != TYPE_DECIMAL)
        return;
    if (sql_is_op(expr, OP_DIVIDE))
        check_quotient(checker, site);
    else if (sql_is_call(expr, "avg") && expr->args.count == 1)
        check_average(checker, site);
}
