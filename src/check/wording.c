/* Filters that are sound SQL, but on this data do not say what the question's words do. These
 * checks know English only, and can be mistaken, so they never give more than a warning. */
#include "check/probe.h"

#include "base/terms.h"

static const Column *readable_origin(const SqlExpr *expr)
{
    const Column *column = sql_origin(expr, NULL);
    return column && column_is_readable(column) && column->type.kind == TYPE_TEXT ? column : NULL;
}

/* LIKE '%gold%' where 'gold' is itself a value, and the pattern takes in 'rose gold' too. */
void check_broad_pattern(Checker *checker, const Site *site)
{
    const SqlExpr *like = site->expr;
    if (!checker->question || !sql_is_op(like, OP_LIKE) ||
        like->args.items[1]->kind != EXPR_STRING ||
        question_has(checker, "contain contains containing include includes including like "
                              "substring word letter letters mention mentions "
                              "mentioning match matches matching start starts starting begin "
                              "begins beginning end ends ending part any"))
        return;
    const char *pattern = like->args.items[1]->text;
    const Column *column = readable_origin(like->args.items[0]);
    const char *core = pattern + (*pattern == '%');
    core = arena_strndup(checker->arena, core, strlen(core) - g_str_has_suffix(core, "%"));
    if (!column || !*core || strchr(core, '%') || text_equal(core, pattern))
        return;
    const char *name = say(checker, "LOWER(%s)", part_column(checker, column));
    const char *table = part_table(checker, column->relation);
    const char *exact = say(checker, "LOWER(%s)", part_string(checker, core));
    const ResultSet *wider =
        probe_rows(checker, 1,
                   "SELECT 1 FROM %s WHERE %s LIKE LOWER(%s) AND %s <> %s AND "
                   "EXISTS (SELECT 1 FROM %s WHERE %s = %s) LIMIT 1",
                   table, name, part_string(checker, pattern), name, exact, table, name, exact);
    if (wider && wider->rows.count)
        report(checker, SEVERITY_WARNING, "Compare with = if only that value is meant.",
               "%s is itself a value of %s, but %s takes in others too", part_string(checker, core),
               column_label(checker, column), shown(checker, like->args.items[1]));
}

/* The result's columns, if they name things that have many rows of `detail` each; otherwise NULL.
 */
static const char *owners_of(const Checker *checker, const SqlQuery *select, const SqlExpr *detail)
{
    SqlFixed *fixed = sql_fixed_new(checker->arena, select);
    StringList owners = {0};
    VEC_EACH (field, select->fields) {
        const Column *column = sql_origin(field->expr, NULL);
        bool is_reference = false;
        for (size_t i = 0; column && i < column->relation->foreign_keys.count; i++)
            is_reference |=
                columns_include(&column->relation->foreign_keys.items[i].columns, column);
        if (!column || !column_is_readable(column) ||
            (field->expr->field->source == detail->field->source && !is_reference))
            return NULL;
        sql_fix_expr(fixed, field->expr);
        if (field->expr->field->source != detail->field->source &&
            sources_include(&select->sources, field->expr->field->source))
            sql_fix_source(fixed, field->expr->field->source);
        VEC_PUSH(checker->arena, &owners, part(checker, select, field->expr));
    }
    return owners.count && !sql_expr_is_fixed(fixed, detail)
               ? text_join(checker->arena, &owners, ", ")
               : NULL;
}

static const Site *whole_condition(const Checker *checker, const Site *site)
{
    const Site *whole = site->parent && sql_is_op(site->parent->expr, OP_OR) ? site->parent : site;
    bool applies = checker->question && site->select == checker->root && site->clause == IN_WHERE &&
                   !whole->parent && !site->select->aggregated;
    return applies && site->expr->args.count && site->expr->args.items[0]->field &&
                   site->expr->args.items[0]->field->source
               ? whole
               : NULL;
}

/* Whether the question says "no" or "not" before it names the detail's table. In "customers with
 * orders that were not shipped" it is the orders that are negated, not the having of them. */
