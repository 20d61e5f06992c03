/* Whether one thing may be in several of a query's groups, so that their sum counts it again. */
#include "insight/shape_internal.h"

#include "sql/keys.h"
#include "sql/walk.h"

/* CTEs that each read the last one twice would otherwise take exponential time. */
enum { MOST_QUERIES = 200, MOST_TERMS_TRIED = 64 };

/* A row that an outer join matched satisfies that join's equalities in both directions. */
static void fix_matched_side(SqlFixed *fixed, const SqlSource *join, const SqlSource *source)
{
    if (join->kind != SOURCE_JOIN)
        return;
    fix_matched_side(fixed, join->left, source);
    if (join->right != source || join->join != JOIN_LEFT)
        return;
    VEC_EACH (condition, join->conditions)
        for (size_t side = 0; sql_is_op(condition, OP_EQUAL) && side < 2; side++)
            if (!condition->op->negated && sql_expr_is_fixed(fixed, condition->args.items[side]))
                sql_fix_expr(fixed, condition->args.items[1 - side]);
}

static SqlFixed *given_row_of(Arena *arena, const SqlQuery *query, const SqlSource *source)
{
    SqlFixed *fixed = sql_fixed_new(arena, query);
    sql_fix_source(fixed, source);
    fix_matched_side(fixed, query->from, source);
    return fixed;
}

bool shape_joins_once(Arena *arena, const SqlQuery *query, const SqlSource *source)
{
    return query->sources.count == 1 || sql_row_is_fixed(given_row_of(arena, query, source));
}

/* Whether no term determines all the others, as a customer's key does their name and tier. */
static bool are_independent(Arena *arena, const SqlQuery *query, const SqlExprList *terms)
{
    for (size_t i = 0; i < MIN(terms->count, MOST_TERMS_TRIED); i++) {
        SqlFixed *fixed = sql_fixed_new(arena, query);
        sql_fix_expr(fixed, terms->items[i]);
        size_t determined = 0;
        VEC_EACH (term, *terms)
            determined += term == terms->items[i] || sql_expr_is_fixed(fixed, term);
        if (determined == terms->count)
            return false;
    }
    return terms->count > 1;
}

/* The values for which a SELECT has one row each; none if it passes its rows on as they are. */
static SqlExprList merging_terms(Arena *arena, const SqlQuery *select)
{
    if (select->distinct_on.count)
        return select->distinct_on;
    if (!select->distinct && select->aggregated)
        return select->group_by;
    SqlExprList terms = {0};
    VEC_EACH (field, select->fields) {
        const SqlExpr *expr = field->expr;
        if (expr && select->distinct)
            VEC_PUSH(arena, &terms, field->expr);
        /* Rows are numbered in order to keep the first of each partition. */
        else if (expr && sql_is_call(expr, "row_number") && expr->call->over &&
                 expr->call->over->partition_by.count > 1)
            return expr->call->over->partition_by;
    }
    return terms;
}

static bool reads_combinations(Arena *arena, const SqlQuery *query, unsigned *visits);

static bool gives_combinations(Arena *arena, const SqlQuery *query, unsigned *visits)
{
    if (++*visits > MOST_QUERIES)
        return true;
    if (query->terms.count > 1 && !query->all)
        return query->fields.count > 1;
    VEC_EACH (term, query->terms)
        if (gives_combinations(arena, term, visits))
            return true;
    if (query->kind != QUERY_SELECT)
        return false;
    SqlExprList terms = merging_terms(arena, query);
    if (terms.count || query->aggregated)
        return are_independent(arena, query, &terms);
    return reads_combinations(arena, query, visits);
}

/* Combinations that are only looked up, for each row of another source, do not count. */
static bool reads_combinations(Arena *arena, const SqlQuery *query, unsigned *visits)
{
    bool any = false;
    VEC_EACH (source, query->sources) {
        if (shape_can_follow(source) && gives_combinations(arena, source->query, visits))
            any = true;
        else if (shape_joins_once(arena, query, source))
            return false;
    }
    return any;
}

bool shape_reads_combinations(Arena *arena, const SqlQuery *select)
{
    return reads_combinations(arena, select, &(unsigned){0});
}

static SqlWalk stop_at_source(SqlExpr *expr, void *source)
{
    return expr->field && expr->field->source == source ? WALK_STOP : WALK_CONTINUE;
}

static bool mentions(SqlExpr *condition, SqlSource *source)
{
    return !sql_walk_expr(condition, &(SqlVisitor){stop_at_source, sql_skip_query, source});
}

/* Whether a condition pairs many rows with many, and is no mere filter on rows that keys joined. */
static bool is_range(Arena *arena, const SqlQuery *query, SqlExpr *condition)
{
    if (sql_is_op(condition, OP_EQUAL))
        return false;
    SqlSourceList compared = {0};
    VEC_EACH (source, query->sources)
        if (mentions(condition, source))
            VEC_PUSH(arena, &compared, source);
    if (compared.count < 2)
        return false;
    VEC_EACH (source, query->sources) {
        SqlFixed *fixed = given_row_of(arena, query, source);
        size_t determined = 0;
        VEC_EACH (other, compared)
            determined += sql_source_is_fixed(fixed, other);
        if (determined == compared.count)
            return false;
    }
    return true;
}

static void add_join_conditions(Arena *arena, SqlExprList *conditions, const SqlSource *source)
{
    if (!source || source->kind != SOURCE_JOIN)
        return;
    add_join_conditions(arena, conditions, source->left);
    add_join_conditions(arena, conditions, source->right);
    VEC_EACH (condition, source->conditions)
        VEC_PUSH(arena, conditions, condition);
}

bool shape_joins_on_range(Arena *arena, const SqlQuery *select)
{
    SqlExprList conditions = {0};
    sql_add_conjuncts(arena, &conditions, select->where);
    add_join_conditions(arena, &conditions, select->from);
    VEC_EACH (condition, conditions)
        if (is_range(arena, select, condition))
            return true;
    return false;
}
