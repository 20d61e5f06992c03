#include "retrieval/context.h"

#include "base/terms.h"
#include "base/text.h"
#include "retrieval/sample.h"
#include "retrieval/search.h"
#include "retrieval/table_text.h"
#include "sql/printer.h"

/* At a cautious three bytes to a token, these and SCHEMA_BYTES add up to about 4,000 tokens. */
enum { DEFINITION_BYTES = 1800, EXAMPLE_BYTES = 900, VALUE_BYTES = 600, SEARCH_BYTES = 2400 };
enum { MOST_SAMPLED = 16, MOST_MISFITS = 8, MOST_EXAMPLES = 3, LEAST_SHARE = 700 };
enum { MOST_READ_IN_WAREHOUSE = 4 };
static const double SAMPLING_SECONDS = 2;

typedef struct {
    const Column *column;
    const ColumnValues *values;
} Mention;

typedef struct {
    const Request *request;
    Arena *arena;
    Search search;
    StringList terms;
    VoteList votes;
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
                quoted_values(arena, dialect, &mention.values->mentioned));
}

/* The less likely a table is to be needed, the less room it may take from the others. */
static size_t share_of(const Builder *builder, size_t place, size_t room)
{
    size_t even = room / (builder->search.relations.count - place);
    size_t share =
        builder->search.is_large ? MAX(LARGEST_TABLE / (place + 1), LEAST_SHARE) : LARGEST_TABLE;
    return MIN(MAX(even, share), MAX(room, LEAST_SHARE));
}

/* Takes relations in order while they fit, and writes them in the catalog's order, which is stable.
 */
