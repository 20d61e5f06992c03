#include "sql/keys.h"

#include <string.h>

/* Past these sizes a query keeps its keys to itself, so that binding stays quick. */
enum { MOST_STEPS = 200 * 1000, MOST_COLUMNS_TRIED = 64 };

/* Once `from` is fixed, so is `to`. */
typedef struct {
    const SqlExpr *from, *to;
    bool applied;
} Implication;

typedef struct {
    SqlKeys keys;
    bool *fields;
    bool whole;
} SourceState;

struct SqlFixed {
    Arena *arena;
    const SqlQuery *select;
    SourceState *sources;
    VEC(Implication) implications;
    VEC(const SqlExpr *) exprs; /* fixed values that are not plain columns */
    bool settled;
    size_t steps;
};

SqlKeys sql_source_keys(Arena *arena, const SqlSource *source)
{
    if (source->query)
        return source->query->keys;
    SqlKeys keys = {0};
    for (size_t i = 0; source->relation && i < source->relation->unique_keys.count; i++) {
        IndexList key = {0};
        VEC_EACH (column, source->relation->unique_keys.items[i])
            VEC_PUSH(arena, &key, column->index);
        VEC_PUSH(arena, &keys, key);
    }
    return keys;
}

static bool is_own_source(const SqlFixed *fixed, const SqlSource *source)
{
    const SqlSourceList *sources = &fixed->select->sources;
    return source && source->index < sources->count && sources->items[source->index] == source;
}

static bool is_under(const SqlSource *leaf, const SqlSource *side)
{
    const SqlSource *first = side;
    const SqlSource *last = side;
    while (first->kind == SOURCE_JOIN)
        first = first->left;
    while (last->kind == SOURCE_JOIN)
        last = last->right;
    return leaf->index >= first->index && leaf->index <= last->index;
}

static bool is_column_under(const SqlFixed *fixed, const SqlExpr *expr, const SqlSource *side)
{
    return expr->field && is_own_source(fixed, expr->field->source) &&
           is_under(expr->field->source, side);
}

/* An outer join's equality holds only in matched rows, so it must involve the optional side. */
static bool always_holds(const SqlFixed *fixed, const SqlSource *join, const SqlExpr *a,
                         const SqlExpr *b)
{
    if (!join || join->join <= JOIN_INNER)
        return true;
    bool left = is_column_under(fixed, a, join->left) || is_column_under(fixed, b, join->left);
    bool right = is_column_under(fixed, a, join->right) || is_column_under(fixed, b, join->right);
    return (left || join->join == JOIN_LEFT) && (right || join->join == JOIN_RIGHT);
}

static void add_equalities(SqlFixed *fixed, const SqlExprList *conditions, const SqlSource *join)
{
    VEC_EACH (condition, *conditions) {
        bool equates = sql_is_op(condition, OP_EQUAL) ||
                       (sql_is_op(condition, OP_IN) && !condition->op->negated);
        if (!equates || condition->args.count != 2)
            continue;
        const SqlExpr *a = sql_unalias(condition->args.items[0]);
        const SqlExpr *b = sql_unalias(condition->args.items[1]);
        if (always_holds(fixed, join, a, b)) {
            VEC_PUSH(fixed->arena, &fixed->implications, (Implication){a, b, false});
            VEC_PUSH(fixed->arena, &fixed->implications, (Implication){b, a, false});
        }
    }
}

static void add_join_equalities(SqlFixed *fixed, const SqlSource *source)
{
    if (source && source->kind == SOURCE_JOIN) {
        add_join_equalities(fixed, source->left);
        add_join_equalities(fixed, source->right);
        add_equalities(fixed, &source->conditions, source);
    }
}

SqlFixed *sql_fixed_new(Arena *arena, const SqlQuery *select)
{
    SqlFixed *fixed = ARENA_NEW(arena, SqlFixed);
    fixed->arena = arena;
    fixed->select = select;
    fixed->sources = ARENA_ARRAY(arena, SourceState, select->sources.count);
    VEC_EACH (source, select->sources)
        fixed->sources[source->index] =
            (SourceState){.keys = sql_source_keys(arena, source),
                          .fields = ARENA_ARRAY(arena, bool, source->fields.count)};
    SqlExprList conditions = {0};
    sql_add_conjuncts(arena, &conditions, select->where);
    add_equalities(fixed, &conditions, NULL);
    add_join_equalities(fixed, select->from);
    return fixed;
}

