/* Select lists, set operations, and the clauses that may refer to result columns. */
#include "sql/binder_internal.h"

#include "sql/walk.h"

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
    if (item->expr->kind != EXPR_STAR) {
        bind_expr(binder, item->expr, scope);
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

static bool is_bare_name(const SqlExpr *expr)
{
    return expr->kind == EXPR_COLUMN && expr->path.count == 1;
}

/* The result column called `name`. Several may have it if they are the same expression. */
static SqlField *result_named(Binder *binder, const SqlQuery *query, SqlName name)
{
    SqlField *found = NULL;
    bind_spend(binder, query->fields.count);
    VEC_EACH (field, query->fields) {
        bool only_by_alias = follows(binder, NAMES_REPEAT) && field->item;
        if (!same_name(binder, only_by_alias ? field->item->alias.text : field->name, name.text))
            continue;
        if (!found)
            found = field;
        else if (!follows(binder, NAMES_REPEAT) &&
                 !(found->expr && field->expr && sql_same_expr(found->expr, field->expr)))
            bind_fail(binder, ERROR_UNKNOWN_NAME, name.offset,
                      "Give the columns different aliases.",
                      "more than one result column is called \"%s\"", name.text);
    }
    return found;
}

/* What a term of ORDER BY or GROUP BY is, beneath any collation. */
static SqlExpr *uncollated(const Binder *binder, SqlExpr *term)
{
    while (follows(binder, NAMES_ALIASES_EVERYWHERE) && term->kind == EXPR_OPERATOR &&
           term->op->form == FORM_COLLATE)
        term = term->args.items[0];
    return term;
}

/* Binds a position such as ORDER BY 2, if that is what `term` is. */
static bool bind_position(Binder *binder, SqlExpr *term, const Scope *scope)
{
    const SqlFieldList *fields = &scope->query->fields;
    int64_t position = 0;
    if (!sql_integer_value(&position, term))
        return false;
    if (position >= 1 && (size_t)position <= fields->count)
        bind_to_field(binder, term, fields->items[position - 1], scope);
    else
        bind_fail(binder, ERROR_UNKNOWN_NAME, term->offset, "Positions count from 1.",
                  "there is no column %" G_GINT64_FORMAT " in a result of %zu", position,
                  fields->count);
    return true;
}

static bool bind_result_name(Binder *binder, SqlExpr *term, const Scope *scope)
{
    SqlField *field =
        is_bare_name(term) ? result_named(binder, scope->query, term->path.items[0]) : NULL;
    if (field)
        bind_to_field(binder, term, field, scope);
    return field != NULL;
}

/* In ORDER BY, a result column's name hides an input column's. */
static void bind_order_term(Binder *binder, SqlExpr *term, const Scope *scope)
{
    SqlExpr *core = uncollated(binder, term);
    if (!bind_position(binder, core, scope) && !bind_result_name(binder, core, scope))
        bind_expr(binder, term, scope);
}

static SqlExpr *position_of(const Binder *binder, const SqlField *result)
{
    return sql_literal(binder->arena, EXPR_NUMBER,
                       arena_printf(binder->arena, "%zu", result->index + 1));
}

static void list_order_of_all(Binder *binder, SqlQuery *query)
{
    if (query->order_by.count != 1 || query->order_by.items[0].expr->kind != EXPR_KEYWORD)
        return;
    SqlOrderTerm term = query->order_by.items[0];
    query->order_by.count = 0;
    VEC_EACH (field, query->fields) {
        term.expr = position_of(binder, field);
        VEC_PUSH(binder->arena, &query->order_by, term);
    }
}

typedef struct {
    bool has_column, has_total;
} Makeup;

static SqlWalk note_makeup(SqlExpr *expr, void *payload)
{
    Makeup *makeup = payload;
    if (sql_unalias(expr) != expr)
        sql_walk_expr(sql_unalias(expr), &(SqlVisitor){note_makeup, sql_skip_query, makeup});
    else
        makeup->has_column |=
            (expr->field && !expr->is_outer) || (expr->query && expr->query->correlated);
    makeup->has_total |= expr->call && (expr->call->aggregates || expr->call->over);
    return makeup->has_total ? WALK_STOP : WALK_CONTINUE;
}

static void list_groups_of_all(Binder *binder, SqlQuery *select)
{
    if (!select->groups_by_all || binder->failed)
        return;
    select->groups_by_all = false;
    VEC_EACH (field, select->fields) {
        Makeup makeup = {0};
        sql_walk_expr(field->expr, &(SqlVisitor){note_makeup, sql_skip_query, &makeup});
        if (makeup.has_column && !makeup.has_total)
            VEC_PUSH(binder->arena, &select->group_by, position_of(binder, field));
    }
    /* Constants alone make one group. */
    select->distinct |= !select->group_by.count && !select->aggregated;
}

/* In GROUP BY it is the other way round. */
static void bind_group_term(Binder *binder, SqlExpr *term, const Scope *scope)
{
    if (term->kind == EXPR_GROUPING || (term->kind == EXPR_ROW && !term->spelled_out)) {
        VEC_EACH (member, term->args)
            bind_group_term(binder, member, scope);
        return;
    }
    Scope local = {.query = scope->query, .sources = scope->sources};
    if (is_bare_name(term) && scope->query->from &&
        bind_find_field(binder, &scope->query->from->fields, term->path.items[0]) &&
        bind_try_column(binder, term, &local))
        return;
    if (bind_result_name(binder, term, scope)) {
        if (!(binder->dialect->writing & LACKS_GROUP_ALIASES))
            return;
        *term = *position_of(binder, term->field);
    }
    if (!bind_position(binder, uncollated(binder, term), scope))
        bind_expr(binder, term, scope);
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
    list_groups_of_all(binder, select);
    list_order_of_all(binder, select);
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

/* The position, from 1, of the column of any term that `expr` names or repeats; or 0. */
static size_t position_in_terms(Binder *binder, SqlQuery *query, SqlExpr *expr)
{
    VEC_EACH (term, query->terms) {
        size_t position = position_in_terms(binder, term, expr);
        if (position)
            return position;
    }
    if (!query->from || !bind_spend(binder, query->fields.count))
        return 0;
    SqlField *aliased =
        is_bare_name(expr) ? result_named(binder, query, expr->path.items[0]) : NULL;
    if (aliased)
        return aliased->index + 1;
    Binder trial = *binder;
    trial.error = &(Error){0};
    trial.query = query;
    bind_expr(&trial, expr, &(Scope){.query = query, .sources = {&query->from, 1, 1}});
    bind_spend(binder, trial.work - binder->work);
    VEC_EACH (field, query->fields)
        if (!trial.failed && sql_same_expr(field->expr, expr))
            return field->index + 1;
    return 0;
}

static void bind_compound_order_term(Binder *binder, SqlExpr *term, const Scope *scope)
{
    SqlExpr *core = uncollated(binder, term);
    if (bind_position(binder, core, scope))
        return;
    bool names_a_result =
        follows(binder, NAMES_UNSETTLED) && !(core->kind == EXPR_COLUMN && core->path.count > 1);
    if (!follows(binder, NAMES_ALIASES_EVERYWHERE) || names_a_result ||
        scope->query->kind == QUERY_VALUES) {
        Scope results = *scope;
        results.sees_aliases = true;
        bind_expr(binder, term, &results);
        return;
    }
    size_t position = core->query ? 0 : position_in_terms(binder, scope->query, core);
    if (!position) {
        bind_fail(binder, ERROR_UNKNOWN_NAME, term->offset,
                  "Order by a result column's name or position.",
                  "this ORDER BY term is not a column of the combined result");
        return;
    }
    *core = *position_of(binder, scope->query->fields.items[position - 1]);
    bind_position(binder, core, scope);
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
    list_order_of_all(binder, query);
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
