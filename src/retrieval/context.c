#include "retrieval/context.h"

#include "base/terms.h"
#include "base/text.h"
#include "retrieval/rank.h"
#include "retrieval/table_text.h"
#include "sql/printer.h"

/* At a cautious three bytes to a token, these add up to about 4,000 tokens. */
enum {
    SCHEMA_BYTES = 9000,
    DEFINITION_BYTES = 1800,
    EXAMPLE_BYTES = 900,
    VALUE_BYTES = 600,
    SEARCH_BYTES = 2400
};
enum { LARGEST_TABLE = SCHEMA_BYTES / 2, MOST_SAMPLED = 16, MOST_MISFITS = 8, MOST_EXAMPLES = 3 };
static const double SAMPLING_SECONDS = 2;

typedef struct {
    const Column *column;
    const ColumnValues *values;
} Mention;

typedef struct {
    const Request *request;
    Request sampling; /* with a deadline for all the samples together */
    Arena *arena;
    const char *question;
    StringList terms;
    VEC(Mention) mentions;
} Builder;

static void note_mentions(Builder *builder, const Relation *relation, const ColumnValues *values)
{
    VEC_EACH (column, relation->columns)
        if (values[column->index].mentioned.count)
            VEC_PUSH(builder->arena, &builder->mentions, (Mention){column, &values[column->index]});
}

/* When the question spells out the city 'York', 'York Road Depot' would only mislead. */
static bool is_outdone(const Builder *builder, const ColumnValues *values)
{
    VEC_EACH (other, builder->mentions)
        VEC_EACH (whole, other.values->mentioned)
            if (values->only_in_part && !other.values->only_in_part &&
                strstr(values->mentioned.items[0], whole))
                return true;
    return false;
}

static void append_mentions(const Builder *builder, GString *text)
{
    Arena *arena = builder->arena;
    const SqlDialect *dialect = builder->request->artifact->dialect;
    size_t start = text->len;
    VEC_EACH (mention, builder->mentions)
        if (text->len - start < VALUE_BYTES && !is_outdone(builder, mention.values))
            g_string_append_printf(
                text, "%s- %s.%s: %s\n",
                text->len == start ? "Stored values that the question may mean:\n" : "",
                sql_quote_relation(arena, dialect, mention.column->relation),
                sql_quote_name(arena, dialect, mention.column->name),
                quoted_values(arena, &mention.values->mentioned));
}

/* Takes relations in order while they fit, and writes them in the catalog's order, which is stable.
 */
static const char *write_tables(Builder *builder, RelationList *shown, const RelationList *ranked,
                                size_t room)
{
    const Artifact *artifact = builder->request->artifact;
    g_autoptr(GHashTable) texts = g_hash_table_new(NULL, NULL);
    size_t largest = ranked->count == 1 ? room : MIN(room, LARGEST_TABLE);
    for (size_t i = 0, misfits = 0; i < ranked->count && misfits < MOST_MISFITS; i++) {
        Relation *relation = ranked->items[i];
        const ColumnValues *values =
            i < MOST_SAMPLED ? values_sample(&builder->sampling, relation, builder->question)
                             : NULL;
        const char *text =
            table_text(builder->arena, artifact, relation, values, &builder->terms, largest);
        if (strlen(text) > room && i > 0) {
            misfits++;
            continue;
        }
        room -= MIN(strlen(text), room);
        g_hash_table_insert(texts, relation, (char *)text);
        VEC_PUSH(builder->arena, shown, relation);
        if (values)
            note_mentions(builder, relation, values);
    }
    GString *schema = arena_string(builder->arena);
    VEC_EACH (relation, artifact->catalog->relations)
        g_string_append(schema, text_or(g_hash_table_lookup(texts, relation), ""));
    return schema->str;
}

static size_t shared_terms(const Builder *builder, const char *text)
{
    StringList terms = terms_of(builder->arena, text);
    size_t count = 0;
    VEC_EACH (term, terms)
        count += text_list_has(&builder->terms, term);
    return count;
}

/* Appends the entries under a heading: all of them in order if they fit, or else the most relevant.
 */
