/* The names of the kinds of chart, in options and in questions. */
#include "insight/chart.h"

#include "base/text.h"

enum { LONGEST_NAME = 4 /* words */ };

static const struct {
    const char *name, *title;
    const char *synonyms;
} KINDS[] = {
    [CHART_NUMBER] = {"number", "a number card", "number_card card kpi metric"},
    [CHART_BAR] = {"bar", "a bar chart", "column"},
    [CHART_STACKED_BAR] = {"stacked_bar", "a stacked bar chart", "stacked stacked_column"},
    [CHART_LINE] = {"line", "a line chart", "sparkline"},
    [CHART_AREA] = {"area", "an area chart", "stacked_area"},
    [CHART_PIE] = {"pie", "a pie chart", ""},
    [CHART_DONUT] = {"donut", "a donut chart", "doughnut"},
    [CHART_SCATTER] = {"scatter", "a scatter plot", "scatterplot"},
    [CHART_HISTOGRAM] = {"histogram", "a histogram", ""},
    [CHART_RADAR] = {"radar", "a radar chart", "spider"},
    [CHART_RADIAL_BAR] = {"radial_bar", "a radial bar chart", "radial"},
    [CHART_BAR_LINE] = {"bar_line", "a bar chart with a line",
                        "bar_with_line bar_with_a_line bar_and_line combo"},
    [CHART_AUTOMATIC] = {"auto", "a chart", "automatic"},
};

const char *chart_kind_name(ChartKind kind)
{
    return KINDS[kind].name;
}

const char *chart_kind_title(ChartKind kind)
{
    return KINDS[kind].title;
}

static bool find_kind(ChartKind *out, const char *name)
{
    for (ChartKind kind = 0; kind <= CHART_AUTOMATIC; kind++) {
        if (text_equal(name, KINDS[kind].name) || text_in_words(name, KINDS[kind].synonyms)) {
            *out = kind;
            return true;
        }
    }
    return false;
}

bool chart_kind_named(ChartKind *out, const char *name, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    StringList words = text_words(arena, name);
    if (find_kind(out, text_join(arena, &words, "_")))
        return true;
    StringList names = {0};
    for (ChartKind kind = 0; kind < CHART_AUTOMATIC; kind++)
        VEC_PUSH(arena, &names, KINDS[kind].name);
    error_set(error, ERROR_USAGE, "unknown kind of chart \"%s\"", text_excerpt(arena, name, 60));
    return error_hint(error, "%s", text_suggest(arena, name, &names, "kinds"));
}

static bool word_is(const StringList *words, size_t at, const char *choices)
{
    return at < words->count && text_in_words(words->items[at], choices);
}

/* The kind that the words just before `end` name. The longest name wins: "stacked bar", not "bar".
 * Returns where it starts, or `end`. */
static size_t kind_before(ChartKind *out, Arena *arena, const StringList *words, size_t end)
{
    for (size_t start = end - MIN(end, LONGEST_NAME); start < end; start++) {
        StringList name = {.items = words->items + start, .count = end - start};
        if (find_kind(out, text_join(arena, &name, "_")))
            return start;
    }
    return end;
}

/* "Line", "area" and "pie" are also things in databases, so a name counts only before "chart", or
 * as in "…, as a pie". */
static bool names_kind(ChartKind *out, Arena *arena, const StringList *words, size_t at)
{
    if (word_is(words, at, "chart charts graph graphs plot diagram"))
        return kind_before(out, arena, words, at) < at;
    if (word_is(words, at, "histogram scatterplot sparkline"))
        return find_kind(out, words->items[at]);
    bool is_last = at + 1 == words->count;
    if (!is_last || word_is(words, at, "number metric column card"))
        return word_is(words, at, "card") && word_is(words, at - 1, "number kpi") &&
               find_kind(out, "card");
    size_t start = kind_before(out, arena, words, at + 1);
    return start <= at && word_is(words, start - 1, "a an") && word_is(words, start - 2, "as");
}

static bool asks_for_any(const StringList *words, size_t at)
{
    if (word_is(words, at + 1, "of") && word_is(words, at + 2, "accounts land"))
        return false;
    return word_is(words, at, "visualize visualise") ||
           (word_is(words, at, "chart graph plot") &&
            (at == 0 || word_is(words, at - 1, "a and then please you")));
}

bool chart_kind_in_question(ChartKind *out, const char *question)
{
    g_autoptr(Arena) arena = arena_new();
    StringList words = text_words(arena, question);
    bool asks = false;
    for (size_t at = 0; at < words.count; at++) {
        if (names_kind(out, arena, &words, at))
            return true;
        asks = asks || asks_for_any(&words, at);
    }
    *out = CHART_AUTOMATIC;
    return asks;
}