static const char *write_tables(Builder *builder, RelationList *shown, const RelationList *ranked,
                                size_t room)
{
    const Artifact *artifact = builder->request->artifact;
    if (request_is_on_warehouse(builder->request) && *builder->search.question)
        sample_side_by_side(builder->request, ranked, MOST_READ_IN_WAREHOUSE);
    Request sampling = *builder->request;
    sampling.task = task_within(&sampling.task, SAMPLING_SECONDS);
    g_autoptr(GHashTable) texts = g_hash_table_new(NULL, NULL);
    for (size_t i = 0, misfits = 0; i < ranked->count && misfits < MOST_MISFITS; i++) {
        Relation *relation = ranked->items[i];
        const ColumnValues *values =
            i < MOST_SAMPLED ? values_sample(&sampling, relation, builder->search.question) : NULL;
        const char *text = table_text(builder->arena, artifact, relation, values, &builder->terms,
                                      share_of(builder, i, room));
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
    VEC_EACH (relation, builder->search.relations)
        g_string_append(schema, text_or(g_hash_table_lookup(texts, relation), ""));
    return schema->str;
}

/* A few small tables are all sampled and shown, so their order does not matter; but on a
 * warehouse only the likeliest are read. */
static const char *write_schema(Builder *builder, RelationList *shown)
{
    Search *search = &builder->search;
    if (!search->is_large && search->relations.count <= MOST_SAMPLED &&
        !request_is_on_warehouse(builder->request)) {
        const char *whole = write_tables(builder, shown, &search->relations, SCHEMA_BYTES);
        if (shown->count == search->relations.count)
            return whole;
        shown->count = builder->mentions.count = 0; /* their values took too much room */
    }
    RelationList ranked = search_relations(search, &builder->votes);
    return write_tables(builder, shown, &ranked, SCHEMA_BYTES);
}

/* All the entries in order if they fit; or else the most relevant that do, judged by `texts`. */
static HitList choose_entries(Builder *builder, const StringList *entries, const StringList *texts,
                              size_t room, size_t most)
{
    size_t size = 0;
    VEC_EACH (entry, *entries)
        size += strlen(entry);
    bool all_fit = entries->count <= most && size <= room;
    /* On a large schema even a few are ranked, since they vote for their tables. */
    HitList hits = texts->count && (!all_fit || builder->search.is_large)
                       ? search_texts(&builder->search, texts)
                       : (HitList){0};
    HitList chosen = {0};
    if (all_fit) {
        chosen = (HitList){ARENA_ARRAY(builder->arena, Hit, entries->count), entries->count,
                           entries->count};
        for (size_t i = 0; i < entries->count; i++)
            chosen.items[i].number = i;
        VEC_EACH (hit, hits)
            chosen.items[hit.number] = hit;
        return chosen;
    }
    VEC_EACH (hit, hits) {
        size_t length = strlen(entries->items[hit.number]);
        if (chosen.count < most && length <= room) {
            VEC_PUSH(builder->arena, &chosen, hit);
            room -= length;
        }
    }
    return chosen;
}

static void vote_for(Builder *builder, const char *table, const Hit *hit)
{
    const Relation *relation = table && hit->coverage > 0
                                   ? catalog_find(builder->request->artifact->catalog, table)
                                   : NULL;
    if (relation)
        VEC_PUSH(builder->arena, &builder->votes, (Vote){relation, hit->coverage});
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

static const char *metric_meaning(const Builder *builder, const Metric *metric)
{
    const char *description = text_or(metric->description, "");
    bool is_hidden = scope_hides_part_of(&builder->request->artifact->guard, description);
    return arena_printf(builder->arena, "%s %s %s", metric->name,
                        text_join(builder->arena, &metric->aliases, ", "),
                        is_hidden ? "" : description);
}

static const char *write_metrics(Builder *builder, MetricList *shown, size_t room)
{
    const MetricList *metrics = &builder->request->artifact->semantics.metrics;
    StringList entries = {0};
    StringList meanings = {0};
    VEC_EACH (metric, *metrics) {
        VEC_PUSH(builder->arena, &entries, metric_entry(builder, metric));
        VEC_PUSH(builder->arena, &meanings, metric_meaning(builder, metric));
    }
    HitList chosen = choose_entries(builder, &entries, &meanings, room, SIZE_MAX);
    GString *text = arena_string(builder->arena);
    VEC_EACH (hit, chosen) {
        Metric *metric = metrics->items[hit.number];
        g_string_append(text, metric_entry(builder, metric));
        VEC_PUSH(builder->arena, shown, metric);
        vote_for(builder, metric->table, &hit);
        VEC_EACH (table, metric->tables)
            vote_for(builder, table, &hit);
    }
    return text->str;
}

static const char *join_entry(Arena *arena, const JoinNotes *join)
{
    return arena_printf(arena, "- join on %s\n", text_excerpt(arena, join->on, 200));
}

/* Joins may keep a third of the room for definitions. */
static size_t room_for_metrics(const Builder *builder)
{
    const SemanticModel *model = &builder->request->artifact->semantics;
    size_t joins = 0;
    for (size_t i = 0; i < model->joins.count && joins < DEFINITION_BYTES / 3; i++)
        joins += strlen(join_entry(builder->arena, model->joins.items[i]));
    return DEFINITION_BYTES - MIN(joins, DEFINITION_BYTES / 3);
}

static size_t place_of(const Builder *builder, const RelationList *shown, const char *table)
{
    const Relation *relation = catalog_find(builder->request->artifact->catalog, table);
    size_t place = 0;
    while (place < shown->count && shown->items[place] != relation)
        place++;
    return place;
}

/* The joins between tables that are shown, those of the likeliest tables first. */
static const char *write_joins(const Builder *builder, const RelationList *shown, size_t room)
{
    const SemanticModel *model = &builder->request->artifact->semantics;
    double *scores = ARENA_ARRAY(builder->arena, double, model->joins.count);
    for (size_t i = 0; i < model->joins.count; i++) {
        size_t left = place_of(builder, shown, model->joins.items[i]->left);
        size_t right = place_of(builder, shown, model->joins.items[i]->right);
        scores[i] = (double)(shown->count - MAX(left, right));
    }
    IndexList order = rank_order(builder->arena, scores, model->joins.count);
    const char **entries = ARENA_ARRAY(builder->arena, const char *, model->joins.count);
    for (size_t i = 0; i < order.count && scores[order.items[i]] > 0; i++) {
        const char *entry = join_entry(builder->arena, model->joins.items[order.items[i]]);
        if (strlen(entry) <= room) {
            entries[order.items[i]] = entry;
            room -= strlen(entry);
        }
    }
    GString *text = arena_string(builder->arena);
    for (size_t i = 0; i < model->joins.count; i++)
        g_string_append(text, text_or(entries[i], ""));
    return text->str;
}

/* Any name in the query that a table has is taken for that table; a stray vote does little harm. */
static void vote_for_tables_in(Builder *builder, const char *sql, const Hit *hit)
{
    g_auto(GStrv) names = g_strsplit_set(sql, " \t\r\n,;()\"`", -1);
    for (char **name = names; *name; name++)
        vote_for(builder, text_or(*name, NULL), hit);
}

static const char *example_entry(Arena *arena, const Example *example)
{
    return arena_printf(arena, "- %s\n  %s\n", example->question, example->sql);
}

static GString *write_examples(Builder *builder, const ExampleList *examples)
{
    StringList entries = {0};
    StringList questions = {0};
    VEC_EACH (example, *examples) {
        VEC_PUSH(builder->arena, &entries, example_entry(builder->arena, example));
        VEC_PUSH(builder->arena, &questions, example->question);
    }
    HitList chosen = choose_entries(builder, &entries, &questions, EXAMPLE_BYTES, MOST_EXAMPLES);
    GString *text = g_string_append(arena_string(builder->arena),
                                    chosen.count ? "Examples from this team:\n" : "");
    VEC_EACH (hit, chosen) {
        g_string_append(text, example_entry(builder->arena, examples->items[hit.number]));
        vote_for_tables_in(builder, examples->items[hit.number]->sql, &hit);
    }
    return text;
}

static Builder new_builder(const Request *request, const char *question, bool may_download)
{
    Arena *arena = request->task.arena;
    return (Builder){.request = request,
                     .arena = arena,
                     .search = search_new(request, question, may_download),
                     .terms = terms_of(arena, question)};
}

Context context_for_question(const Request *request, const char *question,
                             const ExampleList *examples)
{
    Builder builder = new_builder(request, question, true);
    Context context = {0};
    const char *metrics = write_metrics(&builder, &context.metrics, room_for_metrics(&builder));
    GString *specific = write_examples(&builder, examples);
    GString *stable =
        g_string_append(arena_string(builder.arena), write_schema(&builder, &context.shown));
    context.left_out = builder.search.relations.count - context.shown.count;
    if (context.left_out)
        g_string_append_printf(stable, "-- %zu more tables are not shown\n", context.left_out);
    const char *joins = write_joins(&builder, &context.shown, DEFINITION_BYTES - strlen(metrics));
    if (*metrics || *joins)
        g_string_append_printf(stable, "\nDefinitions:\n%s%s", metrics, joins);
    append_mentions(&builder, specific);
    context.stable = stable->str;
    context.specific = specific->str;
    context.warnings = builder.search.warnings;
    return context;
}

const char *context_search(const Request *request, const Context *context, const char *words)
{
    Builder builder = new_builder(request, words, false);
    builder.search.uses_vectors &= context->warnings.count == 0; /* one failure is enough */
    RelationList ranked = search_relations(&builder.search, &builder.votes);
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

const char *context_tables(RelationList *shown, const Request *request,
                           const RelationList *relations, const char *words)
{
    Builder builder = new_builder(request, words, false);
    builder.search.relations = *relations;
    const char *tables = write_tables(&builder, shown, relations, SCHEMA_BYTES);
    const char *joins = write_joins(&builder, shown, DEFINITION_BYTES);
    return arena_printf(builder.arena, "%s%s%s", tables, *joins ? "\nDefinitions:\n" : "", joins);
}