static bool negates_having(const Checker *checker, const SqlExpr *detail)
{
    StringList words = text_words(checker->arena, checker->question);
    StringList table = terms_of(checker->arena, source_label(detail->field->source));
    VEC_EACH (word, words) {
        if (text_in_words(word, "no not never without none t"))
            return !question_has(checker, "counting excluding");
        if (table.count == 1 && text_equal(terms_stem(checker->arena, word), table.items[0]))
            return false;
    }
    return false;
}

/* "Customers with no refund for lateness" is not "customers with a refund for something else". */
void check_negated_detail(Checker *checker, const Site *site)
{
    const SqlExpr *expr = site->expr;
    const Site *whole = sql_is_op(expr, OP_NOT_EQUAL) && sql_is_literal(expr->args.items[1])
                            ? whole_condition(checker, site)
                            : NULL;
    const char *owners = whole && negates_having(checker, expr->args.items[0])
                             ? owners_of(checker, site->select, expr->args.items[0])
                             : NULL;
    if (!owners)
        return;
    const char *condition = part(checker, site->select, whole->expr);
    if (probe(checker, site->select,
              "SELECT 1 %s GROUP BY %s HAVING COUNT(CASE WHEN %s THEN 1 END) > 0 AND COUNT(CASE "
              "WHEN NOT %s THEN 1 END) > 0 LIMIT 1",
              part_rows(checker, site->select, whole->expr, NULL), owners, condition, condition))
        report(checker, SEVERITY_WARNING,
               "To leave out those that have any such row, use NOT EXISTS.",
               "%s still lists those that have %s, if they also have something else",
               shown(checker, expr), shown(checker, expr->args.items[1]));
}

static bool asks_for_both(const Checker *checker, const SqlExpr *first, const SqlExpr *second)
{
    const char *asked = arena_adopt(checker->arena, g_utf8_strdown(checker->question, -1));
    const char *one = strstr(asked, arena_adopt(checker->arena, g_utf8_strdown(first->text, -1)));
    const char *other =
        one ? strstr(one, arena_adopt(checker->arena, g_utf8_strdown(second->text, -1))) : NULL;
    return other && g_strstr_len(one, other - one, " and ") &&
           !question_has(checker, "or either any");
}

/* "Customers who paid by card and by voucher" is not "by card or by voucher". */
void check_either_for_both(Checker *checker, const Site *site)
{
    const SqlExpr *expr = site->expr;
    const Site *whole = (sql_is_op(expr, OP_IN) && !expr->op->negated) || sql_is_op(expr, OP_EQUAL)
                            ? whole_condition(checker, site)
                            : NULL;
    if (!whole || expr->args.count != (whole == site ? 3 : 2))
        return;
    const SqlExpr *twin =
        whole == site ? expr : whole->expr->args.items[whole->expr->args.count - 1];
    if (!sql_is_comparison(twin) || twin->op != expr->op || twin->args.count != expr->args.count ||
        !sql_same_expr(twin->args.items[0], expr->args.items[0]))
        return;
    const SqlExpr *first = expr->args.items[1];
    const SqlExpr *second = twin->args.items[twin->args.count - 1];
    const char *owners = first->kind == EXPR_STRING && second->kind == EXPR_STRING &&
                                 first != second && asks_for_both(checker, first, second)
                             ? owners_of(checker, site->select, expr->args.items[0])
                             : NULL;
    if (owners && probe(checker, site->select,
                        "SELECT 1 %s GROUP BY %s HAVING COUNT(DISTINCT %s) > 1 LIMIT 1",
                        part_rows(checker, site->select, NULL, NULL), owners,
                        part(checker, site->select, expr->args.items[0])))
        report(checker, SEVERITY_WARNING, "For those that have both, use INTERSECT or two EXISTS.",
               "the question says %s and %s, but the query takes those with either",
               shown(checker, first), shown(checker, second));
}
