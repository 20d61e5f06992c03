/* Joins: their conditions, the columns that they expose, and the NULLs that they bring in. */
#include "sql/binder_internal.h"

static void make_optional(Binder *binder, SqlSource *source)
{
    if (!source || source->optional || !bind_spend(binder, source->fields.count))
        return;
    source->optional = true;
    VEC_EACH (field, source->fields)
        field->nullable = true;
    make_optional(binder, source->left);
    make_optional(binder, source->right);
}

static bool holds(const SqlFieldList *fields, const SqlField *field)
{
    VEC_EACH (member, *fields)
        if (member == field)
            return true;
    return false;
}

/* Where tables may share a column's name, a join takes the leftmost. */
static SqlField *field_to_join_on(Binder *binder, const SqlSource *side, SqlName name)
{
    if (!follows(binder, NAMES_REPEAT))
        return bind_find_field(binder, &side->fields, name);
    bind_spend(binder, side->fields.count);
    VEC_EACH (field, side->fields)
        if (same_name(binder, field->name, name.text))
            return field;
    return NULL;
}

static SqlNames shared_names(Binder *binder, const SqlSource *join)
{
    SqlNames names = {0};
    const SqlSource *first = follows(binder, NAMES_USING_FIRST) ? join->left : join->right;
    const SqlSource *second = first == join->left ? join->right : join->left;
    VEC_EACH (field, first->fields) {
        SqlName name = {.text = field->name, .offset = join->offset};
        const SqlField *other = binder->failed ? NULL : field_to_join_on(binder, second, name);
        if (other && !field->hidden && !other->hidden)
            VEC_PUSH(binder->arena, &names, name);
    }
    return names;
}

/* The one column that stands for both sides of a USING equality. */
static SqlField *merge(Binder *binder, SqlSource *join, SqlField *left, SqlField *right)
{
    if (join->join != JOIN_FULL)
        return join->join == JOIN_RIGHT ? right : left;
    SqlField *merged = bind_pass_field(binder, &(SqlFieldList){0}, join, left);
    merged->type = type_common(left->type, right->type);
    merged->nullable |= right->nullable;
    VEC_PUSH(binder->arena, &merged->inputs, right);
    return merged;
}

/* Adds the equalities of USING or NATURAL, and gives the fields that they join, in pairs. */
static SqlFieldList bind_using(Binder *binder, SqlSource *join)
{
    SqlFieldList joined = {0};
    SqlNames names = join->natural ? shared_names(binder, join) : join->using;
    /* Only the engine knows what it calls a column that has no alias. */
    if (join->natural && follows(binder, NAMES_UNSETTLED)) {
        join->natural = false;
        join->using = names;
        join->on = names.count ? NULL : sql_literal(binder->arena, EXPR_BOOLEAN, "TRUE");
    }
    VEC_EACH (name, names) {
        SqlField *left = field_to_join_on(binder, join->left, name);
        SqlField *right = field_to_join_on(binder, join->right, name);
        if (!left || !right || binder->failed) {
            bind_fail(binder, ERROR_UNKNOWN_NAME, name.offset,
                      "Join with ON, and name both columns.",
                      "column \"%s\" is not on both sides of the join", name.text);
            break;
        }
        SqlExpr *equality =
            sql_operation(binder->arena, sql_operator_for(binder->dialect, OP_EQUAL, false),
                          sql_field_reference(binder->arena, left, name.offset),
                          sql_field_reference(binder->arena, right, name.offset));
        infer_expr(binder, equality);
        VEC_PUSH(binder->arena, &join->conditions, equality);
        VEC_PUSH(binder->arena, &join->using_fields, merge(binder, join, left, right));
        left->is_merged = right->is_merged = follows(binder, NAMES_ANONYMOUS);
        VEC_PUSH(binder->arena, &joined, left);
        VEC_PUSH(binder->arena, &joined, right);
    }
    return joined;
}

static SqlFieldList exposed_fields(Binder *binder, const SqlSource *join,
                                   const SqlFieldList *joined)
{
    bool using_first = follows(binder, NAMES_USING_FIRST);
    size_t count = join->left->fields.count + join->right->fields.count;
    SqlFieldList fields = {0};
    if (!bind_spend(binder, count * (joined->count + 8)))
        return fields;
    for (size_t i = 0; using_first && i < join->using_fields.count; i++)
        VEC_PUSH(binder->arena, &fields, join->using_fields.items[i]);
    VEC_EACH (field, join->left->fields) {
        size_t at = 0;
        while (at < joined->count && joined->items[at] != field)
            at++;
        if (at == joined->count)
            VEC_PUSH(binder->arena, &fields, field);
        else if (!using_first)
            VEC_PUSH(binder->arena, &fields, join->using_fields.items[at / 2]);
    }
    VEC_EACH (field, join->right->fields)
        if (!holds(joined, field))
            VEC_PUSH(binder->arena, &fields, field);
    return fields;
}

static void bind_condition(Binder *binder, SqlSource *join, const Scope *scope)
{
    bind_expr(binder, join->on, scope);
    sql_add_conjuncts(binder->arena, &join->conditions, join->on);
}

void bind_join(Binder *binder, SqlSource *join, const Scope *left)
{
    bind_source(binder, join->left, left);
    Scope wider = {.outer = left->outer, .query = left->query};
    VEC_EACH (source, left->sources)
        VEC_PUSH(binder->arena, &wider.sources, source);
    VEC_PUSH(binder->arena, &wider.sources, join->left);
    bind_source(binder, join->right, &wider);
    if (binder->failed)
        return;

    SqlSource *sides[] = {join->left, join->right};
    if (!(binder->dialect->syntax & SYNTAX_FLAT_JOINS))
        bind_condition(
            binder, join,
            &(Scope){.outer = left->outer, .query = left->query, .sources = {sides, 2, 2}});
    SqlFieldList joined = bind_using(binder, join);
    if (join->join == JOIN_LEFT || join->join == JOIN_FULL)
        make_optional(binder, join->right);
    if (join->join == JOIN_RIGHT || join->join == JOIN_FULL)
        make_optional(binder, join->left);
    SqlFieldList exposed = exposed_fields(binder, join, &joined);
    if (!join->alias.text)
        join->fields = exposed;
    for (size_t i = 0; join->alias.text && i < exposed.count; i++)
        bind_pass_field(binder, &join->fields, join, exposed.items[i]);
}

static bool is_in_parentheses(const SqlSource *join, const SqlSource *parent)
{
    return join->kind == SOURCE_JOIN && (join->alias.text || join == parent->right);
}

void bind_late_conditions(Binder *binder, SqlSource *source, const Scope *scope)
{
    if (!source || source->kind != SOURCE_JOIN || !(binder->dialect->syntax & SYNTAX_FLAT_JOINS))
        return;
    SqlSource *sides[] = {source->left, source->right};
    Scope enclosed = {.outer = scope->outer, .query = scope->query, .sources = {sides, 2, 2}};
    if (source->alias.text)
        scope = &enclosed;
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        /* A join in parentheses sees only its own tables. */
        Scope own = {.outer = scope->outer, .query = scope->query, .sources = {&sides[i], 1, 1}};
        bind_late_conditions(binder, sides[i], is_in_parentheses(sides[i], source) ? &own : scope);
    }
    bind_condition(binder, source, scope);
}
