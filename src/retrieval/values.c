#include "retrieval/values.h"

#include "base/terms.h"
#include "base/text.h"
#include "query/personal.h"
#include "query/query.h"
#include "retrieval/sample.h"
#include "sql/printer.h"

#include <stdlib.h>

enum {
    SEARCH_ROWS = 100 * 1000,
    MOST_USUAL = 12,
    MOST_MENTIONED = 4,
    MOST_INDEXED = 300, /* of one column */
    MOST_PHRASES = 100,
    LONGEST_PHRASE = 4, /* in words */
};

typedef struct {
    const Request *request;
    Arena *arena;
    const Relation *relation;
    const char *question; /* folded */
    StringList clues;     /* its words that name nothing in the table's schema */
    ColumnList to_search; /* those with more values than the sample could show */
    ColumnValues *values;
} Sampler;

static StringList clues_for(Arena *arena, const Relation *relation, const char *question)
{
    StringList names = terms_of(arena, relation->name);
    VEC_EACH (column, relation->columns) {
        StringList terms = terms_of(arena, column->name);
        VEC_EACH (term, terms)
            VEC_PUSH(arena, &names, term);
    }
    StringList clues = {0};
    StringList words = text_words(arena, question);
    VEC_EACH (word, words)
        if (strlen(word) > 3 && !g_ascii_isdigit(*word) && !terms_is_filler(word) &&
            !text_list_has(&names, terms_stem(arena, word)))
            VEC_PUSH(arena, &clues, word);
    return clues;
}

static int alphabetically(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void mention(const Sampler *sampler, ColumnValues *found, const char *value)
{
    if (found->mentioned.count < MOST_MENTIONED && !text_list_has(&found->mentioned, value) &&
        !privacy_shows_in_value(value))
        VEC_PUSH(sampler->arena, &found->mentioned, value);
}

/* Whole values first. Failing those, the few that share a telling word with the question. */
static void find_mentions(const Sampler *sampler, ColumnValues *found, const SampledColumn *sampled)
{
    bool whole_only = sampled->is_name || sampled->has_long;
    StringList partial = {0};
    for (size_t at = 0; at < sampled->values.count; at++) {
        const char *value = sampled->values.items[at];
        const char *folded = sampled->folded.items[at];
        if (terms_contain(sampler->question, folded) && strlen(folded) > 1 &&
            !terms_is_filler(folded))
            mention(sampler, found, value);
        for (size_t i = 0; !whole_only && i < sampler->clues.count; i++)
            if (terms_contain(folded, sampler->clues.items[i]))
                VEC_PUSH(sampler->arena, &partial, value);
    }
    found->only_in_part =
        !found->mentioned.count && partial.count && partial.count <= MOST_MENTIONED;
    if (found->only_in_part)
        VEC_EACH (value, partial)
            mention(sampler, found, value);
}

/* What the sample says of each column, whatever the question. */
static ColumnValues *usual_values(Arena *arena, const Relation *relation, const Sample *sample)
{
    ColumnValues *values = ARENA_ARRAY(arena, ColumnValues, relation->columns.count);
    VEC_EACH (sampled, sample->columns) {
        ColumnValues *found = &values[sampled.column->index];
        if (sampled.is_date) {
            found->example = sampled.values.items[0];
        } else if (!sampled.is_name && !sampled.has_long && sampled.repeats &&
                   sampled.values.count > 0 && sampled.values.count <= MOST_USUAL) {
            VEC_EACH (value, sampled.values)
                VEC_PUSH(arena, &found->usual, value);
            qsort(found->usual.items, found->usual.count, sizeof(char *), alphabetically);
            found->may_have_more = sample->truncated;
        }
    }
    return values;
}

/* The runs of words in the question that could be a value, as a list of SQL strings. */
static StringList phrases_of(const Sampler *sampler)
{
    StringList phrases = {0};
    g_auto(GStrv) words = g_strsplit_set(sampler->question, " \t\r\n,;:?!\"()", -1);
    for (char **first = words; *first; first++) {
        g_autoptr(GString) phrase = g_string_new(NULL);
        for (char **last = first; *last && **last && last < first + LONGEST_PHRASE; last++) {
            g_string_append(g_string_append(phrase, last == first ? "" : " "), *last);
            size_t start = strspn(phrase->str, "'");
            size_t end = phrase->len;
            while (end > start && strchr("'.", phrase->str[end - 1]))
                end--;
            const char *text = arena_strndup(sampler->arena, phrase->str + start, end - start);
            if (end - start > 1 && !terms_is_filler(*last) && phrases.count < MOST_PHRASES)
                VEC_PUSH(
                    sampler->arena, &phrases,
                    sql_quote_string(sampler->arena, sampler->request->artifact->dialect, text));
        }
    }
    return phrases;
}

/* Looks past the sample for values that the question spells out in full. */
static void search_further(const Sampler *sampler)
{
    Arena *arena = sampler->arena;
    const Request *request = sampler->request;
    const char *table = sql_quote_relation(arena, request->artifact->dialect, sampler->relation);
    StringList phrases = phrases_of(sampler);
    StringList parts = {0};
    VEC_EACH (column, sampler->to_search)
        VEC_PUSH(arena, &parts,
                 arena_printf(arena,
                              "SELECT DISTINCT %zu, v FROM (SELECT %s AS v FROM %s LIMIT %d) AS "
                              "head WHERE LOWER(v) IN (%s)",
                              column->index, sample_as_text(request, column), table, SEARCH_ROWS,
                              text_join(arena, &phrases, ", ")));
    ResultSet found;
    Statement statement;
    Error ignored;
    if (phrases.count &&
        query_prepare_own(&statement, request, text_join(arena, &parts, " UNION ALL "), &ignored) &&
        query_peek(&found, request, &statement, MOST_PHRASES, sample_seconds(request), &ignored))
        VEC_EACH (row, found.rows)
            mention(sampler, &sampler->values[(size_t)value_to_double(&row[0])], row[1].text);
}

const ColumnValues *values_sample(const Request *request, const Relation *relation,
                                  const char *question)
{
    Arena *arena = request->task.arena;
    bool may_read = !request_is_on_warehouse(request);
    const Sample *sample =
        sample_of(request, relation, may_read ? SAMPLE_IF_NEEDED : SAMPLE_IF_KNOWN);
    Sampler sampler = {.request = request,
                       .arena = arena,
                       .relation = relation,
                       .question = sample_fold(arena, question),
                       .clues = clues_for(arena, relation, question),
                       .values = usual_values(arena, relation, sample)};
    VEC_EACH (sampled, sample->columns) {
        ColumnValues *found = &sampler.values[sampled.column->index];
        if (sampled.is_date)
            continue;
        find_mentions(&sampler, found, &sampled);
        if (sample->truncated && !sampled.has_long && found->mentioned.count == 0)
            VEC_PUSH(arena, &sampler.to_search, sampled.column);
    }
    if (may_read && sampler.to_search.count && sampler.clues.count)
        search_further(&sampler);
    return sampler.values;
}

const ColumnValues *values_for_index(StringList *all, const Request *request,
                                     const Relation *relation)
{
    Arena *arena = request->task.arena;
    const Sample *sample = sample_of(request, relation, SAMPLE_AFRESH);
    VEC_EACH (sampled, sample->columns)
        if (!sampled.is_name && !sampled.is_date)
            for (size_t i = 0; i < MIN(sampled.values.count, MOST_INDEXED); i++)
                VEC_PUSH(arena, all, sampled.values.items[i]);
    return usual_values(arena, relation, sample);
}