static void append_entries(const Builder *builder, GString *text, const char *heading,
                           const StringList *entries, size_t room, size_t most)
{
    size_t *relevance = ARENA_ARRAY(builder->arena, size_t, entries->count);
    bool all_fit = entries->count <= most && strlen(text_join(builder->arena, entries, "")) <= room;
    for (size_t i = 0; i < entries->count; i++)
        relevance[i] = all_fit ? 1 : shared_terms(builder, entries->items[i]);
    for (size_t taken = 0; taken < MIN(entries->count, most); taken++) {
        size_t best = 0;
        for (size_t i = 1; i < entries->count; i++)
            best = relevance[i] > relevance[best] ? i : best;
        if (relevance[best] == 0 || strlen(entries->items[best]) > room)
            return;
        g_string_append(g_string_append(text, taken ? "" : heading), entries->items[best]);
        room -= strlen(entries->items[best]);
        relevance[best] = 0;
    }
}

static const char *metric_entry(const Builder *builder, const Metric *metric)
{
    Arena *arena = builder->arena;
    GString *entry = g_string_append(arena_string(arena), metric->name);
    if (metric->aliases.count)
        g_string_append_printf(entry, " (%s)", text_join(arena, &metric->aliases, ", "));
    g_string_append_printf(entry, " = %s", metric_definition(arena, metric));
    if (metric->description &&
        !scope_hides_part_of(&builder->request->artifact->guard, metric->description))
        g_string_append_printf(entry, " -- %s", metric->description);
    return arena_printf(arena, "- %s\n", text_excerpt(arena, entry->str, 400));
}

static void append_definitions(const Builder *builder, GString *text)
{
    const SemanticModel *model = &builder->request->artifact->semantics;
    Arena *arena = builder->arena;
    StringList entries = {0};
    VEC_EACH (metric, model->metrics)
        VEC_PUSH(arena, &entries, metric_entry(builder, metric));
    VEC_EACH (join, model->joins)
        VEC_PUSH(arena, &entries,
                 arena_printf(arena, "- join on %s\n", text_excerpt(arena, join->on, 200)));
    append_entries(builder, text, "\nDefinitions:\n", &entries, DEFINITION_BYTES, SIZE_MAX);
}

static void append_examples(const Builder *builder, GString *text, const ExampleList *examples)
{
    StringList entries = {0};
    VEC_EACH (example, *examples)
        VEC_PUSH(builder->arena, &entries,
                 arena_printf(builder->arena, "- %s\n  %s\n", example->question, example->sql));
    append_entries(builder, text, "Examples from this team:\n", &entries, EXAMPLE_BYTES,
                   MOST_EXAMPLES);
}

static Builder new_builder(const Request *request, const char *question)
{
    Arena *arena = request->task.arena;
    Builder builder = {request, *request, arena, question, terms_of(arena, question), {0}};
    builder.sampling.task = task_within(&request->task, SAMPLING_SECONDS);
    return builder;
}

Context context_for_question(const Request *request, const char *question,
                             const ExampleList *examples)
{
    Builder builder = new_builder(request, question);
    Context context = {.metrics = request->artifact->semantics.metrics};
    RelationList ranked = rank_relations(builder.arena, request->artifact->catalog, &builder.terms);
    GString *stable = g_string_append(
        arena_string(builder.arena), write_tables(&builder, &context.shown, &ranked, SCHEMA_BYTES));
    context.left_out = ranked.count - context.shown.count;
    if (context.left_out)
        g_string_append_printf(stable, "-- %zu more tables are not shown\n", context.left_out);
    append_definitions(&builder, stable);
    GString *specific = arena_string(builder.arena);
    append_examples(&builder, specific, examples);
    append_mentions(&builder, specific);
    context.stable = stable->str;
    context.specific = specific->str;
    return context;
}

const char *context_search(const Request *request, const Context *context, const char *words)
{
    Builder builder = new_builder(request, words);
    RelationList ranked = rank_relations(builder.arena, request->artifact->catalog, &builder.terms);
    RelationList fresh = {0};
    for (size_t i = 0; i < ranked.count && fresh.count < MOST_MISFITS; i++) {
        bool was_shown = false;
        VEC_EACH (relation, context->shown)
            was_shown |= relation == ranked.items[i];
        /* The best match is written again, since these words may bring out other columns of it. */
        if (i == 0 || !was_shown)
            VEC_PUSH(builder.arena, &fresh, ranked.items[i]);
    }
    return write_tables(&builder, &(RelationList){0}, &fresh, SEARCH_BYTES);
}
