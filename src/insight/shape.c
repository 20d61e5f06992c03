#include "insight/shape_internal.h"

#include "base/text.h"
#include "sql/lineage.h"
#include "sql/walk.h"

enum { LONGEST_CHAIN = 64 };

/* As the last word of a name. */
static const char CODE_WORDS[] = "id key code no number sku barcode ean upc isbn zip zipcode "
                                 "postcode phone rank ranking position year yr quarter month week "
                                 "weekday dow day hour";

/* The one field that `field` takes its values from unchanged, or NULL. */
static const SqlField *field_behind(const SqlField *field)
{
    return field->inputs.count ? field->inputs.items[0] : field->expr ? field->expr->field : NULL;
}

/* The expression that computes a field, past any aliases and subqueries; NULL for a stored one. */
static SqlExpr *defining_expr(const SqlField *field)
{
    for (size_t i = 0; i < LONGEST_CHAIN && field_behind(field); i++)
        field = field_behind(field);
    return field->expr;
}

/* Whether the value comes from counting or from arithmetic, which no key or year does. */
static bool is_quantity(const SqlExpr *expr, unsigned depth)
{
    if (!expr || depth == LONGEST_CHAIN)
        return false;
    if (expr->kind == EXPR_SUBQUERY)
        return is_quantity(defining_expr(expr->query->fields.items[0]), depth + 1);
    if (expr->field)
        return is_quantity(defining_expr(expr->field), depth + 1);
    if (expr->kind == EXPR_CALL && expr->call->aggregates && !sql_is_call(expr, "min max"))
        return true;
    bool passes_on = expr->kind == EXPR_CAST || expr->kind == EXPR_OPERATOR ||
                     sql_is_call(expr, "round coalesce ifnull min max");
    return sql_is_call(expr, "sum count avg") ||
           (passes_on && expr->args.count && is_quantity(expr->args.items[0], depth + 1));
}

static bool is_key(const Column *column)
{
    VEC_EACH (key, column->relation->foreign_keys)
        if (columns_include(&key.columns, column))
            return true;
    return columns_include(&column->relation->primary_key, column);
}

static bool is_named_as_code(Arena *arena, const char *name)
{
    StringList words = text_words(arena, name);
    return words.count && text_in_words(words.items[words.count - 1], CODE_WORDS) &&
           !text_has_word(arena, name, "per");
}

static bool is_grouped_by(const SqlQuery *query, const SqlField *field)
{
    VEC_EACH (term, query->group_by)
        if (field->expr && sql_same_expr(term, field->expr))
            return true;
    return false;
}

/* A number that the rows are grouped by names its group, as in a count for each rating; unless it
 * only comes along with other terms, as a price does with its product. */
static bool names_a_group(const SqlQuery *query, const SqlField *field)
{
    for (size_t i = 0; field && i < LONGEST_CHAIN; i++, field = field_behind(field)) {
        if (field->source)
            query = field->source->query;
        else if (query && is_grouped_by(query, field))
            return query->group_by.count == 1 || field->type.kind == TYPE_INTEGER;
    }
    return false;
}

static bool is_identifier(Arena *arena, const SqlQuery *query, const SqlField *field)
{
    const SqlExpr *expr = defining_expr(field);
    if (expr && sql_is_call(expr, "row_number rank dense_rank ntile grouping"))
        return true;
    const SqlExpr *read = expr && sql_is_call(expr, "min max coalesce") && expr->args.count
                              ? expr->args.items[0]
                              : field->expr;
    const Column *column = read ? sql_origin(read, NULL) : NULL;
    if (column && (is_key(column) || is_named_as_code(arena, column->name)))
        return true;
    return is_named_as_code(arena, field->name) || names_a_group(query, field) ||
           (expr && sql_is_call(expr, "extract date_part") &&
            !text_has_word(arena, field->name, "days seconds age"));
}

