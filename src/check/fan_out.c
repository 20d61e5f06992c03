/* A join that repeats the rows of a table, under a sum, average or count of that table's values.
 *
 * The aggregate is safe if one row of the table, in one group, fixes the whole joined row. Keys
 * show that; where a table has none that is enforced, a probe of that table alone may. Only then is
 * the join probed. */
#include "check/probe.h"

#include "check/correlation.h"
#include "sql/build.h"
#include "sql/walk.h"

enum { DEEPEST = 8, HEAD_ROWS = 100 * 1000 };

/* The columns that give the value, as opposed to those that only choose between values. */
static void add_value_columns(Arena *arena, SqlExprList *columns, SqlExpr *expr)
{
    if (expr->kind == EXPR_LAMBDA)
        return;
    if (expr->field && expr->field->source && !expr->is_outer)
        VEC_PUSH(arena, columns, expr);
    for (size_t i = 0; i < expr->args.count && !sql_is_comparison(expr); i++) {
        bool chooses =
            (expr->kind == EXPR_CASE || sql_is_call(expr, "iif if iff")) && !sql_passes_on(expr, i);
        if (!chooses)
            add_value_columns(arena, columns, expr->args.items[i]);
    }
}

/* A value, and the sources of one query that it comes from. */
typedef struct Origin {
    Arena *arena;
    const SqlQuery *select;
    SqlSourceList sources;
    bool doubts_claims;       /* its rows are not told apart by a key that nothing enforces */
    const SqlExpr *expansion; /* an UNNEST in the select list that repeats the value */
    struct Origin *inner;     /* when its one source is a subquery that only passes rows on */
} Origin;

static bool passes_rows_on(const SqlSource *source)
{
    const SqlQuery *query = source->query;
    return query && !source->relation && query->from && !query->aggregated && !query->distinct &&
           !query->distinct_on.count && !query->correlated &&
           !(source->cte && (source->cte->recursive || query->ctes.count));
}

static SqlWalk add_source_read(SqlExpr *expr, void *payload)
{
    Origin *origin = payload;
    SqlSource *source = expr->field ? expr->field->source : NULL;
    if (sources_include(&origin->select->sources, source) &&
        !sources_include(&origin->sources, source))
        VEC_PUSH(origin->arena, &origin->sources, source);
    return WALK_CONTINUE;
}

/* A row of UNNEST(o.lines), or of a lateral subquery, is one only together with its row of o. */
static void add_sources_behind(Origin *origin)
{
    SqlVisitor visitor = {add_source_read, NULL, origin};
    for (size_t i = 0; i < origin->sources.count; i++) {
        const SqlSource *source = origin->sources.items[i];
        VEC_EACH (call, source->calls)
            sql_walk_expr(call, &visitor);
        if (source->kind == SOURCE_SUBQUERY && source->query->correlated)
            sql_walk_query(source->query, &visitor);
    }
}

static SqlWalk find_rows_call(SqlExpr *expr, void *found)
{
    if (sql_unalias(expr) != expr)
        return sql_walk_expr(sql_unalias(expr),
                             &(SqlVisitor){find_rows_call, sql_skip_query, found})
                   ? WALK_PRUNE
                   : WALK_STOP;
    if (!expr->call || !expr->call->function || expr->call->function->kind != FUNCTION_ROWS)
        return WALK_CONTINUE;
    *(const SqlExpr **)found = expr;
    return WALK_STOP;
}

/* The call that makes several rows of each of the query's, unless `values` come from such a call.
 */
static const SqlExpr *expansion_beside(const SqlQuery *query, const SqlExprList *values)
{
    const SqlExpr *call = NULL;
    SqlVisitor visitor = {find_rows_call, sql_skip_query, &call};
    if (!query->expands_rows)
        return NULL;
    VEC_EACH (value, *values)
        if (!sql_walk_expr(value, &visitor))
            return NULL;
    VEC_EACH (item, query->items)
        sql_walk_expr(item->expr, &visitor);
    return call;
}

