/* The examples are made of the team's own names, and differ in shape: a small model copies the
 * values of a lone example into every request. */
#include "analyst/offer.h"

#include "base/embedded.h"
#include "base/json.h"
#include "base/terms.h"
#include "base/text.h"
#include "semantic/glossary_words.h"
#include "semantic/names.h"

static void add_example(GString *text, Arena *arena, const char *question, const Metric *metric,
                        json_t *parts)
{
    json_t *request = json_pack("{s[s]}", "metrics", metric->name);
    json_object_update_new(request, parts);
    const json_t *reply =
        json_adopt(arena, json_pack("{ss, so}", "action", "metrics", "request", request));
    g_string_append_printf(text, "%s%s\n  %s", text->len ? "\n" : "", question,
                           json_text(arena, reply));
}

/* A listed column that the metric can be split by; one with listed values, if there is one. */
static Column *example_column(Arena *arena, const SemanticModel *model, const Metric *metric)
{
    MetricRequest request = {.metrics = {&metric, 1, 1}};
    RelationList reach = request_reach(arena, model, &request);
    Column *best = NULL;
    VEC_EACH (column, model->listed)
        if (relations_include(&reach, column->relation) && !request_defines_by(&request, column) &&
            (!best || (!best->valid_values.count && column->valid_values.count)))
            best = column;
    return best;
}

static const char *examples_for(Arena *arena, const SemanticModel *model, const Metric *first,
                                const Metric *last)
{
    GString *text = arena_string(arena);
    const char *name = name_fold(arena, first->name);
    Column *column = example_column(arena, model, first);
    add_example(text, arena, arena_printf(arena, "What is our %s?", name_fold(arena, last->name)),
                last, json_object());
    if (first->formula->measures.items[0].time)
        add_example(text, arena,
                    arena_printf(arena, "How did %s go from week to week last quarter?", name),
                    first, json_pack("{s[s], ss}", "by", "week", "period", "last quarter"));
    if (!column)
        return text->str;
    const char *dimension = dimension_text(arena, &(Dimension){.column = column});
    add_example(
        text, arena,
        arena_printf(arena, "Which %s has the highest %s?", name_fold(arena, column->name), name),
        first,
        json_pack("{s[s], ss+, si}", "by", dimension, "order", first->name, " desc", "limit", 1));
    if (column->valid_values.count)
        add_example(
            text, arena,
            arena_printf(arena, "How much %s came from %s?", name, column->valid_values.items[0]),
            first,
            json_pack("{s[s++]}", "filters", dimension, " = ", column->valid_values.items[0]));
    return text->str;
}

Offer offer_metrics(const Request *request, const MetricList *shown, const char *question)
{
    Arena *arena = request->task.arena;
    Offer offer = {.text = ""};
    MetricList usable = {0};
    VEC_EACH (metric, *shown) {
        if (metric->formula &&
            (!question || name_is_in(arena, question, metric->name, &metric->aliases))) {
            VEC_PUSH(arena, &usable, metric);
            VEC_PUSH(arena, &offer.metrics, metric->name);
        }
    }
    if (usable.count)
        offer.text = arena_printf(
            arena, "%s\n\n",
            embedded_fill(arena, "analyst/prompts/metrics.txt", "metrics",
                          text_join(arena, &offer.metrics, ", "), "examples",
                          examples_for(arena, &request->artifact->semantics, usable.items[0],
                                       usable.items[usable.count - 1]),
                          NULL));
    return offer;
}

/* Whether a metric of the request is worked out in some way that its own words or its form show. */
static bool accounts_for(Arena *arena, const MetricRequest *wanted, const char *word)
{
    VEC_EACH (metric, wanted->metrics) {
        const Formula *formula = metric->formula;
        const char *about =
            arena_printf(arena, "%s %s %s", metric->name, text_join(arena, &metric->aliases, " "),
                         text_or(metric->description, ""));
        bool is_derived =
            formula->measures.count > 1 || measure_is_shifted(&formula->measures.items[0]);
        if (is_derived || text_has_word(arena, about, word) ||
            (text_in_words(word, "average avg mean") && formula_is_call(formula, "AVG")))
            return true;
    }
    return false;
}