static ColumnShape shape_of_column(Arena *arena, const SqlQuery *query, const ResultSet *result,
                                   size_t index)
{
    size_t present = 0;
    size_t numbers = 0;
    VEC_EACH (row, result->rows) {
        present += row[index].kind != VALUE_NULL;
        numbers += value_is_number(&row[index]);
    }
    TypeKind type = result->columns.items[index].type.kind;
    if (!present || type == TYPE_JSON || type == TYPE_BINARY || type == TYPE_ARRAY)
        return (ColumnShape){.role = COLUMN_OTHER};
    const SqlField *field = query->fields.items[index];
    SqlExpr *expr = defining_expr(field);
    if (numbers == present && is_quantity(expr, 0))
        return (ColumnShape){.role = COLUMN_MEASURE};
    bool identifies = type == TYPE_UUID || is_identifier(arena, query, field);
    ColumnShape column = {.role = COLUMN_PERIOD};
    if (identifies || !numbers)
        shape_find_grain(&column, arena, result, index, expr);
    if (column.grain)
        return column;
    if (numbers == present)
        return (ColumnShape){.role = identifies ? COLUMN_IDENTIFIER : COLUMN_MEASURE};
    bool is_code = type == TYPE_UUID || is_named_as_code(arena, field->name);
    return (ColumnShape){.role = is_code ? COLUMN_IDENTIFIER : COLUMN_LABEL};
}

/* A limit that the result did not reach cut nothing. */
static bool is_limited(const SqlQuery *query, size_t rows)
{
    int64_t limit = 0;
    return query->skip || (query->limit && (!sql_integer_value(&limit, query->limit) ||
                                            (limit >= 0 && (uint64_t)limit <= rows)));
}

static SqlWalk stop_at_ranked(SqlExpr *expr, G_GNUC_UNUSED void *payload)
{
    const SqlField *field = expr->field;
    const SqlExpr *value = field && field->inputs.count == 1 ? field->inputs.items[0]->expr : NULL;
    return value && value->call && (value->call->over || value->call->aggregates) ? WALK_STOP
                                                                                  : WALK_CONTINUE;
}

/* Whether groups are kept for their size or rank, which cuts as a LIMIT does. */
static bool keeps_some_groups(const SqlQuery *query)
{
    return query->having || query->qualify ||
           !sql_walk_expr(query->where, &(SqlVisitor){stop_at_ranked, sql_skip_query, NULL});
}

static bool is_limited_within(const SqlQuery *query, GHashTable *seen)
{
    if (!g_hash_table_add(seen, (void *)query))
        return false;
    VEC_EACH (term, query->terms)
        if (term->limit || term->skip || is_limited_within(term, seen))
            return true;
    VEC_EACH (source, query->sources) {
        const SqlQuery *inner = source->query;
        if (inner && (inner->limit || inner->skip || is_limited_within(inner, seen)))
            return true;
        if (inner && !query->aggregated && keeps_some_groups(inner))
            return true;
    }
    return false;
}

static void list_role(Arena *arena, IndexList *list, const Shape *shape, ColumnRole role)
{
    for (size_t i = 0; i < shape->result->columns.count; i++)
        if (shape->columns[i].role == role)
            VEC_PUSH(arena, list, i);
}

Shape shape_of(Arena *arena, const SqlQuery *query, const ResultSet *result)
{
    ColumnShape *columns = ARENA_ARRAY(arena, ColumnShape, result->columns.count);
    for (size_t i = 0; i < result->columns.count; i++)
        columns[i] = shape_of_column(arena, query, result, i);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Shape shape = {.result = result,
                   .columns = columns,
                   .has_totals = shape_has_totals(query),
                   .limited_within = keeps_some_groups(query) || is_limited_within(query, seen)};
    shape.limited = shape.limited_within || is_limited(query, result->rows.count);
    list_role(arena, &shape.labels, &shape, COLUMN_LABEL);
    list_role(arena, &shape.labels, &shape, COLUMN_IDENTIFIER);
    list_role(arena, &shape.periods, &shape, COLUMN_PERIOD);
    list_role(arena, &shape.measures, &shape, COLUMN_MEASURE);
    VEC_EACH (i, shape.measures)
        columns[i].additive =
            !shape.has_totals && shape_adds_up(arena, query, i, shape.periods.count > 0);
    return shape;
}
