#include "analyst/corrections.h"

#include "analyst/state_key.h"
#include "base/digest.h"
#include "base/terms.h"
#include "base/text.h"

#include <stdlib.h>

#define COLUMNS                                                                                 \
    "id, question, query, wrong_query, author, made_at, proposer, accepted_by, period, basis, " \
    "overruled"
#define FOR_THIS_CALLER "database_key = $1 AND proposer IN ('', $2)"
#define FOR_THIS_QUESTION \
    "SELECT id FROM corrections WHERE " FOR_THIS_CALLER " AND question_key = $3"

enum { ID_LENGTH = 12, LONGEST_TERM = 40, MOST_TERMS = 16, NEWEST_PER_TERM = 16, MOST_NEAR = 12 };

static bool is_closing(gunichar c)
{
    return c == ' ' || g_utf8_strchr(".?!;…。？！．؟।", -1, c);
}

const char *question_key(Arena *arena, const char *question)
{
    const char *line = text_excerpt(arena, question, SIZE_MAX);
    char *key = arena_adopt(arena, g_utf8_casefold(line, -1));
    if (!g_str_is_ascii(key))
        key = arena_adopt(arena, g_utf8_normalize(key, -1, G_NORMALIZE_NFC));
    while (g_str_has_prefix(key, "¿") || g_str_has_prefix(key, "¡"))
        key = g_utf8_next_char(key);
    char *end = key + strlen(key);
    while (end > key && is_closing(g_utf8_get_char(g_utf8_prev_char(end))))
        end = g_utf8_prev_char(end);
    *end = '\0';
    return key;
}

/* A script that has no spaces between its words is matched by its characters. */
static StringList question_terms(Arena *arena, const char *question)
{
    GString *spaced = arena_string(arena);
    for (const char *at = question; *at; at = g_utf8_next_char(at)) {
        const char *gap = g_unichar_iswide(g_utf8_get_char(at)) ? " " : "";
        g_string_append(g_string_append_unichar(g_string_append(spaced, gap), g_utf8_get_char(at)),
                        gap);
    }
    StringList all = terms_of(arena, spaced->str);
    StringList terms = {0};
    VEC_EACH (term, all)
        if (terms.count < MOST_TERMS && strlen(term) <= LONGEST_TERM)
            VEC_PUSH(arena, &terms, term);
    return terms;
}

/* Only the newest few are read for each key. Pairs are rarer than terms, and so reach further back.
 */
static StringList index_keys(Arena *arena, const StringList *terms)
{
    StringList keys = {0};
    for (size_t i = 0; i < terms->count; i++) {
        VEC_PUSH(arena, &keys, terms->items[i]);
        if (i > 0)
            VEC_PUSH(arena, &keys,
                     arena_printf(arena, "%s %s", terms->items[i - 1], terms->items[i]));
    }
    return keys;
}

static const char *stored_key(Arena *arena, const char *question)
{
    return digest_text(arena, question_key(arena, question));
}

bool corrections_save(const char **replaced, Correction *correction, const Request *request,
                      Store *store, Error *error)
{
    Arena *arena = request->task.arena;
    if (!correction->id) {
        g_autofree char *random = g_uuid_string_random();
        correction->id = arena_strndup(arena, digest_text(arena, random), ID_LENGTH);
        correction->made_at = store_timestamp(arena);
    }
    const Correction *it = correction;
    const char *database = state_key(request, store);
    const char *key = stored_key(arena, it->question);
    StringList terms = question_terms(arena, it->question);
    StateStatement clear =
        STORE_SQL("DELETE FROM corrections WHERE id = $4 OR (database_key = $1 AND question_key = "
                  "$2 AND proposer = $3) RETURNING id",
                  database, key, it->proposer, it->id);
    StateStatement insert =
        STORE_SQL("INSERT INTO corrections (" COLUMNS ", database_key, question_key, terms) "
                  "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)",
                  it->id, it->question, it->sql, it->wrong_sql, it->author, it->made_at,
                  it->proposer, it->accepted_by, it->period, it->basis, it->overruled, database,
                  key, text_join(arena, &terms, " "));
    VEC(StateStatement) statements = {0};
    VEC_PUSH(arena, &statements, clear);
    VEC_PUSH(arena, &statements, insert);
    StringList keys = index_keys(arena, &terms);
    VEC_EACH (term, keys)
        VEC_PUSH(arena, &statements,
                 store_keep(arena, STORE_SQL("INSERT INTO correction_terms (database_key, term, "
                                             "made_at, proposer, id) VALUES ($1, $2, $3, $4, $5)",
                                             database, term, it->made_at, it->proposer, it->id)));
    StateRows cleared;
    if (!store_write(&cleared, &request->task, store, statements.items, statements.count, error))
        return false;
    *replaced = NULL;
    VEC_EACH (row, cleared)
        *replaced = text_equal(row[0], it->id) ? *replaced : row[0];
    return true;
}

static bool fetch(Corrections *out, const Request *request, Store *store, StateStatement query,
                  Error *error)
{
    StateRows rows;
    *out = (Corrections){0};
    if (!store_read(&rows, &request->task, store, query, error))
        return false;
    VEC_EACH (row, rows)
        VEC_PUSH(request->task.arena, out,
                 (Correction){row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7],
                              row[8], row[9], row[10]});
    return true;
}

