#include "semantic/joins.h"

#include "base/text.h"

enum { LONGEST_PATH = 8, MOST_STEPS = 100 * 1000 };

static bool same_columns(const ColumnList *a, const ColumnList *b)
{
    VEC_EACH (column, *a)
        if (!columns_include(b, column))
            return false;
    return a->count == b->count;
}

bool joins_are_same(const Join *a, const Join *b)
{
    return a == b || (a->to_columns.count && same_columns(&a->from_columns, &b->from_columns) &&
                      same_columns(&a->to_columns, &b->to_columns) &&
                      (!a->to_conditions.count || !b->to_conditions.count ||
                       text_equal(a->on.text, b->on.text)));
}

static bool is_among(const JoinPath *joins, const Join *join)
{
    VEC_EACH (known, *joins)
        if (joins_are_same(known, join))
            return true;
    return false;
}

static bool needs_proof(const ColumnList *key)
{
    return !columns_are_unique(key) || key->items[0]->relation->key_is_claimed;
}

/* Returns whether the data can show the join to be to-one: every term either sets two columns
 * equal, or reads one table alone. */
static bool sort_terms(Join *join, const SqlBinding *binding, const SqlQuery *select)
{
    Arena *arena = binding->arena;
    SqlExprList terms = {0};
    bool is_provable = true;
    sql_add_conjuncts(arena, &terms, select->where);
    VEC_EACH (term, terms) {
        Snippet snippet = snippet_of(binding, select, term, USE_AS_IS);
        RelationList read = {0};
        snippet_add_tables(arena, &read, &snippet);
        if (read.count == 2 && text_equal(snippet.text, SLOT "1 = " SLOT "2")) {
            bool is_forward = read.items[0] == join->from;
            VEC_PUSH(arena, &join->from_columns, snippet.columns.items[!is_forward].column);
            VEC_PUSH(arena, &join->to_columns, snippet.columns.items[is_forward].column);
        } else if (read.count == 1 && read.items[0] == join->to) {
            VEC_PUSH(arena, &join->to_conditions, snippet);
        } else {
            is_provable &= read.count < 2;
        }
    }
    return is_provable && join->to_columns.count;
}

/* As from customers.id to orders.customer_id, where orders has an id too. */
static bool seems_to_many(const Join *join)
{
    if (join->to_columns.count != 1 || join->to_conditions.count ||
        columns_are_unique(&join->to_columns))
        return false;
    const Column *own = relation_find_column(join->to, "id");
    return own && own != join->to_columns.items[0] &&
           text_equal_folded(join->from_columns.items[0]->name, "id");
}

/* Whether each side, the left and then the right, is said to be the "one". */
static bool read_cardinality(bool is_one[2], Arena *arena, const JoinNotes *notes, Error *error)
{
    StringList words = text_words(arena, notes->cardinality);
    if (words.count < 2 || words.count > 3 || !text_in_words(words.items[0], "one 1 many n m") ||
        !text_in_words(words.items[words.count - 1], "one 1 many n m"))
        return yaml_fail(
            notes->node, error,
            "\"cardinality\" must be many_to_one, one_to_many, one_to_one or many_to_many");
    is_one[0] = text_in_words(words.items[0], "one 1");
    is_one[1] = text_in_words(words.items[words.count - 1], "one 1");
    return true;
}

