/* Joins. Those that are not declared are guessed from names and types, then tested on the data.
 *
 * Each possible key is indexed under the names by which another table would refer to it, so that a
 * column finds its targets without being compared with every table. */
#include "propose/survey_internal.h"

#include "base/text.h"
#include "propose/naming.h"

enum {
    FIRST_ROWS = 10 * 1000,
    MOST_TARGETS = 4,
    NEAR_MISS_PERCENT = 90,
    FEWEST_FOR_ONE_TO_ONE = 50, /* fewer values may all differ by chance */
    LONGEST_PREFIX = 2,         /* as in c_custkey */
};
static const char KEY_WORDS[] = "id key sk uuid guid code no number";

typedef struct {
    ColumnList named_after; /* keys whose table the name spells out */
    ColumnList alike;       /* keys that only resemble it */
} Owners;

static void add_join(Survey *survey, SkeletonJoin join)
{
    VEC_PUSH(survey->arena, &survey->skeleton->joins, join);
    for (size_t i = 0; join.evidence != EVIDENCE_MOST_ROWS && i < join.left.count; i++) {
        survey_column(survey, join.left.items[i])->is_joined = true;
        survey_column(survey, join.right.items[i])->is_joined = true;
    }
}

void survey_declared_joins(Survey *survey, SkeletonTable *table)
{
    VEC_EACH (key, table->relation->foreign_keys) {
        if (!survey_table(survey, key.target) || !columns_are_readable(&key.columns) ||
            !columns_are_readable(&key.target_columns))
            continue;
        SkeletonJoin join = {.left = key.columns, .right = key.target_columns};
        /* SQLite and warehouses let a reference point at columns that are not unique. */
        if (key_is_enforced(&join.right) || (key.target->key_is_claimed && join.right.count == 1 &&
                                             survey_is_unique(survey, join.right.items[0])))
            join.cardinality = key_is_enforced(&join.left) ? "one_to_one" : "many_to_one";
        add_join(survey, join);
    }
}

static const char *words_from(Arena *arena, const StringList *words, size_t first)
{
    return text_join(
        arena, &(StringList){.items = words->items + first, .count = words->count - first}, "");
}

static void index_key(Survey *survey, const char *name, Column *key, bool is_named_after)
{
    Owners *owners = g_hash_table_lookup(survey->owners, name);
    if (text_in_words(name, KEY_WORDS))
        return;
    if (!owners) {
        owners = ARENA_NEW(survey->arena, Owners);
        g_hash_table_insert(survey->owners, arena_strdup(survey->arena, name), owners);
    }
    ColumnList *keys = is_named_after ? &owners->named_after : &owners->alike;
    if (keys->count == 0 || keys->items[keys->count - 1] != key)
        VEC_PUSH(survey->arena, keys, key);
}

/* shop_customers.id goes by shop_customer_id and shop_customers_id, and less surely customer_id. */
static void index_own_key(Survey *survey, const SkeletonTable *table, Column *key)
{
    Arena *arena = survey->scratch;
    StringList words = text_words(arena, table->noun);
    const char *noun = words_from(arena, &words, 0);
    const char *name = naming_squash(arena, key->name);
    const char *ending = text_in_words(name, KEY_WORDS) ? name : name + strlen(noun);
    index_key(survey, arena_printf(arena, "%s%s", noun, ending), key, true);
    index_key(survey,
              arena_printf(arena, "%s%s", naming_squash(arena, table->relation->name), ending), key,
              true);
    index_key(survey, noun, key, true);
    for (size_t first = 1; first < words.count; first++)
        index_key(survey, arena_printf(arena, "%s%s", words_from(arena, &words, first), ending),
                  key, false);
}

static bool is_own_key(const Survey *survey, const SkeletonTable *table, const Column *column)
{
    return naming_is_own(survey->scratch, column->name, table->noun, KEY_WORDS);
}

void survey_index_keys(Survey *survey, SkeletonTable *table)
{
    Arena *arena = survey->scratch;
    VEC_EACH (column, table->relation->columns) {
        if (!survey_may_be_key(survey, column))
            continue;
        bool is_key = table->key.count
                          ? table->key.count == 1 && table->key.items[0] == column
                          : column->index == 0 && naming_is_surrogate(arena, column->name);
        StringList words = text_words(arena, column->name);
        if (is_own_key(survey, table, column)) {
            index_own_key(survey, table, column);
        } else if (is_key && words.count && !text_equal_folded(column->name, "name")) {
            bool has_prefix = words.count > 1 && strlen(words.items[0]) <= LONGEST_PREFIX;
            index_key(survey, words_from(arena, &words, 0), column, false);
            index_key(survey, words_from(arena, &words, has_prefix), column, false);
        }
    }
}

static bool types_match(const Column *a, const Column *b)
{
    return a->type.kind == b->type.kind || a->type.kind == TYPE_UNKNOWN ||
           b->type.kind == TYPE_UNKNOWN ||
           (type_is_number(a->type.kind) && type_is_number(b->type.kind));
}