static Origin *trace(const Checker *checker, const SqlQuery *select, const SqlExprList *values,
                     int depth)
{
    Origin *origin = ARENA_NEW(checker->arena, Origin);
    SqlExprList columns = {0};
    SqlExprList inner_values = {0};
    *origin = (Origin){.arena = checker->arena, .select = select};
    VEC_EACH (value, *values)
        add_value_columns(checker->arena, &columns, value);
    VEC_EACH (column, columns) {
        SqlSource *source = column->field->source;
        add_source_read(column, origin);
        if (passes_rows_on(source) && column->field->index < source->query->fields.count)
            VEC_PUSH(checker->arena, &inner_values,
                     source->query->fields.items[column->field->index]->expr);
    }
    add_sources_behind(origin);
    if (origin->sources.count == 1 && inner_values.count && depth < DEEPEST) {
        Origin *inner = trace(checker, origin->sources.items[0]->query, &inner_values, depth + 1);
        inner->expansion = expansion_beside(inner->select, &inner_values);
        origin->inner = inner->sources.count ? inner : NULL;
    }
    return origin;
}

static bool is_column_fixed(const Checker *checker, SqlFixed *fixed, const SqlSource *source,
                            const Column *column)
{
    return sql_expr_is_fixed(
        fixed, sql_field_reference(checker->arena, source->fields.items[column->index], 0));
}

/* The table's columns that are fixed so far. Its claimed key alone, if that is among them: the same
 * probe then serves every query. */
static StringList fixed_columns(const Checker *checker, SqlFixed *fixed, const SqlSource *source)
{
    StringList names = {0};
    if (!source->relation)
        return names;
    const ColumnList *key = &source->relation->primary_key;
    bool has_key = key->count > 0;
    VEC_EACH (column, *key)
        has_key &= is_column_fixed(checker, fixed, source, column);
    VEC_EACH (field, source->fields)
        if (field->column && (!has_key || columns_include(key, field->column)) &&
            is_column_fixed(checker, fixed, source, field->column))
            VEC_PUSH(checker->arena, &names, part_column(checker, field->column));
    return names;
}

/* Whether the data makes a key of those columns. */
static bool is_unique_in_data(Checker *checker, SqlFixed *fixed, const SqlSource *source)
{
    StringList names = fixed_columns(checker, fixed, source);
    return names.count && probe_is_unique(checker, source->relation, &names);
}

/* A source that may repeat the origin's rows, or NULL if none can. */
static const SqlSource *find_multiplier(Checker *checker, const Origin *origin,
                                        const SqlExprList *groups)
{
    SqlFixed *fixed = sql_fixed_proven(checker->arena, origin->select);
    VEC_EACH (term, *groups)
        sql_fix_expr(fixed, term);
    VEC_EACH (source, origin->sources)
        sql_fix_source(fixed, source);
    const SqlSource *multiplier = NULL;
    for (bool advanced = true; advanced;) {
        advanced = false;
        multiplier = NULL;
        VEC_EACH (source, origin->select->sources) {
            if (sql_source_is_fixed(fixed, source))
                continue;
            if (is_unique_in_data(checker, fixed, source)) {
                sql_fix_source(fixed, source);
                advanced = true;
            }
            multiplier = multiplier ? multiplier : source;
        }
    }
    return multiplier || !origin->inner
               ? multiplier
               : find_multiplier(checker, origin->inner, &(SqlExprList){0});
}

static SqlSource *replace_source(Arena *arena, SqlSource *tree, const SqlSource *old,
                                 SqlSource *replacement)
{
    if (tree->kind != SOURCE_JOIN)
        return tree == old ? replacement : tree;
    SqlSource *copy = memcpy(ARENA_NEW(arena, SqlSource), tree, sizeof *tree);
    copy->left = replace_source(arena, tree->left, old, replacement);
    copy->right = replace_source(arena, tree->right, old, replacement);
    return copy;
}

static const char *identity_name(const Checker *checker, const SqlSource *source,
                                 size_t part_number)
{
    return say(checker, "querent_row_%zu_%zu", source->index, part_number);
}

static SqlExprList identify_rows(const Checker *checker, SqlQuery *copy, const Origin *origin);

