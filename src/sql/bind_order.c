/* ORDER BY and GROUP BY, whose terms may refer to result columns. */
#include "sql/binder_internal.h"

#include "sql/walk.h"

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
void bind_order_term(Binder *binder, SqlExpr *term, const Scope *scope)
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

void bind_list_order(Binder *binder, SqlQuery *query)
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

void bind_list_groups(Binder *binder, SqlQuery *select)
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
void bind_group_term(Binder *binder, SqlExpr *term, const Scope *scope)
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

void bind_compound_order_term(Binder *binder, SqlExpr *term, const Scope *scope)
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