static bool refuse_id(const char *id, Error *error)
{
    error_set(error, ERROR_NOT_FOUND, "this database has no correction \"%s\"", id);
    return error_hint(error, "See: querent correct list");
}

bool corrections_get(Correction *out, const Request *request, Store *store, const char *id,
                     Error *error)
{
    Corrections found;
    if (!fetch(&found, request, store,
               STORE_SQL("SELECT " COLUMNS " FROM corrections WHERE database_key = $1 AND id = $2",
                         state_key(request, store), id),
               error))
        return false;
    if (found.count == 0)
        return refuse_id(id, error);
    *out = found.items[0];
    return true;
}

bool corrections_remove(const Request *request, Store *store, const char *id, Error *error)
{
    StateRows removed;
    return store_write(&removed, &request->task, store,
                       &STORE_SQL("DELETE FROM corrections WHERE database_key = $1 AND id = $2 "
                                  "RETURNING id",
                                  state_key(request, store), id),
                       1, error) &&
           (removed.count || refuse_id(id, error));
}

bool corrections_all(Corrections *out, const Request *request, Store *store, Error *error)
{
    return fetch(out, request, store,
                 STORE_SQL("SELECT " COLUMNS
                           " FROM corrections WHERE database_key = $1 ORDER BY made_at, id",
                           state_key(request, store)),
                 error);
}

typedef struct {
    const char *id, *terms, *made_at;
    double closeness;
} Candidate;

typedef VEC(Candidate) Candidates;

/* Returns its mark. */
static const char *add_parameter(Arena *arena, StringList *parameters, const char *value)
{
    VEC_PUSH(arena, parameters, value);
    return arena_printf(arena, "$%zu", parameters->count);
}

static StateStatement candidates_query(Arena *arena, StringList parameters, const StringList *keys)
{
    GString *sql = g_string_append(
        arena_string(arena),
        "SELECT id, terms, made_at FROM corrections WHERE id IN (" FOR_THIS_QUESTION);
    VEC_EACH (term, *keys)
        g_string_append_printf(
            sql,
            " UNION ALL SELECT id FROM (SELECT id FROM correction_terms WHERE " FOR_THIS_CALLER
            " AND term = %s ORDER BY made_at DESC LIMIT %d) AS newest",
            add_parameter(arena, &parameters, term), NEWEST_PER_TERM);
    return (StateStatement){g_string_append_c(sql, ')')->str, parameters.items, parameters.count};
}

static int by_closeness(const void *a, const void *b)
{
    const Candidate *first = a;
    const Candidate *second = b;
    if (first->closeness != second->closeness)
        return first->closeness > second->closeness ? -1 : 1;
    return strcmp(second->made_at, first->made_at);
}

/* Each shared term counts for one, and for a little more the fewer candidates have it. */
static void rank(Candidates *candidates, const StringList *terms)
{
    VEC_EACH (term, *terms) {
        size_t holders = 0;
        VEC_EACH (candidate, *candidates)
            holders += text_in_words(term, candidate.terms);
        for (size_t i = 0; holders && i < candidates->count; i++)
            if (text_in_words(term, candidates->items[i].terms))
                candidates->items[i].closeness += 1 + 1.0 / (double)holders;
    }
    qsort(candidates->items, candidates->count, sizeof *candidates->items, by_closeness);
}

/* Looks for the question itself again, in case its correction has been replaced meanwhile. */
static StateStatement closest_query(Arena *arena, StringList parameters, const Candidates *ranked)
{
    GString *ids = arena_string(arena);
    GString *order = arena_string(arena);
    for (size_t i = 0; i < MIN(ranked->count, MOST_NEAR); i++) {
        const char *mark = add_parameter(arena, &parameters, ranked->items[i].id);
        g_string_append_printf(ids, " UNION ALL SELECT %s", mark);
        g_string_append_printf(order, " WHEN id = %s THEN %zu", mark, i + 1);
    }
    return (StateStatement){arena_printf(arena,
                                         "SELECT " COLUMNS
                                         " FROM corrections WHERE id IN (" FOR_THIS_QUESTION
                                         "%s) ORDER BY CASE WHEN question_key = $3 THEN 0%s END",
                                         ids->str, order->str),
                            parameters.items, parameters.count};
}

bool corrections_near(Corrections *out, const Request *request, Store *store, const char *question,
                      Error *error)
{
    Arena *arena = request->task.arena;
    const char *first[] = {state_key(request, store), request->caller, stored_key(arena, question)};
    StringList parameters = {first, G_N_ELEMENTS(first),
                             G_N_ELEMENTS(first)}; /* pushing copies it */
    StringList terms = question_terms(arena, question);
    StringList keys = index_keys(arena, &terms);
    StateRows rows;
    *out = (Corrections){0};
    if (!store_read(&rows, &request->task, store, candidates_query(arena, parameters, &keys),
                    error))
        return false;
    Candidates candidates = {0};
    VEC_EACH (row, rows)
        VEC_PUSH(arena, &candidates, (Candidate){row[0], row[1], row[2], 0});
    if (candidates.count == 0)
        return true;
    rank(&candidates, &terms);
    return fetch(out, request, store, closest_query(arena, parameters, &candidates), error);
}
