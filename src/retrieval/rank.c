#include "retrieval/rank.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LINKED = 16, MOST_COMPARED = 256 };

/* Words and meaning each give a document a score of up to 1. */
static const double GAIN_SHARE = 0.5, NEIGHBOUR_SHARE = 0.35, SHARD_SHARE = 0.8;
static const double NEAR_ENOUGH = 0.75; /* to match by meaning alone */

typedef struct Entry {
    Relation *relation;
    size_t number;
    double own;
    VEC(struct Entry *) neighbours;
    bool matches, listed;
} Entry;

static double best_total(const Matches *matches)
{
    double best = 0;
    for (size_t i = 0; i < matches->documents; i++)
        best = MAX(best, matches_total(matches, i));
    return best > 0 ? best : 1;
}

/* Models differ in the range of their cosines, so each is measured from the usual to the best. */
static void add_nearness(double *scores, const float *nearness, size_t count)
{
    double sum = 0;
    double best = -1;
    for (size_t i = 0; i < count; i++) {
        sum += nearness[i];
        best = MAX(best, nearness[i]);
    }
    double usual = sum / (double)count;
    for (size_t i = 0; i < count; i++)
        if (nearness[i] > usual + 1e-6)
            scores[i] += (nearness[i] - usual) / (best - usual);
}

double *rank_fuse(Arena *arena, const Evidence *evidence)
{
    const Matches *matches = &evidence->matches;
    double *scores = ARENA_ARRAY(arena, double, matches->documents);
    double best = best_total(matches);
    for (size_t i = 0; i < matches->documents; i++)
        scores[i] = matches_total(matches, i) / best;
    if (evidence->nearness && matches->documents)
        add_nearness(scores, evidence->nearness, matches->documents);
    return scores;
}

static int by_score(const void *a, const void *b, void *payload)
{
    const double *scores = payload;
    double x = scores[*(const size_t *)a];
    double y = scores[*(const size_t *)b];
    return (x < y) - (x > y);
}

IndexList rank_order(Arena *arena, const double *scores, size_t count)
{
    IndexList order = {ARENA_ARRAY(arena, size_t, count), count, count};
    for (size_t i = 0; i < count; i++)
        order.items[i] = i;
    g_qsort_with_data(order.items, (int)count, sizeof *order.items, by_score, (void *)scores);
    return order;
}

static void join(Arena *arena, Entry *a, Entry *b)
{
    if (a && b && a != b) {
        VEC_PUSH(arena, &a->neighbours, b);
        VEC_PUSH(arena, &b->neighbours, a);
    }
}

/* The table that a column such as customer_id or CustomerID is named after, in its own schema. */
static Relation *table_named_by(const Catalog *catalog, const Column *column)
{
    static const char *const endings[] = {"", "s", "es"};
    enum { SHORTEST = 3, LONGEST = 64 };
    size_t length = strlen(column->name);
    if (length < SHORTEST + 2 || length > LONGEST ||
        !text_equal_folded(column->name + length - 2, "id"))
        return NULL;
    length -= column->name[length - 3] == '_' ? 3 : 2;
    bool ends_in_y = g_ascii_tolower(column->name[length - 1]) == 'y';
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        char name[LONGEST + sizeof "ies"];
        bool is_ies = ends_in_y && text_equal(endings[i], "es");
        g_strlcpy(name, column->name, length + !is_ies);
        g_strlcat(name, is_ies ? "ies" : endings[i], sizeof name);
        for (Relation *found = catalog_namesakes(catalog, name); found; found = found->namesake)
            if (text_equal(found->schema, column->relation->schema))
                return found;
    }
    return NULL;
}

/* Warehouses and views declare no keys, so there names stand in. A wrong guess only moves a table
 * up the list. */
static void link_by_names(Arena *arena, GHashTable *entries, const Catalog *catalog,
                          const Relation *relation)
{
    VEC_EACH (column, relation->columns) {
        const Relation *target = table_named_by(catalog, column);
        if (target && column_is_readable(column))
            join(arena, g_hash_table_lookup(entries, relation),
                 g_hash_table_lookup(entries, target));
    }
}

static void link_neighbours(Arena *arena, GHashTable *entries, const Catalog *catalog,
                            const SemanticModel *model, const RelationList *relations)
{
    VEC_EACH (relation, *relations) {
        VEC_EACH (key, relation->foreign_keys)
            join(arena, g_hash_table_lookup(entries, relation),
                 g_hash_table_lookup(entries, key.target));
        if (relation->foreign_keys.count == 0)
            link_by_names(arena, entries, catalog, relation);
    }
    VEC_EACH (notes, model->joins)
        join(arena, g_hash_table_lookup(entries, catalog_find(catalog, notes->left)),
             g_hash_table_lookup(entries, catalog_find(catalog, notes->right)));
}

/* What the tables that it joins to add for the words that it matches less well itself. Of many
 * tables called "customers", this finds the one that has the question's "policies" beside it. */
