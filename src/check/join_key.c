/* A join on columns that the foreign keys say identify different things, or on nothing at all. */
#include "check/checker.h"

#include "semantic/joins.h"

enum { LONGEST_CHAIN = 8, MOST_SOURCES = 64, MOST_JOINED = 200 };

static const Column *referenced_by(const Column *column)
{
    VEC_EACH (key, column->relation->foreign_keys)
        for (size_t i = 0; i < key.columns.count; i++)
            if (key.columns.items[i] == column)
                return key.target_columns.items[i];
    return NULL;
}

/* The key that the column's values come from, or NULL if it is neither a key nor a reference. */
static const Column *identity_of(const Column *column)
{
    const ColumnList *key = &column->relation->primary_key;
    if (!referenced_by(column))
        return key->count == 1 && key->items[0] == column ? column : NULL;
    for (int step = 0; step < LONGEST_CHAIN && referenced_by(column); step++)
        column = referenced_by(column);
    return column;
}

/* Whether any foreign key leads from one column to the other, or from both to the same place. */
static bool are_linked(const Column *a, const Column *b, int depth)
{
    VEC_EACH (key, a->relation->foreign_keys)
        for (size_t i = 0; depth < LONGEST_CHAIN / 2 && i < key.columns.count; i++)
            if (key.columns.items[i] == a && are_linked(b, key.target_columns.items[i], depth + 1))
                return true;
    return a == b || identity_of(a) == identity_of(b);
}

static const char *declared_join(const Checker *checker, const Relation *a, const Relation *b)
{
    for (int turn = 0; turn < 2; turn++)
        VEC_EACH (key, (turn ? b : a)->foreign_keys)
            if (key.target == (turn ? a : b) && columns_are_readable(&key.columns) &&
                columns_are_readable(&key.target_columns))
                return say(checker, "%s = %s", column_label(checker, key.columns.items[0]),
                           column_label(checker, key.target_columns.items[0]));
    return NULL;
}

static bool names_column(const Checker *checker, const JoinNotes *join, const Column *column)
{
    g_autofree char *condition = g_ascii_strdown(join->on, -1);
    g_autofree char *name =
        g_ascii_strdown(say(checker, "%s.%s", column->relation->name, column->name), -1);
    return strstr(condition, name);
}

static bool is_in_semantic_model(const Checker *checker, const Column *a, const Column *b)
{
    VEC_EACH (join, checker->request->artifact->semantics.joins)
        if (names_column(checker, join, a) && names_column(checker, join, b))
            return true;
    return false;
}

/* The column, and all that the model's joins set equal to it, directly or not. */
static ColumnList joined_in_model(const Checker *checker, const Column *column)
{
    ColumnList found = {0};
    VEC_PUSH(checker->arena, &found, (Column *)column);
    for (size_t at = 0; at < MIN(found.count, MOST_JOINED); at++)
        VEC_EACH (join, checker->request->artifact->semantics.declared_joins)
            for (size_t i = 0; i < join->from_columns.count; i++) {
                Column *from = join->from_columns.items[i];
                Column *to = join->to_columns.items[i];
                Column *other = from == found.items[at] ? to : to == found.items[at] ? from : NULL;
                if (other && !columns_include(&found, other))
                    VEC_PUSH(checker->arena, &found, other);
            }
    return found;
}

static const Join *model_join(const Checker *checker, const Relation *a, const Relation *b)
{
    VEC_EACH (join, checker->request->artifact->semantics.declared_joins)
        if (join->from_columns.count && columns_are_readable(&join->from_columns) &&
            columns_are_readable(&join->to_columns) &&
            ((join->from == a && join->to == b) || (join->from == b && join->to == a)))
            return join;
    return NULL;
}

/* For tables that have no foreign keys. A model need not list every join, so this is no proof. */
static void check_against_model(Checker *checker, const Column *a, const Column *b)
{
    const Join *join =
        a->relation != b->relation ? model_join(checker, a->relation, b->relation) : NULL;
    if (!join)
        return;
    ColumnList with_a = joined_in_model(checker, a);
    if (with_a.count > 1 && with_a.count <= MOST_JOINED && !columns_include(&with_a, b) &&
        joined_in_model(checker, b).count > 1)
        report(checker, SEVERITY_WARNING,
               say(checker, "Join on %s = %s.", column_label(checker, join->from_columns.items[0]),
                   column_label(checker, join->to_columns.items[0])),
               "%s is matched with %s, but the semantic model joins them to different things",
               column_label(checker, a), column_label(checker, b));
}

