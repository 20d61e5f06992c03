#include "check/ordering.h"

#include "check/probe.h"

#include <stdlib.h>

enum { HEAD_ROWS = 1000, MOST_ROWS = 1000 * 1000, MOST_VALUES = 10 * 1000 };

static void add_sorts(Arena *arena, Orderings *orderings, const SqlQuery *select,
                      const SqlOrder *order)
{
    VEC_EACH (term, *order)
        VEC_PUSH(arena, orderings, (Ordering){.select = select, .value = term.expr});
}

Orderings orderings_of_select(const Checker *checker, const SqlQuery *select)
{
    Orderings orderings = {0};
    add_sorts(checker->arena, &orderings, select, &select->order_by);
    return orderings;
}

static Ordering ordering_of_comparison(Arena *arena, const Site *site)
{
    const SqlExprList *operands = &site->expr->args;
    bool is_turned = operands->count == 2 && sql_is_literal(operands->items[0]);
    Ordering ordering = {.select = site->select, .value = operands->items[is_turned]};
    VEC_EACH (operand, *operands)
        if (operand->kind == EXPR_STRING || operand->kind == EXPR_NUMBER)
            VEC_PUSH(arena, &ordering.bounds, operand);
    while (site->parent)
        site = site->parent;
    ordering.condition = site->expr;
    return ordering;
}

Orderings orderings_of_site(const Checker *checker, const Site *site)
{
    const SqlExpr *expr = site->expr;
    SqlOp op = expr->kind == EXPR_OPERATOR ? expr->op->meaning : OP_OTHER;
    Orderings orderings = {0};
    if (sql_is_call(expr, "min max") && expr->args.count == 1)
        VEC_PUSH(checker->arena, &orderings,
                 (Ordering){.select = site->select, .value = expr->args.items[0]});
    if (expr->call && expr->call->over)
        add_sorts(checker->arena, &orderings, site->select, &expr->call->over->order_by);
    if ((op >= OP_LESS && op <= OP_GREATER_EQUAL) || op == OP_BETWEEN) {
        Ordering ordering = ordering_of_comparison(checker->arena, site);
        if (ordering.bounds.count)
            VEC_PUSH(checker->arena, &orderings, ordering);
    }
    return orderings;
}

/* What computes a value, through aliases and subqueries. */
static const SqlExpr *definition_of(const SqlExpr *expr)
{
    for (const SqlField *field = expr->field; field;) {
        if (field->source && field->source->cte && field->source->cte->recursive)
            break;
        expr = field->expr ? field->expr : expr;
        field = field->inputs.count == 1 ? field->inputs.items[0]
                : field->expr            ? field->expr->field
                                         : NULL;
    }
    return expr;
}

/* A piece of a fixed width is left out, since it sorts as its number does. */
static bool cuts_text_out(const SqlExpr *expr)
{
    return expr->type.kind == TYPE_TEXT &&
           (sql_is_call(expr, "replace regexp_replace translate trim ltrim rtrim btrim split_part "
                              "substring_index regexp_extract regexp_substr json_unquote "
                              "json_value json_extract_string json_extract_scalar "
                              "json_extract_path_text jsonb_extract_path_text") ||
            (sql_is_call(expr, "substr substring") && expr->args.count == 2) ||
            (expr->kind == EXPR_OPERATOR && text_in_words(expr->op->spelling, "->> #>>")) ||
            (expr->kind == EXPR_CAST && expr->args.items[0]->type.kind == TYPE_JSON));
}

static bool names_code(const Checker *checker, const char *name)
{
    return text_has_word(checker->arena, name, "id code zip postcode phone version sku isbn");
}

static bool is_computed_text(const Checker *checker, const Ordering *ordering)
{
    const SqlExpr *definition = definition_of(ordering->value);
    if (!cuts_text_out(definition) || ordering->select->correlated ||
        !is_of_one_row(ordering->value) || is_constant(definition) ||
        names_code(checker, shown(checker, definition)))
        return false;
    SqlLineage *lineage = sql_lineage_new(checker->arena);
    sql_lineage_add_expr(lineage, (SqlExpr *)ordering->value);
    return !sql_lineage_sensitive(lineage, 0);
}

bool ordering_is_of_text(const Checker *checker, const Ordering *ordering)
{
    const Column *column = sql_origin(ordering->value, NULL);
    if (!column)
        return is_computed_text(checker, ordering);
    return column->type.kind == TYPE_TEXT && column_is_readable(column) &&
           !column->valid_values.count && !names_code(checker, column->name);
}

static const ResultSet *first_values(Checker *checker, const Ordering *ordering, size_t rows)
{
    const Column *column = sql_origin(ordering->value, NULL);
    if (column && !ordering->heeds_filters)
        return probe_values(checker, column, rows, MOST_VALUES);
    const SqlQuery *select = ordering->select;
    const char *sql = say(
        checker, "SELECT DISTINCT v FROM (SELECT %s AS v %s LIMIT %zu) AS head WHERE v IS NOT NULL",
        part(checker, select, ordering->value),
        part_rows(checker, select, ordering->condition, NULL), rows);
    return probe_rows(checker, MOST_VALUES, "%s", part_within(checker, select, sql));
}

static int by_text(const void *a, const void *b)
{
    return strcmp((*(const Value *const *)a)->text, (*(const Value *const *)b)->text);
}

/* Most text shows itself in the first rows. */
const ResultSet *ordering_values(Checker *checker, const Ordering *ordering,
                                 bool (*fits)(const char *text))
{
    const ResultSet *values = NULL;
    for (size_t rows = HEAD_ROWS; rows <= MOST_ROWS; rows *= HEAD_ROWS) {
        if (!(values = first_values(checker, ordering, rows)))
            return NULL;
        VEC_EACH (row, values->rows)
            if (row->length && !fits(row->text))
                return NULL;
    }
    if (values->rows.count == 0)
        return NULL;
    qsort(values->rows.items, values->rows.count, sizeof *values->rows.items, by_text);
    return values;
}

const char *ordering_label(const Checker *checker, const Ordering *ordering)
{
    const Column *column = sql_origin(ordering->value, NULL);
    return column ? column_label(checker, column) : shown(checker, ordering->value);
}