bool joins_declare_condition(SemanticModel *model, SqlBinding *binding, const JoinNotes *notes,
                             RelationList tables, Error *error)
{
    Arena *arena = binding->arena;
    bool is_one[2] = {false, false};
    if (notes->cardinality && !read_cardinality(is_one, arena, notes, error))
        return false;
    const SqlQuery *select = snippet_bind(&tables, binding, "1", notes->on, error);
    if (!select)
        return yaml_fail(notes->node, error, "in the join: %s", error->message);
    if (tables.count != 2)
        return true;
    Join ways[2];
    bool is_provable = true;
    bool has_key[2];
    for (size_t to = 0; to < 2; to++) {
        ways[to] = (Join){.from = tables.items[!to],
                          .to = tables.items[to],
                          .on = snippet_of(binding, select, select->where, USE_AS_IS),
                          .notes = notes};
        is_provable = sort_terms(&ways[to], binding, select);
        has_key[to] = columns_are_unique(&ways[to].to_columns);
    }
    for (size_t to = 0; to < 2; to++) {
        /* With no key and no word on it, a way may still be right, and the data will say. */
        bool is_open = is_provable && (!has_key[!to] || ways[to].to_conditions.count);
        if (!(notes->cardinality ? is_one[to] : has_key[to] || is_open))
            continue;
        ways[to].needs_proof = is_provable && needs_proof(&ways[to].to_columns);
        ways[to].is_doubtful = !notes->cardinality && seems_to_many(&ways[to]);
        VEC_PUSH(arena, &model->declared_joins,
                 memcpy(ARENA_NEW(arena, Join), &ways[to], sizeof(Join)));
    }
    return true;
}

bool joins_declare(SemanticModel *model, SqlBinding *binding, const JoinNotes *notes, Error *error)
{
    Relation *left = semantic_find_table(binding->catalog, notes->left, notes->node, error);
    Relation *right =
        left ? semantic_find_table(binding->catalog, notes->right, notes->node, error) : NULL;
    if (!right)
        return false;
    /* A table's join to itself needs aliases that the format has no place for, so it only guides a
     * model. */
    RelationList tables = {0};
    VEC_PUSH(binding->arena, &tables, left);
    VEC_PUSH(binding->arena, &tables, right);
    return left == right || joins_declare_condition(model, binding, notes, tables, error);
}

static const Join *join_of_key(Arena *arena, Relation *from, const ForeignKey *key)
{
    Join *join = ARENA_NEW(arena, Join);
    *join = (Join){from, key->target, key->columns, key->target_columns,
                   .needs_proof = needs_proof(&key->target_columns)};
    StringList terms = {0};
    for (size_t i = 0; i < key->columns.count; i++) {
        VEC_PUSH(arena, &join->on.columns, (SnippetColumn){key->columns.items[i], USE_AS_IS});
        VEC_PUSH(arena, &join->on.columns,
                 (SnippetColumn){key->target_columns.items[i], USE_AS_IS});
        VEC_PUSH(arena, &terms,
                 arena_printf(arena, SLOT "%zu = " SLOT "%zu", 2 * i + 1, 2 * i + 2));
    }
    join->on.text = text_join(arena, &terms, " AND ");
    return join;
}

static JoinPath joins_from(Arena *arena, const SemanticModel *model, Relation *from)
{
    JoinPath joins = {0};
    VEC_EACH (join, model->declared_joins)
        if (join->from == from && !is_among(&joins, join))
            VEC_PUSH(arena, &joins, join);
    VEC_EACH (key, from->foreign_keys) {
        const Join *join =
            columns_are_readable(&key.columns) && columns_are_readable(&key.target_columns)
                ? join_of_key(arena, from, &key)
                : NULL;
        if (join && key.target != from && !is_among(&joins, join))
            VEC_PUSH(arena, &joins, join);
    }
    return joins;
}

RelationList joins_reach(Arena *arena, const SemanticModel *model, Relation *from)
{
    RelationList reached = {0};
    VEC_PUSH(arena, &reached, from);
    for (size_t i = 0; i < reached.count; i++) {
        JoinPath joins = joins_from(arena, model, reached.items[i]);
        VEC_EACH (join, joins)
            if (!join->is_doubtful && !relations_include(&reached, join->to))
                VEC_PUSH(arena, &reached, join->to);
    }
    return reached;
}

typedef struct {
    Arena *arena;
    const SemanticModel *model;
    const Journey *journey;
    bool only_declared, takes_doubtful;
    const Join *steps[LONGEST_PATH];
    size_t steps_tried;
    JoinPath found[2];
    size_t found_count;
} Search;

static const char *key_name(const Join *join)
{
    return join->from_columns.count ? join->from_columns.items[0]->name : join->to->name;
}