/* "The most refunds" and "how many refunds" count a table's rows, whatever metric shares its name.
 */
static bool counts_rows_at(const Request *request, const MetricRequest *wanted,
                           const StringList *words, size_t at)
{
    Arena *arena = request->task.arena;
    bool is_counted = text_in_words(words->items[at - 1], "many most fewest") ||
                      (at > 1 && text_equal(words->items[at - 2], "number") &&
                       text_equal(words->items[at - 1], "of"));
    VEC_EACH (metric, wanted->metrics)
        is_counted &=
            !formula_is_a_count(arena, metric->formula) && metric->formula->measures.count == 1;
    RelationList reach = is_counted ? request_reach(arena, &request->artifact->semantics, wanted)
                                    : (RelationList){0};
    VEC_EACH (table, reach)
        if (table_is_called(arena, table, words->items[at]))
            return true;
    return false;
}

static bool reads_column(const MetricRequest *wanted, const Column *column)
{
    bool reads = request_defines_by(wanted, column);
    VEC_EACH (dimension, wanted->by)
        reads |= dimension.column && dimension.column->relation == column->relation;
    VEC_EACH (filter, wanted->filters)
        reads |= filter.dimension.column == column;
    VEC_EACH (metric, wanted->metrics)
        VEC_EACH (measure, metric->formula->measures)
            VEC_EACH (use, measure.call.columns)
                reads |= use.column == column;
    return reads;
}

/* Whether the word names a listed value, or something to split by, that the request has no trace
 * of. */
static bool is_left_out(const Request *request, const MetricRequest *wanted,
                        const StringList *words, size_t at)
{
    g_autoptr(Arena) arena = arena_new();
    const char *word = words->items[at];
    bool splits = (at > 0 && text_in_words(words->items[at - 1], "by per each")) ||
                  (at > 1 && text_in_words(words->items[at - 2], "by per each"));
    VEC_EACH (metric, wanted->metrics)
        if (text_has_word(
                arena,
                arena_printf(arena, "%s %s", metric->name, text_join(arena, &metric->aliases, " ")),
                word))
            return false;
    bool is_named = false;
    VEC_EACH (column, request->artifact->semantics.listed) {
        if (!(splits && column_is_called(arena, column, word)) &&
            (terms_is_filler(word) || !glossary_value(arena, column, word)))
            continue;
        if (reads_column(wanted, column))
            return false;
        is_named = true;
    }
    return is_named || (splits && unit_named(word) && !wanted->by.count &&
                        text_in_words(words->items[at - 1], "by per each"));
}

bool offer_fits(const Request *request, const MetricRequest *wanted, const char *question,
                Error *error)
{
    static const char workings[] =
        "average avg mean median share percent percentage proportion fraction ratio growth "
        "cumulative running rolling difference minus never";
    Arena *arena = request->task.arena;
    StringList words = text_words(arena, question);
    if (wanted->limit && text_has_word(arena, question, "each within")) {
        error_set(error, ERROR_METRIC,
                  "a request ranks all its rows together, not within each group");
        return error_hint(error, "It needs SQL of its own.");
    }
    for (size_t i = 0; i < words.count; i++) {
        bool counts = i && counts_rows_at(request, wanted, &words, i);
        if (counts || is_left_out(request, wanted, &words, i) ||
            (text_in_words(words.items[i], workings) &&
             !accounts_for(arena, wanted, words.items[i]))) {
            error_set(error, ERROR_METRIC,
                      "the request for %s leaves out the %s\"%s\" that the question asks for",
                      wanted->metrics.items[0]->name, counts ? "count of " : "", words.items[i]);
            return error_hint(error, "If a request cannot say that, it needs SQL of its own.");
        }
    }
    return true;
}