SqlFixed *sql_fixed_proven(Arena *arena, const SqlQuery *select)
{
    SqlFixed *fixed = sql_fixed_new(arena, select);
    VEC_EACH (source, select->sources)
        if (!source->query && source->relation && source->relation->key_is_claimed)
            fixed->sources[source->index].keys = (SqlKeys){0};
    return fixed;
}

static void forget(SqlFixed *fixed)
{
    VEC_EACH (source, fixed->select->sources) {
        fixed->sources[source->index].whole = false;
        memset(fixed->sources[source->index].fields, 0, source->fields.count);
    }
    for (size_t i = 0; i < fixed->implications.count; i++)
        fixed->implications.items[i].applied = false;
    fixed->exprs.count = 0;
    fixed->settled = false;
}

void sql_fix_expr(SqlFixed *fixed, const SqlExpr *expr)
{
    expr = sql_unalias(expr);
    if (expr->field && is_own_source(fixed, expr->field->source))
        fixed->sources[expr->field->source->index].fields[expr->field->index] = true;
    else
        VEC_PUSH(fixed->arena, &fixed->exprs, expr);
    fixed->settled = false;
}

void sql_fix_source(SqlFixed *fixed, const SqlSource *source)
{
    fixed->sources[source->index].whole = true;
    fixed->settled = false;
}

static bool is_fixed(SqlFixed *fixed, const SqlExpr *expr)
{
    expr = sql_unalias(expr);
    fixed->steps += 1 + fixed->exprs.count;
    if (fixed->steps > MOST_STEPS)
        return false;
    if (expr->field && is_own_source(fixed, expr->field->source)) {
        const SourceState *state = &fixed->sources[expr->field->source->index];
        return state->whole || state->fields[expr->field->index];
    }
    VEC_EACH (known, fixed->exprs)
        if (sql_same_expr(known, expr))
            return true;
    if (expr->kind == EXPR_COLUMN || expr->kind == EXPR_STAR)
        return expr->is_outer;
    const SqlCall *call = expr->call;
    if ((expr->query && expr->query->correlated) || expr->kind == EXPR_QUANTIFIED ||
        (call &&
         (!call->function || call->aggregates || call->over ||
          call->function->kind == FUNCTION_ROWS || call->function->flags & FUNCTION_VOLATILE)))
        return false;
    VEC_EACH (argument, expr->args)
        if (!is_fixed(fixed, argument))
            return false;
    return true;
}

static bool has_fixed_key(const SourceState *state)
{
    VEC_EACH (key, state->keys) {
        size_t count = 0;
        while (count < key.count && state->fields[key.items[count]])
            count++;
        if (count == key.count)
            return true;
    }
    return false;
}

/* The keys of a lateral subquery hold only for one row of the sources before it. */
static bool keys_apply(const SqlFixed *fixed, const SqlSource *source)
{
    for (size_t i = 0; source->lateral && i < source->index; i++)
        if (!fixed->sources[i].whole)
            return false;
    return true;
}

static void settle(SqlFixed *fixed)
{
    while (!fixed->settled && fixed->steps <= MOST_STEPS) {
        fixed->settled = true;
        fixed->steps += fixed->select->sources.count;
        for (size_t i = 0; i < fixed->implications.count; i++) {
            Implication *implication = &fixed->implications.items[i];
            if (!implication->applied && is_fixed(fixed, implication->from)) {
                implication->applied = true;
                sql_fix_expr(fixed, implication->to);
            }
        }
        VEC_EACH (source, fixed->select->sources) {
            const SourceState *state = &fixed->sources[source->index];
            if (!state->whole && has_fixed_key(state) && keys_apply(fixed, source))
                sql_fix_source(fixed, source);
        }
    }
}

bool sql_expr_is_fixed(SqlFixed *fixed, const SqlExpr *expr)
{
    settle(fixed);
    return is_fixed(fixed, expr);
}

bool sql_source_is_fixed(SqlFixed *fixed, const SqlSource *source)
{
    settle(fixed);
    return fixed->sources[source->index].whole;
}

bool sql_row_is_fixed(SqlFixed *fixed)
{
    VEC_EACH (source, fixed->select->sources)
        if (!sql_source_is_fixed(fixed, source))
            return false;
    return true;
}

