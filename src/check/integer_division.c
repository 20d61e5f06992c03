/* A division of whole numbers that throws the fraction away: 1 / 2 is 0. */
#include "check/probe.h"

#include "sql/walk.h"

/* SQLite stores a NUMERIC that happens to be whole as an integer, and then divides it as one. */
static bool may_be_whole(const Checker *checker, const SqlExpr *expr)
{
    TypeKind kind = expr->type.kind;
    if (!checker->habits->is_loosely_typed)
        return kind == TYPE_INTEGER;
    return kind == TYPE_INTEGER || kind == TYPE_BOOLEAN || kind == TYPE_DECIMAL ||
           kind == TYPE_TEXT || kind == TYPE_UNKNOWN;
}

static SqlWalk stop_at_remainder(SqlExpr *expr, G_GNUC_UNUSED void *payload)
{
    return sql_is_op(expr, OP_MODULO) ? WALK_STOP : WALK_CONTINUE;
}

/* Dividing by a constant is also how numbers are put into buckets: age / 10 * 10, (month + 2) / 3.
 */
static bool is_meant_to_be_whole(const Site *site)
{
    const SqlExpr *dividend = site->expr->args.items[0];
    const SqlExpr *divisor = site->expr->args.items[1];
    const SqlExpr *parent = site->parent ? site->parent->expr : NULL;
    if (parent && (sql_is_call(parent, "floor trunc") ||
                   (parent->kind == EXPR_CAST && parent->type.kind == TYPE_INTEGER)))
        return true;
    if (divisor->kind != EXPR_NUMBER)
        return false;
    /* A query that takes remainders knows that division leaves them. */
    if (!sql_walk_clauses((SqlQuery *)site->select,
                          &(SqlVisitor){stop_at_remainder, sql_skip_query, NULL}) &&
        !site_is_grouped(site))
        return true;
    const Site *whole = site;
    while (whole->parent)
        whole = whole->parent;
    VEC_EACH (term, site->select->group_by)
        if (sql_same_expr(term, whole->expr))
            return true;
    bool is_shifted = (sql_is_op(dividend, OP_ADD) || sql_is_op(dividend, OP_SUBTRACT)) &&
                      dividend->args.items[1]->kind == EXPR_NUMBER;
    return is_shifted || (parent && sql_is_op(parent, OP_MULTIPLY) &&
                          (sql_same_expr(parent->args.items[0], divisor) ||
                           sql_same_expr(parent->args.items[1], divisor)));
}

void check_integer_division(Checker *checker, const Site *site)
{
    const SqlExpr *expr = site->expr;
    if (checker->dialect->division != DIVISION_WHOLE || !sql_is_op(expr, OP_DIVIDE) ||
        !may_be_whole(checker, expr->args.items[0]) ||
        !may_be_whole(checker, expr->args.items[1]) || is_meant_to_be_whole(site))
        return;
    const SqlQuery *select = site->select;
    const char *as_fraction = checker->dialect->phrases->as_fraction;
    if (!probe(checker, select,
               "SELECT 1 FROM (SELECT %s AS a, NULLIF(%s, 0) AS b %s) AS operands WHERE ABS(a / b "
               "- %s / b) > 1e-9 LIMIT 1",
               part(checker, select, expr->args.items[0]),
               part(checker, select, expr->args.items[1]), part_site(checker, site),
               phrase(checker, as_fraction, "a")))
        return;
    /* A row's own value over a constant may be a change of unit that is meant to be whole. */
    bool may_be_meant =
        expr->args.items[1]->kind == EXPR_NUMBER && !site_is_grouped(site) && !is_constant(expr);
    report(
        checker, may_be_meant ? SEVERITY_WARNING : SEVERITY_ERROR,
        say(checker, "%s before dividing, or use FLOOR if a whole number is meant.",
            checker->habits->keeps_operand_scale ? "CAST one side AS DOUBLE" : "Multiply by 1.0"),
        "%s divides whole numbers, and loses the fraction on this data", shown(checker, expr));
}