/* A copy of the subquery that also yields the identities of the rows behind its value. */
static SqlQuery *with_inner_identities(const Checker *checker, const SqlSource *source,
                                       const Origin *inner, size_t *count)
{
    Arena *arena = checker->arena;
    SqlQuery *copy = memcpy(ARENA_NEW(arena, SqlQuery), source->query, sizeof *copy);
    copy->items.items = NULL;
    copy->items.count = copy->items.capacity = 0;
    VEC_EACH (field, source->query->fields) {
        const Column *column = sql_origin(field->expr, NULL);
        sql_add_item(arena, copy,
                     column && column->sensitive ? sql_literal(arena, EXPR_NULL, NULL)
                                                 : field->expr,
                     source->fields.items[field->index]->name);
    }
    SqlExprList identities = identify_rows(checker, copy, inner);
    for (*count = 0; *count < identities.count; ++*count)
        sql_add_item(arena, copy, identities.items[*count], identity_name(checker, source, *count));
    return copy;
}

static SqlQuery *with_row_numbers(const Checker *checker, const SqlSource *source)
{
    SqlSource *inner = memcpy(ARENA_NEW(checker->arena, SqlSource), source, sizeof *source);
    SqlQuery *numbered = sql_select_star(checker->arena, inner);
    SqlExpr *number = sql_call(checker->arena, "row_number", NULL);
    number->call->over = ARENA_NEW(checker->arena, SqlWindow);
    if (checker->habits->numbers_only_in_order)
        VEC_PUSH(checker->arena, &number->call->over->order_by,
                 (SqlOrderTerm){.expr = sql_literal(checker->arena, EXPR_NULL, NULL)});
    inner->lateral = false;
    sql_add_item(checker->arena, numbered, number, identity_name(checker, source, 0));
    return numbered;
}

/* Expressions that tell the origin's rows apart. Where a source has no key, `copy` is made to read
 * one that numbers its rows. */
static SqlExprList identify_rows(const Checker *checker, SqlQuery *copy, const Origin *origin)
{
    Arena *arena = checker->arena;
    SqlExprList identities = {0};
    VEC_EACH (source, origin->sources) {
        const ColumnList *key =
            source->relation ? &source->relation->primary_key : &(ColumnList){0};
        if (key->count && columns_are_readable(key) &&
            !(origin->doubts_claims && source->relation->key_is_claimed)) {
            VEC_EACH (column, *key)
                VEC_PUSH(arena, &identities,
                         sql_field_reference(arena, source->fields.items[column->index], 0));
            continue;
        }
        size_t count = 1;
        SqlSource *replacement = sql_new_source(arena, SOURCE_SUBQUERY, 0);
        replacement->query = origin->inner
                                 ? with_inner_identities(checker, source, origin->inner, &count)
                                 : with_row_numbers(checker, source);
        replacement->alias.text =
            text_or(sql_source_name(source), say(checker, "querent_%zu", source->index));
        replacement->lateral = source->lateral || (source->kind == SOURCE_FUNCTION &&
                                                   checker->dialect->syntax & SYNTAX_RICH_FROM);
        copy->from = replace_source(arena, copy->from, source, replacement);
        for (size_t i = 0; i < count; i++) {
            SqlField *field = ARENA_NEW(arena, SqlField);
            *field = (SqlField){.name = identity_name(checker, source, i), .source = replacement};
            VEC_PUSH(arena, &identities, sql_field_reference(arena, field, 0));
        }
    }
    return identities;
}

/* Selects each expression under a numbered name, and appends those names. */
static void add_columns(const Checker *checker, StringList *items, StringList *names,
                        const SqlQuery *select, const SqlExprList *exprs)
{
    VEC_EACH (expr, *exprs) {
        if (expr->kind == EXPR_GROUPING || expr->kind == EXPR_ROW) {
            add_columns(checker, items, names, select, &expr->args);
            continue;
        }
        VEC_PUSH(checker->arena, names, say(checker, "k%zu", items->count));
        VEC_PUSH(checker->arena, items,
                 say(checker, "%s AS k%zu", part(checker, select, expr), items->count));
    }
}

