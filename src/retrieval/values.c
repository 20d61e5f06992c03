#include "retrieval/values.h"

#include "base/terms.h"
#include "base/text.h"
#include "query/personal.h"
#include "query/query.h"
#include "sql/printer.h"

#include <stdlib.h>

enum {
    SAMPLE_ROWS = 1000,
    SEARCH_ROWS = 100 * 1000,
    MOST_COLUMNS = 40,
    LONGEST_VALUE = 60,
    MOST_USUAL = 12,
    MOST_MENTIONED = 4,
    MOST_INDEXED = 300, /* of one column */
    MOST_PHRASES = 100,
    LONGEST_PHRASE = 4, /* in words */
};
static const double SAMPLE_SECONDS = 0.5;

typedef struct {
    const Request *request;
    Arena *arena;
    const Relation *relation;
    const char *question; /* folded */
    StringList clues;     /* its words that name nothing in the table's schema */
    ColumnList columns;   /* those sampled */
    ColumnList to_search; /* those with more values than the sample could show */
    ColumnValues *values;
    StringList *indexed; /* NULL unless the sample is for an index */
} Sampler;

static const char *fold(Arena *arena, const char *text)
{
    return arena_adopt(arena, g_str_is_ascii(text) ? g_ascii_strdown(text, -1)
                                                   : g_utf8_casefold(text, -1));
}

static bool is_worth_sampling(const Request *request, const Column *column)
{
    TypeKind kind = column->type.kind;
    bool form_varies =
        type_is_dated(kind) && !(request->artifact->dialect->syntax & SYNTAX_TYPED_LITERALS);
    return (kind == TYPE_TEXT || kind == TYPE_UNKNOWN || form_varies) &&
           column_is_readable(column) && !column->hidden;
}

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

static const char *as_text(const Sampler *sampler, const Column *column)
{
    return arena_printf(
        sampler->arena, "CAST(%s AS TEXT)",
        sql_quote_name(sampler->arena, sampler->request->artifact->dialect, column->name));
}

static bool peek(ResultSet *out, Statement *statement, const Sampler *sampler, const char *sql,
                 size_t max_rows)
{
    Error ignored;
    return query_prepare_own(statement, sampler->request, sql, &ignored) &&
           query_peek(out, sampler->request, statement, max_rows, SAMPLE_SECONDS, &ignored);
}

static const char *table_name(const Sampler *sampler)
{
    return sql_quote_relation(sampler->arena, sampler->request->artifact->dialect,
                              sampler->relation);
}

static int alphabetically(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* The column's short values, each once. */
static StringList distinct_values(Arena *arena, const ResultSet *sample, size_t index,
                                  size_t *present, bool *has_long)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    StringList values = {0};
    VEC_EACH (row, sample->rows) {
        const char *text = row[index].text;
        *present += row[index].kind != VALUE_NULL;
        if (row[index].kind == VALUE_NULL || !g_hash_table_add(seen, (char *)text))
            continue;
        if (row[index].length > LONGEST_VALUE)
            *has_long = true;
        else
            VEC_PUSH(arena, &values, text);
    }
    return values;
}

static void mention(const Sampler *sampler, ColumnValues *found, const char *value)
{
    if (found->mentioned.count < MOST_MENTIONED && !text_list_has(&found->mentioned, value) &&
        !privacy_shows_in_value(value))
        VEC_PUSH(sampler->arena, &found->mentioned, value);
}

/* Whole values first. Failing those, the few that share a telling word with the question. */
static void find_mentions(const Sampler *sampler, ColumnValues *found, const StringList *values,
                          bool whole_only)
{
    g_autoptr(Arena) scratch = arena_new();
    StringList partial = {0};
    VEC_EACH (value, *values) {
        const char *folded = fold(scratch, value);
        if (terms_contain(sampler->question, folded) && strlen(folded) > 1 &&
            !terms_is_filler(folded))
            mention(sampler, found, value);
        for (size_t i = 0; !whole_only && i < sampler->clues.count; i++)
            if (terms_contain(folded, sampler->clues.items[i]))
                VEC_PUSH(scratch, &partial, value);
    }
    found->only_in_part =
        !found->mentioned.count && partial.count && partial.count <= MOST_MENTIONED;
    if (found->only_in_part)
        VEC_EACH (value, partial)
            mention(sampler, found, value);
}

