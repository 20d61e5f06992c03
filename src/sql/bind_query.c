/* Select lists and set operations. */
#include "sql/binder_internal.h"

enum { MOST_COLUMNS = 2000 };

static const char *implicit_name(const SqlExpr *expr);

/* A cast or CASE takes the name of what it wraps, if that has a real one. */
static const char *wrapped_name(const SqlExpr *inner, const char *fallback)
{
    while (inner->kind == EXPR_CAST)
        inner = inner->args.items[0];
    const char *name = implicit_name(inner);
    return text_in_words(name, "?column? case") ? fallback : name;
}

/* A standard type or function is named for what it stands for inside the engine. */
static const char *internal_name(const char *name, const char *qualifier)
{
    static const struct {
        const char *written, *qualifier, *internal;
    } names[] = {
        {"int integer", "", "int4"},      {"bigint", "", "int8"},
        {"smallint", "", "int2"},         {"real", "", "float4"},
        {"double float", "", "float8"},   {"decimal dec", "", "numeric"},
        {"boolean", "", "bool"},          {"character char", "VARYING", "varchar"},
        {"character char", "", "bpchar"}, {"timestamp", "WITH TIME", "timestamptz"},
        {"time", "WITH TIME", "timetz"},  {"trim", "LEADING", "ltrim"},
        {"trim", "TRAILING", "rtrim"},    {"trim", "", "btrim"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (text_in_words(name, names[i].written) && strstr(qualifier, names[i].qualifier))
            return names[i].internal;
    return name;
}

static const char *implicit_name(const SqlExpr *expr)
{
    bool has_keyword = expr->args.count && expr->args.items[0]->kind == EXPR_KEYWORD;
    switch (expr->kind) {
    case EXPR_CALL:
        return internal_name(sql_last_name(&expr->path),
                             has_keyword ? expr->args.items[0]->text : "");
    case EXPR_COLUMN:
    case EXPR_MEMBER: return sql_last_name(&expr->path);
    case EXPR_SUBSCRIPT: return implicit_name(expr->args.items[0]);
    case EXPR_CAST:
        return wrapped_name(expr, internal_name(expr->target->name.text, expr->target->modifiers));
    case EXPR_CASE:
        return expr->has_else ? wrapped_name(expr->args.items[expr->args.count - 1], "case")
                              : "case";
    case EXPR_SUBQUERY: return expr->query->fields.count ? expr->query->fields.items[0]->name : "";
    case EXPR_EXISTS: return "exists";
    case EXPR_ARRAY: return "array";
    case EXPR_ROW: return "row";
    case EXPR_OPERATOR:
        if (expr->op->form == FORM_COLLATE)
            return implicit_name(expr->args.items[0]);
        if (text_equal(expr->op->spelling, "OVERLAPS"))
            return "overlaps";
        return sql_is_op(expr, OP_AT_TIME_ZONE) ? "timezone" : "?column?";
    default: return "?column?";
    }
}

static const char *item_name(const SqlItem *item)
{
    if (item->alias.text)
        return item->alias.text;
    if (item->expr->field)
        return item->expr->field->name;
    return item->written ? item->written : implicit_name(item->expr);
}

static SqlField *add_result(Binder *binder, SqlFieldList *fields, const char *name, SqlExpr *expr)
{
    SqlField *field = bind_add_field(binder, fields, NULL, name);
    field->expr = expr;
    field->type = expr->type;
    field->nullable = expr->nullable;
    if (fields->count > MOST_COLUMNS)
        bind_fail(binder, ERROR_LIMIT, expr->offset, "Name the columns that you need.",
                  "the query has more than %d columns", MOST_COLUMNS);
    return field;
}

static void bind_item(Binder *binder, SqlQuery *select, SqlItem *item, const Scope *scope)
{
    const char *alias = text_or(item->alias.text, "x");
    if (binder->dialect->lexis & LEXIS_BACKTICKS && (unsigned char)*alias <= ' ')
        bind_fail(binder, ERROR_SYNTAX, item->alias.offset, "The server would drop it.",
                  "an alias starts with a space");
    if (item->expr->kind != EXPR_STAR) {
        bind_expr(binder, item->expr, scope);
        pin_unnest(binder, item->expr, NULL);
        if (!binder->failed)
            add_result(binder, &select->fields, item_name(item), item->expr)->item = item;
        return;
    }
    const SqlFieldList *fields = bind_star(binder, item->expr, scope);
    for (size_t i = 0; fields && i < fields->count && !binder->failed; i++)
        if (!fields->items[i]->hidden)
            add_result(binder, &select->fields, fields->items[i]->name,
                       sql_field_reference(binder->arena, fields->items[i], item->expr->offset));
}

static void bind_select(Binder *binder, SqlQuery *select, Scope *scope)
{
    if (select->from) {
        bind_source(binder, select->from, scope);
        VEC_PUSH(binder->arena, &scope->sources, select->from);
    }
    pin_stars(binder, select, scope);
    scope->sees_aliases = follows(binder, NAMES_EARLIER_ALIASES);
    VEC_EACH (item, select->items)
        bind_item(binder, select, item, scope);
    bind_list_groups(binder, select);
    bind_list_order(binder, select);
    VEC_EACH (window, select->windows)
        bind_window(binder, window, scope);
    scope->sees_aliases = follows(binder, NAMES_ALIASES_EVERYWHERE);
    bind_late_conditions(binder, select->from, scope);
    bind_expr(binder, select->where, scope);
    scope->sees_aliases |= follows(binder, NAMES_HAVING_ALIASES);
    VEC_EACH (term, select->group_by)
        bind_group_term(binder, term, scope);
    bind_expr(binder, select->qualify, scope);
    scope->prefers_aliases = follows(binder, NAMES_HAVING_ALIASES);
    bind_expr(binder, select->having, scope);
    scope->prefers_aliases = follows(binder, NAMES_ORDER_ALIASES);
    scope->sees_aliases |= scope->prefers_aliases;
    VEC_EACH (term, select->distinct_on)
        bind_order_term(binder, term, scope);
    VEC_EACH (term, select->order_by)
        bind_order_term(binder, term.expr, scope);
    select->aggregated |= select->group_by.count || select->having;
    /* A total row has NULL for what it totals over; so has a bare column beside an empty total. */
    if (sql_has_grouping_sets(select) || (select->aggregated && !select->group_by.count))
        VEC_EACH (field, select->fields)
            field->nullable |= field->expr->kind == EXPR_COLUMN || select->group_by.count;
}

/* Adds one more row of VALUES, or one more term of a compound, to the query's result. */
static void merge_fields(Binder *binder, SqlQuery *query, const SqlFieldList *part, uint32_t offset)
{
    if (binder->failed)
        return;
    if (query->fields.count == 0) {
        VEC_EACH (input, *part)
            bind_pass_field(binder, &query->fields, NULL, input);
        return;
    }
    if (part->count != query->fields.count) {
        bind_fail(binder, ERROR_SYNTAX, offset, "Give every part the same number of columns.",
                  "this part has %zu columns, but the first has %zu", part->count,
                  query->fields.count);
        return;
    }
    VEC_EACH (field, query->fields) {
        SqlField *input = part->items[field->index];
        field->type = type_common(field->type, input->type);
        field->nullable |= input->nullable;
        VEC_PUSH(binder->arena, &field->inputs, input);
    }
}

static const char *values_column(const Binder *binder, size_t index)
{
    const char *stem = binder->dialect->values_stem;
    if (follows(binder, NAMES_ANONYMOUS))
        return "";
    return stem ? arena_printf(binder->arena, "%s%zu", stem, index)
                : bind_folded(binder, arena_printf(binder->arena, "column%zu", index + 1));
}

static void bind_values(Binder *binder, SqlQuery *values, const Scope *scope)
{
    VEC_EACH (row, values->rows) {
        SqlFieldList cells = {0};
        bind_exprs(binder, &row->args, scope);
        VEC_EACH (cell, row->args)
            add_result(binder, &cells,
                       values->fields.count ? "" : values_column(binder, cells.count), cell);
        merge_fields(binder, values, &cells, row->offset);
    }
}

static void bind_body(Binder *binder, SqlQuery *query, const Scope *outer)
{
    Scope scope = {.outer = outer, .query = query};
    if (query->kind == QUERY_SELECT) {
        bind_select(binder, query, &scope);
        return;
    }
    bind_values(binder, query, &scope);
    VEC_EACH (term, query->terms) {
        bind_query(binder, term, outer);
        merge_fields(binder, query, &term->fields, term->offset);
    }
    bind_list_order(binder, query);
    VEC_EACH (term, query->order_by)
        if (!binder->failed)
            bind_compound_order_term(binder, term.expr, &scope);
}

void bind_query(Binder *binder, SqlQuery *query, const Scope *outer)
{
    if (query->fields.count || !bind_enter(binder, query->offset))
        return;
    WithFrame frame;
    WithFrame *outer_with = binder->with;
    query->parent = binder->query;
    binder->query = query;
    if (query->ctes.count)
        bind_with(binder, &frame, query, outer);
    bind_body(binder, query, outer);
    Scope no_columns = {.outer = outer, .query = query};
    bind_expr(binder, query->limit, &no_columns);
    bind_expr(binder, query->skip, &no_columns);
    binder->with = outer_with;
    binder->query = query->parent;
    bind_leave(binder);
}