/* Those in the column's own schema, if there are any. */
static ColumnList suitable_keys(Arena *arena, const ColumnList *keys, const Column *column)
{
    ColumnList near = {0};
    ColumnList far = {0};
    VEC_EACH (key, *keys) {
        ColumnList *list =
            text_equal(key->relation->schema, column->relation->schema) ? &near : &far;
        if (key->relation != column->relation && types_match(key, column) &&
            list->count <= MOST_TARGETS)
            VEC_PUSH(arena, list, key);
    }
    return near.count ? near : far;
}

/* The longest ending of the name that refers to a key: billing_customer_id is a customer_id. */
static ColumnList targets_of(const Survey *survey, const Column *column)
{
    Arena *arena = survey->scratch;
    StringList words = text_words(arena, column->name);
    bool may_have_role = naming_is_surrogate(arena, column->name) ||
                         naming_ends_with(arena, column->name, KEY_WORDS);
    for (size_t first = 0; first < words.count && (first == 0 || may_have_role); first++) {
        const Owners *owners =
            g_hash_table_lookup(survey->owners, words_from(arena, &words, first));
        if (owners)
            return suitable_keys(
                arena, owners->named_after.count ? &owners->named_after : &owners->alike, column);
    }
    return (ColumnList){0};
}

typedef struct {
    size_t values, matched, rows;
} Overlap;

/* By grouping both sides together: with no index, SQLite may run a join in quadratic time. */
static bool measure_overlap(Overlap *out, Survey *survey, const Column *column, const Column *key,
                            ProbeReach reach)
{
    const char *name = survey_column_sql(survey, column);
    const char *sql = arena_printf(
        survey->scratch,
        "SELECT COUNT(*), COALESCE(SUM(found), 0), COALESCE(SUM(uses), 0) FROM ("
        "SELECT SUM(1 - is_key) AS uses, MAX(is_key) AS found FROM ("
        "SELECT v, 0 AS is_key FROM (SELECT %s AS v FROM %s WHERE %s IS NOT NULL %s) AS part "
        "UNION ALL SELECT %s, 1 FROM %s) AS sides GROUP BY v) AS tallies WHERE uses > 0",
        name, survey_table_sql(survey, column->relation), name,
        reach == PROBE_ALL_ROWS ? "" : arena_printf(survey->scratch, "LIMIT %d", FIRST_ROWS),
        survey_column_sql(survey, key), survey_table_sql(survey, key->relation));
    ResultSet result;
    if (!survey_probe(&result, survey, survey_table(survey, column->relation), reach, 1, sql))
        return false;
    const Value *counts = result.rows.items[0];
    *out = (Overlap){(size_t)value_to_double(&counts[0]), (size_t)value_to_double(&counts[1]),
                     (size_t)value_to_double(&counts[2])};
    return true;
}

static bool is_mostly_matched(const Overlap *overlap)
{
    return overlap->values > 0 && overlap->matched * 100 >= overlap->values * NEAR_MISS_PERCENT;
}

static bool test_join(SkeletonJoin *out, Survey *survey, Column *column, Column *key)
{
    Overlap overlap;
    if (!survey_is_unique(survey, key) ||
        !measure_overlap(&overlap, survey, column, key, PROBE_FIRST_ROWS) ||
        !is_mostly_matched(&overlap))
        return false;
    bool is_whole =
        overlap.rows < FIRST_ROWS || measure_overlap(&overlap, survey, column, key, PROBE_ALL_ROWS);
    *out = (SkeletonJoin){.values = overlap.values,
                          .matched = overlap.matched,
                          .evidence = overlap.matched < overlap.values ? EVIDENCE_MOST_ROWS
                                      : is_whole                       ? EVIDENCE_ALL_ROWS
                                                                       : EVIDENCE_FIRST_ROWS};
    VEC_PUSH(survey->arena, &out->left, column);
    VEC_PUSH(survey->arena, &out->right, key);
    bool is_single = key_is_enforced(&out->left) || (is_whole && overlap.rows == overlap.values &&
                                                     overlap.rows >= FEWEST_FOR_ONE_TO_ONE);
    out->cardinality = is_single ? "one_to_one" : "many_to_one";
    return is_mostly_matched(&overlap);
}

/* A column whose values fit two targets equally well is joined to neither. */
static void infer_join(Survey *survey, Column *column)
{
    ColumnList targets = targets_of(survey, column);
    SkeletonJoin best = {0};
    size_t equals = 0;
    for (size_t i = 0; targets.count <= MOST_TARGETS && i < targets.count; i++) {
        SkeletonJoin join;
        if (g_hash_table_lookup(survey->joined, targets.items[i]) == column ||
            !test_join(&join, survey, column, targets.items[i]) || join.matched < best.matched)
            continue;
        equals = join.matched == best.matched ? equals + 1 : 1;
        best = join;
    }
    if (equals != 1)
        return;
    add_join(survey, best);
    g_hash_table_insert(survey->joined, column, best.right.items[0]);
}

static bool has_declared_target(const Column *column)
{
    VEC_EACH (key, column->relation->foreign_keys)
        if (columns_include(&key.columns, column))
            return true;
    return false;
}

void survey_inferred_joins(Survey *survey, SkeletonTable *table)
{
    VEC_EACH (column, table->relation->columns)
        if (survey_may_be_key(survey, column) && !has_declared_target(column) &&
            !is_own_key(survey, table, column))
            infer_join(survey, column);
}