static bool looks_like_date(const Column *column, const char *value)
{
    size_t lead = strspn(value, "0123456789");
    bool has_date_shape = lead > 0 && lead <= 4 && value[lead] && strchr("-/", value[lead]) &&
                          strchr(value + lead + 1, value[lead]) &&
                          (strlen(value) <= 10 || strchr(value, ':'));
    return type_is_dated(column->type.kind) || has_date_shape;
}

static void study_column(Sampler *sampler, const ResultSet *sample, size_t index, Privacy privacy)
{
    Column *column = sampler->columns.items[index];
    ColumnValues *found = &sampler->values[column->index];
    size_t present = 0;
    bool has_long = false;
    StringList values = distinct_values(sampler->arena, sample, index, &present, &has_long);
    if (values.count && looks_like_date(column, values.items[0])) {
        found->example = values.items[0];
        return;
    }
    VEC_EACH (value, values)
        if (privacy_shows_in_value(value))
            return;
    bool is_name = privacy == PRIVACY_NAME;
    if (!is_name && !has_long && values.count > 0 && values.count <= MOST_USUAL &&
        present > values.count) {
        qsort(values.items, values.count, sizeof *values.items, alphabetically);
        found->usual = values;
        found->may_have_more = sample->truncated;
    }
    if (sampler->indexed) {
        for (size_t i = 0; !is_name && i < MIN(values.count, MOST_INDEXED); i++)
            VEC_PUSH(sampler->arena, sampler->indexed, values.items[i]);
        return;
    }
    find_mentions(sampler, found, &values, is_name || has_long);
    if (sample->truncated && !has_long && found->mentioned.count == 0)
        VEC_PUSH(sampler->arena, &sampler->to_search, column);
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
    StringList phrases = phrases_of(sampler);
    StringList parts = {0};
    VEC_EACH (column, sampler->to_search)
        VEC_PUSH(arena, &parts,
                 arena_printf(arena,
                              "SELECT DISTINCT %zu, v FROM (SELECT %s AS v FROM %s LIMIT %d) AS "
                              "head WHERE LOWER(v) IN (%s)",
                              column->index, as_text(sampler, column), table_name(sampler),
                              SEARCH_ROWS, text_join(arena, &phrases, ", ")));
    ResultSet found;
    Statement statement;
    if (parts.count && phrases.count && sampler->clues.count &&
        peek(&found, &statement, sampler, text_join(arena, &parts, " UNION ALL "), MOST_PHRASES))
        VEC_EACH (row, found.rows)
            mention(sampler, &sampler->values[(size_t)value_to_double(&row[0])], row[1].text);
}

static const ColumnValues *take_sample(const Request *request, const Relation *relation,
                                       const char *question, StringList *indexed)
{
    Arena *arena = request->task.arena;
    Sampler sampler = {.request = request,
                       .arena = arena,
                       .relation = relation,
                       .question = fold(arena, question),
                       .clues = clues_for(arena, relation, question),
                       .indexed = indexed,
                       .values = ARENA_ARRAY(arena, ColumnValues, relation->columns.count)};
    StringList items = {0};
    VEC_EACH (column, relation->columns) {
        if (items.count < MOST_COLUMNS && is_worth_sampling(request, column)) {
            VEC_PUSH(arena, &sampler.columns, column);
            VEC_PUSH(arena, &items,
                     arena_printf(arena, "SUBSTR(%s, 1, %d)", as_text(&sampler, column),
                                  LONGEST_VALUE + 1));
        }
    }
    const char *sql =
        arena_printf(arena, "SELECT %s FROM %s LIMIT %d", text_join(arena, &items, ", "),
                     table_name(&sampler), SAMPLE_ROWS + 1);
    ResultSet sample;
    Statement statement;
    if (items.count == 0 || !peek(&sample, &statement, &sampler, sql, SAMPLE_ROWS))
        return sampler.values;
    VEC_EACH (field, statement.tree->fields) {
        Privacy privacy = privacy_of_field(arena, field);
        if (privacy != PRIVACY_SECRET)
            study_column(&sampler, &sample, field->index, privacy);
    }
    search_further(&sampler);
    return sampler.values;
}

const ColumnValues *values_sample(const Request *request, const Relation *relation,
                                  const char *question)
{
    return take_sample(request, relation, question, NULL);
}

const ColumnValues *values_for_index(StringList *all, const Request *request,
                                     const Relation *relation)
{
    return take_sample(request, relation, "", all);
}
