#include "retrieval/rank.h"

#include "base/terms.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_TERMS = 64, MOST_LINKED = 16 };
static const double NAME_WEIGHT = 4, COLUMN_WEIGHT = 1, NEIGHBOUR_SHARE = 0.25;

/* Bit i stands for the question's term i. */
typedef uint64_t TermSet;

typedef struct Entry {
    Relation *relation;
    size_t position;
    TermSet in_name, in_columns;
    double own_score, score;
    VEC(struct Entry *) neighbours;
    bool listed;
} Entry;

typedef struct {
    Arena *arena;
    const StringList *terms;
    GHashTable *known; /* the same column names recur in many tables */
} Matcher;

static TermSet terms_in(Matcher *matcher, const char *text)
{
    const TermSet *known =
        text && matcher->known ? g_hash_table_lookup(matcher->known, text) : NULL;
    if (!text || known)
        return known ? *known : 0;
    TermSet *set = ARENA_NEW(matcher->arena, TermSet);
    StringList words = text_words(matcher->arena, text);
    VEC_EACH (word, words) {
        const char *stem = terms_stem(matcher->arena, word);
        for (size_t i = 0; i < MIN(matcher->terms->count, MOST_TERMS); i++) {
            const char *term = matcher->terms->items[i];
            /* Names are often run together, as in "orderdate". */
            if (text_equal(stem, term) || (strlen(term) > 3 && strstr(word, term)))
                *set |= (TermSet)1 << i;
        }
    }
    if (matcher->known)
        g_hash_table_insert(matcher->known, (char *)text, set);
    return *set;
}

static TermSet terms_in_list(Matcher *matcher, const StringList *texts)
{
    TermSet set = 0;
    VEC_EACH (text, *texts)
        set |= terms_in(matcher, text);
    return set;
}

static TermSet terms_in_column(Matcher *matcher, const Column *column)
{
    return terms_in(matcher, column->name) | terms_in(matcher, column->description) |
           terms_in_list(matcher, &column->aliases) | terms_in_list(matcher, &column->valid_values);
}

bool rank_column_matches(Arena *arena, const Column *column, const StringList *terms)
{
    return terms_in_column(&(Matcher){arena, terms, NULL}, column) != 0;
}

static Entry *match_relation(Matcher *matcher, Relation *relation)
{
    Entry *entry = ARENA_NEW(matcher->arena, Entry);
    entry->relation = relation;
    entry->in_name = terms_in(matcher, relation->name) | terms_in_list(matcher, &relation->aliases);
    entry->in_columns =
        terms_in(matcher, relation->description) | terms_in(matcher, relation->schema);
    VEC_EACH (column, relation->columns)
        if (column_is_readable(column))
            entry->in_columns |= terms_in_column(matcher, column);
    return entry;
}

bool rank_relation_matches(Arena *arena, Relation *relation, const StringList *terms)
{
    const Entry *entry = match_relation(&(Matcher){arena, terms, NULL}, relation);
    return entry->in_name || entry->in_columns;
}

static bool has_readable_column(const Relation *relation)
{
    VEC_EACH (column, relation->columns)
        if (column_is_readable(column))
            return true;
    return false;
}

typedef VEC(Entry *) Entries;

static Entries match_relations(Arena *arena, const Catalog *catalog, const StringList *terms)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    Matcher matcher = {arena, terms, known};
    Entries entries = {0};
    VEC_EACH (relation, catalog->relations) {
        if (!has_readable_column(relation) || relation->is_partition)
            continue;
        Entry *entry = match_relation(&matcher, relation);
        entry->position = entries.count;
        VEC_PUSH(arena, &entries, entry);
    }
    return entries;
}

/* A rare term counts for more than a common one, and a short name that matches for more than a
 * long. */
static void score(const Entries *entries, size_t term_count)
{
    for (size_t i = 0; i < MIN(term_count, MOST_TERMS); i++) {
        TermSet term = (TermSet)1 << i;
        double holders = 0;
        VEC_EACH (entry, *entries)
            holders += ((entry->in_name | entry->in_columns) & term) != 0;
        double rarity = log(1 + (double)entries->count / (holders + 1));
        VEC_EACH (entry, *entries) {
            if (entry->in_name & term)
                entry->own_score += rarity * NAME_WEIGHT *
                                    (0.5 + 4.0 / (double)MAX(strlen(entry->relation->name), 8));
            else if (entry->in_columns & term)
                entry->own_score += rarity * COLUMN_WEIGHT;
        }
    }
    VEC_EACH (entry, *entries) {
        double best_neighbour = 0;
        VEC_EACH (neighbour, entry->neighbours)
            best_neighbour = MAX(best_neighbour, neighbour->own_score);
        entry->score = entry->own_score + NEIGHBOUR_SHARE * best_neighbour;
    }
}

static void link_neighbours(Arena *arena, const Entries *entries)
{
    g_autoptr(GHashTable) by_relation = g_hash_table_new(NULL, NULL);
    VEC_EACH (entry, *entries)
        g_hash_table_insert(by_relation, entry->relation, entry);
    VEC_EACH (entry, *entries) {
        VEC_EACH (key, entry->relation->foreign_keys) {
            Entry *target = g_hash_table_lookup(by_relation, key.target);
            if (target && target != entry) {
                VEC_PUSH(arena, &entry->neighbours, target);
                VEC_PUSH(arena, &target->neighbours, entry);
            }
        }
    }
}

static int by_score(const void *a, const void *b)
{
    const Entry *x = *(Entry *const *)a;
    const Entry *y = *(Entry *const *)b;
    if (x->score != y->score)
        return x->score < y->score ? 1 : -1;
    return x->position < y->position ? -1 : 1;
}

static bool touches_listed(const Entry *entry, const Entry *except)
{
    VEC_EACH (neighbour, entry->neighbours)
        if (neighbour->listed && neighbour != except)
            return true;
    return false;
}

static void list(Arena *arena, RelationList *ranked, Entry *entry)
{
    if (!entry->listed)
        VEC_PUSH(arena, ranked, entry->relation);
    entry->listed = true;
}

/* Lists the one or two tables on the shortest way from `entry` to any that is listed already. */
static void list_bridges(Arena *arena, RelationList *ranked, const Entry *entry)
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

RelationList rank_relations(Arena *arena, const Catalog *catalog, const StringList *terms)
{
    g_autoptr(Arena) scratch = arena_new();
    Entries entries = match_relations(scratch, catalog, terms);
    link_neighbours(scratch, &entries);
    score(&entries, terms->count);
    if (entries.count)
        qsort(entries.items, entries.count, sizeof(Entry *), by_score);
    RelationList ranked = {0};
    VEC_EACH (entry, entries) {
        list(arena, &ranked, entry);
        if (entry->own_score > 0 && ranked.count > 1 && ranked.count <= MOST_LINKED)
            list_bridges(arena, &ranked, entry);
    }
    return ranked;
}