/* How many times each row is counted on average, if any is counted more than once; or else NULL. */
static const Value *probe_repeats(Checker *checker, const SqlExpr *call, const SqlExpr *value,
                                  const Origin *origin, const SqlExprList *groups,
                                  const char *limit)
{
    Arena *arena = checker->arena;
    SqlQuery copy = *origin->select;
    SqlExprList identities = identify_rows(checker, &copy, origin);
    StringList items = {0};
    StringList keys = {0};
    SqlExprList all_groups = correlation_groups(checker, &copy, groups);
    add_columns(checker, &items, &keys, &copy, &all_groups);
    const char *group_by =
        keys.count ? say(checker, " GROUP BY %s", text_join(arena, &keys, ", ")) : "";
    add_columns(checker, &items, &keys, &copy, &identities);
    bool is_count = sql_is_call(call, "count");
    const char *counted = say(
        checker, "%s %s%s%s", part(checker, &copy, value),
        sql_is_call(call, "sum total") && type_is_number(value->type.kind) ? "<> 0" : "IS NOT NULL",
        call->call->filter ? " AND " : "",
        call->call->filter ? part(checker, &copy, call->call->filter) : "");
    /* Where each group has one row of the table, counting its column is a way to count the join's
     * rows. */
    return probe(checker, origin->select,
                 "SELECT %s / SUM(own) FROM (SELECT SUM(n) AS joined, COUNT(*) AS "
                 "own FROM (SELECT %s, COUNT(*) AS n FROM "
                 "(SELECT %s %s%s) AS picked GROUP BY %s) AS each_row%s) AS each_group HAVING "
                 "SUM(joined) > SUM(own) AND MAX(own) > %d",
                 phrase(checker, checker->dialect->phrases->as_fraction, "SUM(joined)"),
                 text_join(arena, &keys, ", "), text_join(arena, &items, ", "),
                 part_rows(checker, &copy, NULL, counted), limit, text_join(arena, &keys, ", "),
                 group_by, is_count);
}

static bool is_large(const Origin *origin)
{
    VEC_EACH (source, origin->select->sources)
        if (source->relation && source->relation->estimated_rows > HEAD_ROWS)
            return true;
    return origin->inner && is_large(origin->inner);
}

/* Returns whether that changes how any of its rows are told apart. */
static bool doubt_claims(Origin *origin)
{
    bool has_claim = origin->inner && doubt_claims(origin->inner);
    VEC_EACH (source, origin->sources)
        has_claim |= source->relation && source->relation->key_is_claimed;
    origin->doubts_claims = true;
    return has_claim;
}

/* The table's one-column key; or if it declares none, its "id". NULL if it has neither. */
static const Column *identity_column(const Relation *relation)
{
    const ColumnList *key = &relation->primary_key;
    return key->count == 1 ? key->items[0]
           : key->count    ? NULL
                           : relation_find_column(relation, "id");
}

/* A price is often meant to be added once for each time that its thing was sold; and counting a
 * column that may be NULL is a way to count the joined rows that have it. */
static bool may_be_meant(const Checker *checker, const SqlExpr *call)
{
    const Column *column = sql_origin(call->args.items[0], NULL);
    if (column && sql_is_call(call, "count"))
        return column->nullable && !columns_include(&column->relation->primary_key, column) &&
               column != identity_column(column->relation);
    return column && text_has_word(checker->arena, column->name, "price cost rate weight");
}

/* The usual false mend: it also drops different rows that happen to have the same value. */
static void check_distinct_sum(Checker *checker, const Site *site)
{
    const SqlExpr *value = site->expr->args.items[0];
    const SqlQuery *select = site->select;
    if (select->sources.count < 2 || !value->field || !value->field->column || value->is_outer)
        return;
    const Column *key = identity_column(value->field->column->relation);
    if (!key || !column_is_readable(key))
        return;
    const SqlExpr *identity =
        sql_field_reference(checker->arena, value->field->source->fields.items[key->index], 0);
    const char *term = part(checker, select, value);
    if (probe(checker, select,
              "SELECT COUNT(*) %s%s HAVING COUNT(DISTINCT %s) > COUNT(DISTINCT %s) LIMIT 1",
              part_rows(checker, select, NULL, say(checker, "%s IS NOT NULL", term)),
              part_groups(checker, select), part(checker, select, identity), term))
        report(checker, SEVERITY_ERROR,
               "Aggregate before joining, or test the other table with EXISTS.",
               "%s takes only one of the different rows of %s that have the same value",
               shown(checker, site->expr), source_label(value->field->source));
}