static const Column *compared_column(const SqlExpr *expr)
{
    if (!expr->query)
        return sql_origin(expr->args.items[1], NULL);
    const SqlFieldList *fields = &expr->query->fields;
    return fields->count == 1 && fields->items[0]->expr ? sql_origin(fields->items[0]->expr, NULL)
                                                        : NULL;
}

void check_join_key(Checker *checker, const Site *site)
{
    const SqlExpr *expr = site->expr;
    if (!sql_is_op(expr, OP_EQUAL) && !(sql_is_op(expr, OP_IN) && expr->query))
        return;
    const Column *a = sql_origin(expr->args.items[0], NULL);
    const Column *b = compared_column(expr);
    /* Two columns of one telling name are a link that nobody declared. */
    if (!a || !b || (text_equal_folded(a->name, b->name) && !text_equal_folded(a->name, "id")))
        return;
    if (a->relation->foreign_keys.count + b->relation->foreign_keys.count == 0) {
        check_against_model(checker, a, b);
        return;
    }
    if (!identity_of(a) || !identity_of(b) || are_linked(a, b, 0) || are_linked(b, a, 0) ||
        is_in_semantic_model(checker, a, b))
        return;
    const char *declared = declared_join(checker, a->relation, b->relation);
    if (declared || (referenced_by(a) && referenced_by(b)))
        report(checker, SEVERITY_ERROR,
               declared ? say(checker, "Join on %s.", declared)
                        : "Join through the tables that their foreign keys lead to.",
               "%s is matched with %s, but they identify different things",
               column_label(checker, a), column_label(checker, b));
    else
        report(checker, SEVERITY_WARNING, "Join along the foreign keys.",
               "no foreign key links %s with %s", column_label(checker, a),
               column_label(checker, b));
}

/* Sources that a condition links share a group number. */
static void link_sources(size_t *groups, size_t count, const SqlSourceList *linked)
{
    VEC_EACH (source, *linked)
        for (size_t i = 0, old = groups[source->index]; i < count; i++)
            groups[i] = groups[i] == old ? groups[linked->items[0]->index] : groups[i];
}

static bool has_explicit_cross_join(const SqlSource *source)
{
    return source->kind == SOURCE_JOIN &&
           (source->join == JOIN_CROSS || has_explicit_cross_join(source->left) ||
            has_explicit_cross_join(source->right));
}

void check_cross_product(Checker *checker, const SqlQuery *select)
{
    size_t count = select->sources.count;
    if (count < 2 || count > MOST_SOURCES || has_explicit_cross_join(select->from))
        return;
    size_t groups[MOST_SOURCES];
    for (size_t i = 0; i < count; i++)
        groups[i] = i;
    SqlExprList conditions = conditions_of(checker, select, true);
    VEC_EACH (condition, conditions) {
        SqlSourceList linked = sources_read(checker, select, condition);
        link_sources(groups, count, &linked);
    }
    SqlFixed *fixed = sql_fixed_new(checker->arena, select);
    VEC_EACH (a, select->sources) {
        VEC_EACH (b, select->sources) {
            if (a->index >= b->index || groups[a->index] == groups[b->index] || !a->relation ||
                !b->relation || sql_source_is_fixed(fixed, a) || sql_source_is_fixed(fixed, b))
                continue;
            const char *declared = a->relation == b->relation
                                       ? NULL
                                       : declared_join(checker, a->relation, b->relation);
            report(
                checker, declared ? SEVERITY_ERROR : SEVERITY_WARNING,
                declared ? say(checker, "Join on %s.", declared)
                         : "Add a join condition, or write CROSS JOIN if every pair is meant.",
                "nothing joins %s to %s, so each row of one is paired with every row of the other",
                source_label(a), source_label(b));
        }
    }
}