static double neighbours_gain(const Entry *entry, const Matches *matches)
{
    double gain = 0;
    for (size_t word = 0; word < matches->words; word++) {
        float own = matches_of(matches, entry->number)[word];
        float best = own;
        VEC_EACH (neighbour, entry->neighbours)
            best = MAX(best, matches_of(matches, neighbour->number)[word]);
        gain += best - own;
    }
    return gain;
}

static double *score_in_company(Arena *arena, const Entry *entries, const Matches *matches)
{
    double *scores = ARENA_ARRAY(arena, double, matches->documents);
    double best = best_total(matches);
    for (size_t i = 0; i < matches->documents; i++) {
        double best_neighbour = 0;
        VEC_EACH (neighbour, entries[i].neighbours)
            best_neighbour = MAX(best_neighbour, neighbour->own);
        scores[i] = entries[i].own + GAIN_SHARE * neighbours_gain(&entries[i], matches) / best +
                    NEIGHBOUR_SHARE * best_neighbour;
    }
    return scores;
}

/* The name and the columns, without the digits of the name. */
static char *shape_of(const Relation *relation)
{
    GString *shape = g_string_new(NULL);
    for (const char *c = relation->name; *c; c++)
        if (!g_ascii_isdigit(*c))
            g_string_append_c(shape, *c);
    VEC_EACH (column, relation->columns)
        g_string_append(g_string_append_c(shape, ' '), column->name);
    return g_string_free(shape, FALSE);
}

/* Shards, such as events_2025 and events_2026, tie, and would crowd out every other table. */
static void demote_shards(double *scores, const IndexList *order, const Entry *entries)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < order->count && g_hash_table_size(seen) < MOST_COMPARED; i++) {
        size_t number = order->items[i];
        char *shape = shape_of(entries[number].relation);
        unsigned earlier = GPOINTER_TO_UINT(g_hash_table_lookup(seen, shape));
        scores[number] *= pow(SHARD_SHARE, earlier);
        g_hash_table_insert(seen, shape, GUINT_TO_POINTER(earlier + 1));
    }
}

static bool touches_listed(const Entry *entry, const Entry *except)
{
    VEC_EACH (neighbour, entry->neighbours)
        if (neighbour->listed && neighbour != except)
            return true;
    return false;
}

static void list(Arena *arena, Ranking *ranked, Entry *entry)
{
    if (!entry->listed)
        VEC_PUSH(arena, &ranked->all, entry->relation);
    if (!entry->listed && entry->matches)
        VEC_PUSH(arena, &ranked->matching, entry->relation);
    entry->listed = true;
}

/* Lists the one or two tables on the shortest way from `entry` to any that is listed already. */
static void list_bridges(Arena *arena, Ranking *ranked, const Entry *entry)
{
    if (touches_listed(entry, entry))
        return;
    VEC_EACH (first, entry->neighbours) {
        if (touches_listed(first, entry)) {
            list(arena, ranked, first);
            return;
        }
    }
    VEC_EACH (first, entry->neighbours) {
        VEC_EACH (second, first->neighbours) {
            if (second != entry && touches_listed(second, entry)) {
                list(arena, ranked, first);
                list(arena, ranked, second);
                return;
            }
        }
    }
}

Ranking rank_relations(Arena *arena, const Catalog *catalog, const SemanticModel *model,
                       const RelationList *relations, const Evidence *evidence,
                       const VoteList *votes)
{
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GHashTable) by_relation = g_hash_table_new(NULL, NULL);
    const double *own = rank_fuse(scratch, evidence);
    Entry *entries = ARENA_ARRAY(scratch, Entry, relations->count);
    for (size_t i = 0; i < relations->count; i++) {
        entries[i] = (Entry){.relation = relations->items[i], .number = i, .own = own[i]};
        entries[i].matches = matches_total(&evidence->matches, i) > 0 || own[i] >= NEAR_ENOUGH;
        g_hash_table_insert(by_relation, relations->items[i], &entries[i]);
    }
    VEC_EACH (vote, *votes) {
        Entry *entry = g_hash_table_lookup(by_relation, vote.relation);
        if (entry)
            entry->own = MAX(entry->own, own[entry->number] + vote.weight);
    }
    link_neighbours(scratch, by_relation, catalog, model, relations);
    double *scores = score_in_company(scratch, entries, &evidence->matches);
    IndexList order = rank_order(scratch, scores, relations->count);
    demote_shards(scores, &order, entries);
    order = rank_order(scratch, scores, relations->count);
    Ranking ranked = {0};
    VEC_EACH (number, order) {
        list(arena, &ranked, &entries[number]);
        if (entries[number].own > 0 && ranked.all.count > 1 && ranked.all.count <= MOST_LINKED)
            list_bridges(arena, &ranked, &entries[number]);
    }
    return ranked;
}