static bool all_fixed(SqlFixed *fixed, const SqlExprList *exprs)
{
    VEC_EACH (expr, *exprs)
        if (!sql_expr_is_fixed(fixed, expr))
            return false;
    return true;
}

/* The terms for each of which QUALIFY ROW_NUMBER() OVER (…) = 1 keeps one row; or NULL. */
static const SqlExprList *one_row_for_each(const SqlExpr *qualify)
{
    int64_t place = 0;
    if (!qualify || !(sql_is_op(qualify, OP_EQUAL) || sql_is_op(qualify, OP_LESS_EQUAL)) ||
        !sql_integer_value(&place, qualify->args.items[1]) || place != 1)
        return NULL;
    const SqlExpr *number = sql_unalias(qualify->args.items[0]);
    const SqlWindow *window = sql_is_call(number, "row_number") ? number->call->over : NULL;
    return window && !window->base ? &window->partition_by : NULL;
}

/* Whether the result columns at `positions` tell the query's rows apart. */
static bool is_key(SqlFixed *fixed, const IndexList *positions)
{
    const SqlQuery *select = fixed->select;
    forget(fixed);
    VEC_EACH (position, *positions)
        sql_fix_expr(fixed, select->fields.items[position]->expr);
    if (select->distinct_on.count && all_fixed(fixed, &select->distinct_on))
        return true;
    const SqlExprList *partition = one_row_for_each(select->qualify);
    if (partition && !select->expands_rows && all_fixed(fixed, partition))
        return true;
    bool all_columns_fixed = select->distinct;
    VEC_EACH (field, select->fields)
        all_columns_fixed = all_columns_fixed && sql_expr_is_fixed(fixed, field->expr);
    if (all_columns_fixed || select->expands_rows || sql_has_grouping_sets(select))
        return all_columns_fixed;
    return select->aggregated ? all_fixed(fixed, &select->group_by) : sql_row_is_fixed(fixed);
}

static IndexList all_positions(Arena *arena, const SqlQuery *query)
{
    IndexList positions = {0};
    VEC_EACH (field, query->fields)
        VEC_PUSH(arena, &positions, field->index);
    return positions;
}

/* Drops each column, from the last, that the key can do without. */
static void minimize(SqlFixed *fixed, IndexList *key)
{
    for (size_t i = key->count; i-- > 0;) {
        size_t dropped = key->items[i];
        key->items[i] = key->items[--key->count];
        if (!is_key(fixed, key)) {
            key->items[key->count++] = key->items[i];
            key->items[i] = dropped;
        }
    }
}

static SqlKeys keys_of_select(Arena *arena, const SqlQuery *select)
{
    SqlKeys keys = {0};
    SqlFixed *fixed = sql_fixed_proven(arena, select);
    IndexList key = all_positions(arena, select);
    if (!is_key(fixed, &key))
        return keys;
    if (is_key(fixed, &(IndexList){0})) {
        VEC_PUSH(arena, &keys, (IndexList){0});
        return keys;
    }
    for (size_t i = 0; i < MIN(key.count, MOST_COLUMNS_TRIED); i++)
        if (is_key(fixed, &(IndexList){&key.items[i], 1, 1}))
            VEC_PUSH(arena, &keys, (IndexList){&key.items[i], 1, 1});
    if (keys.count == 0) {
        if (key.count <= MOST_COLUMNS_TRIED)
            minimize(fixed, &key);
        VEC_PUSH(arena, &keys, key);
    }
    return keys;
}

SqlKeys sql_find_keys(Arena *arena, const SqlQuery *query)
{
    SqlKeys keys = {0};
    int64_t limit = 0;
    if (query->rows.count == 1 || (query->limit && !query->with_ties &&
                                   sql_integer_value(&limit, query->limit) && limit == 1))
        VEC_PUSH(arena, &keys, (IndexList){0});
    else if (query->kind == QUERY_SELECT)
        keys = keys_of_select(arena, query);
    else if (query->terms.count == 1)
        keys = sql_find_keys(arena, query->terms.items[0]);
    else if (query->kind == QUERY_COMPOUND && !query->all)
        VEC_PUSH(arena, &keys, all_positions(arena, query));
    return keys;
}