static bool goes_via(const Search *search, size_t length)
{
    const StringList *via = &search->journey->via;
    size_t met = 0;
    for (size_t i = 0; i < length && met < via->count; i++)
        met += text_equal_folded(via->items[met], key_name(search->steps[i])) ||
               text_equal_folded(via->items[met], search->steps[i]->to->name);
    return met == via->count;
}

static void explore(Search *search, Relation *at, size_t length)
{
    if (at == search->journey->to) {
        JoinPath path = {0};
        for (size_t i = 0; i < length; i++)
            VEC_PUSH(search->arena, &path, search->steps[i]);
        if (goes_via(search, length))
            search->found[search->found_count++] = path;
        return;
    }
    JoinPath joins =
        length < LONGEST_PATH ? joins_from(search->arena, search->model, at) : (JoinPath){0};
    VEC_EACH (join, joins) {
        bool goes_back = false;
        for (size_t i = 0; i < length; i++)
            goes_back |= search->steps[i]->from == join->to;
        if (goes_back || (search->only_declared && !join->notes) ||
            (join->is_doubtful && !search->takes_doubtful))
            continue;
        if (search->found_count == G_N_ELEMENTS(search->found) ||
            ++search->steps_tried > MOST_STEPS)
            return;
        search->steps[length] = join;
        explore(search, join->to, length + 1);
    }
}

static const char *path_text(Arena *arena, const JoinPath *path)
{
    StringList keys = {0};
    VEC_EACH (join, *path)
        VEC_PUSH(arena, &keys, key_name(join));
    return text_join(arena, &keys, ".");
}

static bool explain_failure(const Search *search, Error *error)
{
    Arena *arena = search->arena;
    const Journey *journey = search->journey;
    const char *from = journey->from->name;
    const char *to = journey->to->name;
    if (search->found_count == 2) {
        const char *one = path_text(arena, &search->found[0]);
        const char *other = path_text(arena, &search->found[1]);
        error_set(error, ERROR_JOIN, "there are two ways from %s to %s: by %s, and by %s", from, to,
                  one, other);
        return error_hint(error, "Put the way before the column, as %s.%s.COLUMN or %s.%s.COLUMN.",
                          one, to, other, to);
    }
    if (search->steps_tried > MOST_STEPS || journey->via.count)
        return error_set(error, ERROR_JOIN, "no single way from %s to %s could be found", from, to);
    error_set(error, ERROR_JOIN,
              "no join leads from a row of %s to just one row of %s, so joining them would count "
              "rows of %s more than once",
              from, to, from);
    return error_hint(error,
                      "Use a metric that is defined on %s. If each row does have just one, add "
                      "that join to the semantic model.",
                      to);
}

static bool check_trust(const JoinPath *path, Error *error)
{
    VEC_EACH (join, *path) {
        if (join->notes && !status_is_trusted(join->notes->status)) {
            error_set(error, ERROR_JOIN, "the join of %s to %s has the status \"%s\"",
                      join->from->name, join->to->name, join->notes->status);
            return error_hint(error, "If it is right, give it \"status: confirmed\" at %s:%u.",
                              join->notes->node->file, join->notes->node->line);
        }
    }
    return true;
}

bool joins_find(JoinPath *out, Arena *arena, const SemanticModel *model, const Journey *journey,
                Error *error)
{
    Search search = {arena, model, journey, .only_declared = false};
    explore(&search, journey->from, 0);
    if (search.found_count == 0 && !journey->avoids_doubt) {
        search = (Search){arena, model, journey, .takes_doubtful = true};
        explore(&search, journey->from, 0);
    }
    if (search.found_count == 2 && journey->prefers_declared) {
        Search narrower = {arena, model, journey, .only_declared = true};
        explore(&narrower, journey->from, 0);
        search = narrower.found_count == 1 ? narrower : search;
    }
    *out = search.found[0];
    return search.found_count == 1 && search.steps_tried <= MOST_STEPS
               ? check_trust(out, error)
               : explain_failure(&search, error);
}