static const SqlExpr *find_expansion(const Origin *origin)
{
    while (origin && !origin->expansion)
        origin = origin->inner;
    return origin ? origin->expansion : NULL;
}

static const char *mend_of(const Checker *checker, const SqlExpr *call, const SqlSource *multiplier)
{
    if (sql_is_call(call, "count"))
        return "Count with DISTINCT, or use COUNT(*) to count the joined rows.";
    return multiplier ? say(checker,
                            "Aggregate %s in a subquery before joining it, or test it with EXISTS.",
                            source_label(multiplier))
                      : "Aggregate the rows before they are expanded, in a query of their own.";
}

/* Returns whether `value`, which is what the site adds up or one term of that, is repeated. */
static bool check_value(Checker *checker, const Site *site, SqlExpr *value)
{
    const SqlExpr *expr = site->expr;
    const SqlQuery *select = site->select;
    const SqlWindow *window = expr->call->over;
    const SqlExprList *groups = !window        ? &select->group_by
                                : window->base ? &window->base->partition_by
                                               : &window->partition_by;
    Origin *origin = trace(checker, select, &(SqlExprList){&value, 1, 1}, 0);
    if (!origin->sources.count)
        return false;
    const SqlSource *multiplier = find_multiplier(checker, origin, groups);
    const SqlExpr *expansion = find_expansion(origin);
    if (!multiplier && !expansion)
        return false;
    const char *head = say(checker, " LIMIT %d", HEAD_ROWS);
    const Value *sampled = is_large(origin) && !request_is_on_warehouse(checker->request)
                               ? probe_repeats(checker, expr, value, origin, groups, head)
                               : NULL;
    const Value *repeats =
        sampled ? sampled : probe_repeats(checker, expr, value, origin, groups, "");
    /* Rows that share a claimed key look like one row that is repeated. */
    if (repeats && doubt_claims(origin)) {
        sampled = NULL;
        repeats = probe_repeats(checker, expr, value, origin, groups, "");
    }
    if (!repeats)
        return false;
    while (origin->inner)
        origin = origin->inner;
    double times = value_to_double(repeats);
    report(checker, may_be_meant(checker, expr) ? SEVERITY_WARNING : SEVERITY_ERROR,
           mend_of(checker, expr, multiplier),
           "%s counts each row of %s %s%.*f times on average, because %s repeats it",
           shown(checker, expr), source_label(origin->sources.items[0]), sampled ? "at least " : "",
           times < 1.005 ? 4
           : times < 1.1 ? 2
                         : 1,
           times,
           multiplier ? say(checker, "the join to %s", source_label(multiplier))
                      : shown(checker, expansion));
    return true;
}

/* In SUM(invoice.amount - payment.amount) each row is new, yet the invoice's part of it repeats. */
static void check_amounts_within(Checker *checker, const Site *site, SqlExpr *term)
{
    const Column *column = sql_origin(term, NULL);
    if (column && text_has_word(checker->arena, column->name,
                                "amount total balance due budget salary revenue"))
        check_value(checker, site, term);
    if (sql_is_op(term, OP_ADD) || sql_is_op(term, OP_SUBTRACT) ||
        sql_is_call(term, "coalesce ifnull nvl zeroifnull"))
        VEC_EACH (operand, term->args)
            check_amounts_within(checker, site, operand);
}

void check_fan_out(Checker *checker, const Site *site)
{
    const SqlExpr *expr = site->expr;
    if (sql_is_call(expr, "sum avg") && expr->call->distinct && expr->call->aggregates)
        check_distinct_sum(checker, site);
    if (!sql_is_call(expr,
                     "sum total fsum kahan_sum avg mean favg median count std stddev stddev_samp "
                     "stddev_pop variance var_samp var_pop") ||
        expr->call->distinct || expr->args.count != 1 ||
        (expr->call->over && site->select->aggregated))
        return;
    SqlExpr *value = expr->args.items[0];
    if (!check_value(checker, site, value) && sql_is_call(expr, "sum total") &&
        sources_read(checker, site->select, value).count > 1)
        check_amounts_within(checker, site, value);
}
