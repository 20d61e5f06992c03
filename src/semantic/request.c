#include "semantic/request.h"

#include "base/text.h"
#include "semantic/names.h"

enum { MOST_ENTRIES = 32 };

typedef struct {
    Arena *arena;
    const SemanticModel *model;
    const Catalog *catalog;
    MetricRequest *request;
    RelationList reach;
    Error *error;
} Reader;

static const char *unquoted(Arena *arena, const char *text)
{
    char *value = g_strstrip(arena_strdup(arena, text));
    size_t length = strlen(value);
    if (length < 2 || !strchr("'\"", *value) || value[length - 1] != *value)
        return value;
    GString *inner = g_string_append_len(arena_string(arena), value + 1, (gssize)length - 2);
    g_string_replace(inner, *value == '"' ? "\"\"" : "''", *value == '"' ? "\"" : "'", 0);
    return inner->str;
}

/* The entries of lists with commas. A comma within quotes is part of its entry. */
static StringList entries_of(Arena *arena, const StringList *lists)
{
    StringList entries = {0};
    g_autoptr(GRegex) entry =
        g_regex_new("\\s*('([^']|'')*+'|\"([^\"]|\"\")*+\")\\s*(?=,|$)|[^,]*[^,\\s]", 0, 0, NULL);
    VEC_EACH (list, *lists) {
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(entry, list, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL))
            VEC_PUSH(arena, &entries,
                     unquoted(arena, arena_adopt(arena, g_match_info_fetch(match, 0))));
    }
    return entries;
}

static bool read_metric(const Reader *reader, const char *name)
{
    Arena *arena = reader->arena;
    const char *phrase = name_fold(arena, name);
    StringList names = {0};
    MetricList found = {0};
    VEC_EACH (metric, reader->model->metrics) {
        VEC_PUSH(arena, &names, metric->name);
        if (text_equal(metric->name, name)) {
            found = (MetricList){0};
            VEC_PUSH(arena, &found, metric);
            break;
        }
        if (metric_is_called(arena, metric, phrase))
            VEC_PUSH(arena, &found, metric);
    }
    if (found.count > 1)
        return error_set(reader->error, ERROR_UNKNOWN_NAME, "\"%s\" may mean the metric %s or %s",
                         name, found.items[0]->name, found.items[1]->name);
    if (found.count == 0) {
        error_set(reader->error, ERROR_UNKNOWN_NAME, "there is no metric \"%s\"", name);
        return error_hint(reader->error, "%s",
                          text_or(text_suggest(arena, name, &names, "metrics"),
                                  "Define metrics in a semantic model."));
    }
    const Metric *metric = found.items[0];
    if (!metric->formula) {
        error_set(reader->error, ERROR_METRIC, "metric \"%s\" cannot be compiled: %s", metric->name,
                  metric->why_not);
        return error_hint(reader->error, "Write SQL for it, or mend its definition.");
    }
    VEC_EACH (taken, reader->request->metrics)
        if (taken == metric)
            return true;
    VEC_PUSH(arena, &reader->request->metrics, metric);
    return true;
}

static bool refuse_column(const Reader *reader, const char *name, const ColumnList *found)
{
    Arena *arena = reader->arena;
    StringList names = {0};
    VEC_EACH (column, *found)
        VEC_PUSH(arena, &names, dimension_text(arena, &(Dimension){.column = column}));
    if (names.count) {
        error_set(reader->error, ERROR_UNKNOWN_NAME, "\"%s\" may mean more than one column", name);
        return error_hint(reader->error, "Write %s.", text_join(arena, &names, " or "));
    }
    VEC_EACH (table, reader->reach)
        VEC_EACH (column, table->columns)
            if (column_is_readable(column) && !column->hidden &&
                !text_list_has(&names, column->name))
                VEC_PUSH(arena, &names, column->name);
    error_set(reader->error, ERROR_UNKNOWN_NAME, "there is no column \"%s\" that can be read",
              name);
    return error_hint(reader->error, "%s", text_suggest(arena, name, &names, "columns"));
}

/* "[way.]table.column", where the table may have its schema. Returns NULL if it is not that. */
static Column *qualified_column(StringList *via, const Reader *reader, const char *name)
{
    char **parts =
        arena_defer(reader->arena, (GDestroyNotify)g_strfreev, g_strsplit(name, ".", MOST_ENTRIES));
    size_t count = g_strv_length(parts);
    Relation *in_schema =
        count > 2 ? catalog_find(reader->catalog, arena_printf(reader->arena, "%s.%s",
                                                               parts[count - 3], parts[count - 2]))
                  : NULL;
    Relation *table =
        in_schema || count < 2 ? in_schema : catalog_find(reader->catalog, parts[count - 2]);
    Column *column = table ? relation_find_column(table, parts[count - 1]) : NULL;
    for (size_t i = 0; column && i + (in_schema ? 3 : 2) < count; i++)
        VEC_PUSH(reader->arena, via, parts[i]);
    return column && column_is_readable(column) ? column : NULL;
}

static bool read_column(Dimension *out, const Reader *reader, const char *name)
{
    if ((out->column = qualified_column(&out->via, reader, name)))
        return true;
    const char *phrase = name_fold(reader->arena, name);
    ColumnList found = columns_called(reader->arena, &reader->reach, phrase);
    /* One that is out of reach is taken all the same, so that the compiler can say why. */
    if (found.count == 0)
        found = columns_called(reader->arena, &reader->catalog->relations, phrase);
    found.count = MIN(found.count, 4);
    out->column = found.count == 1 ? found.items[0] : NULL;
    return out->column || refuse_column(reader, name, &found);
}

static bool read_dimension(const Reader *reader, const char *text)
{
    const char *colon = strrchr(text, ':');
    Dimension dimension = {.grain = unit_named(colon ? colon + 1 : text)};
    const char *name = colon && dimension.grain
                           ? arena_strndup(reader->arena, text, (size_t)(colon - text))
                           : text;
    if ((colon || !dimension.grain) && !read_column(&dimension, reader, name))
        return false;
    VEC_EACH (taken, reader->request->by) {
        if (text_equal(dimension_text(reader->arena, &taken),
                       dimension_text(reader->arena, &dimension)))
            return true;
        if (!taken.column && !dimension.column)
            return error_set(reader->error, ERROR_METRIC,
                             "a request has one grain, not both %s and %s", unit_name(taken.grain),
                             text);
    }
    VEC_PUSH(reader->arena, &reader->request->by, dimension);
    return true;
}

static const struct {
    const char *spelling;
    SqlOp test;
    bool negated, takes_list;
} TESTS[] = {
    {"=", OP_IN, false, false},
    {"!=", OP_IN, true, false},
    {"in", OP_IN, false, true},
    {"not in", OP_IN, true, true},
    {"<", OP_LESS, false, false},
    {"<=", OP_LESS_EQUAL, false, false},
    {">", OP_GREATER, false, false},
    {">=", OP_GREATER_EQUAL, false, false},
    {"is null", OP_IS_NULL, false, false},
    {"is not null", OP_IS_NULL, true, false},
    {"<>", OP_IN, true, false},
    {"==", OP_IN, false, false},
};

/* A value in the case in which the model lists it. */
static const char *as_listed(Arena *arena, const Column *column, const char *value)
{
    if (column && !text_list_has(&column->valid_values, value))
        VEC_EACH (valid, column->valid_values)
            if (text_equal(name_fold(arena, valid), name_fold(arena, value)))
                return valid;
    return value;
}

/* In "kind = video AND status = new", all that follows the first sign would pass for a value. */
static bool check_single(const Reader *reader, const char *text, const char *value)
{
    if (!g_regex_match_simple("^(?:'[^']*'|\"[^\"]*\"|[^'\"])*?\\s(?:and|or)\\s+[\\w. "
                              "]+?(?:[=<>]|!=|\\sin\\s*\\(|\\sis\\s+(?:not\\s+)?null)",
                              value, G_REGEX_CASELESS, 0))
        return true;
    error_set(reader->error, ERROR_METRIC, "the filter \"%s\" has more than one condition",
              text_excerpt(reader->arena, text, 80));
    return error_hint(reader->error, "Give each as a filter of its own; all must hold. For either "
                                     "of two values, write \"tier in (gold, silver)\".");
}

static bool read_filter(const Reader *reader, const char *text)
{
    Arena *arena = reader->arena;
    g_auto(GStrv) parts =
        g_regex_split_simple("^\\s*(.+?)\\s*(?|(<=|>=|<>|!=|==|=|<|>)\\s*(.+?)|\\s((?:not "
                             ")?in)\\s*\\((.+)\\)|\\s(is (?:not )?null)())\\s*$",
                             text, G_REGEX_CASELESS | G_REGEX_DOTALL, 0);
    if (g_strv_length(parts) < 4) {
        error_set(reader->error, ERROR_METRIC, "cannot read the filter \"%s\"",
                  text_excerpt(arena, text, 80));
        return error_hint(reader->error, "Write it as \"tier = gold\", \"tier != gold\", \"tier in "
                                         "(gold, silver)\", \"price >= 10\" or \"tier is null\".");
    }
    if (!check_single(reader, text, parts[3]))
        return false;
    size_t test = 0;
    while (!text_equal_folded(parts[2], TESTS[test].spelling))
        test++;
    Filter filter = {.test = TESTS[test].test, .negated = TESTS[test].negated};
    if (filter.test == OP_IN && text_equal_folded(parts[3], "null"))
        filter.test = OP_IS_NULL;
    VEC_EACH (metric, reader->request->metrics)
        filter.metric =
            metric_is_called(arena, metric, name_fold(arena, parts[1])) ? metric : filter.metric;
    if (!filter.metric && !read_column(&filter.dimension, reader, parts[1]))
        return false;
    StringList values = TESTS[test].takes_list && filter.test == OP_IN
                            ? entries_of(arena, TEXTS(parts[3]))
                            : (StringList){0};
    if (!TESTS[test].takes_list && filter.test != OP_IS_NULL)
        VEC_PUSH(arena, &values, unquoted(arena, parts[3]));
    /* Beside the listed spelling, another is meant as it stands. */
    VEC_EACH (value, values) {
        const char *listed = as_listed(arena, filter.dimension.column, value);
        VEC_PUSH(arena, &filter.values, text_list_has(&values, listed) ? value : listed);
    }
    VEC_PUSH(arena, &reader->request->filters, filter);
    return values.count || filter.test == OP_IS_NULL ||
           error_set(reader->error, ERROR_METRIC, "the filter \"%s\" lists no value", text);
}

static bool is_called(Arena *arena, const Dimension *dimension, const char *name)
{
    return text_equal_folded(name, dimension_text(arena, dimension)) ||
           (dimension->column &&
            column_is_called(arena, dimension->column, name_fold(arena, name)));
}

/* A metric sorts from the highest unless it says otherwise, and a dimension from the lowest. */
static bool read_sort(const Reader *reader, const char *text)
{
    Arena *arena = reader->arena;
    MetricRequest *request = reader->request;
    const char *last = strrchr(text, ' ');
    const char *direction =
        last && text_in_words(last + 1, "asc desc ascending descending") ? last + 1 : NULL;
    const char *name = arena_strndup(arena, text, direction ? (size_t)(last - text) : strlen(text));
    for (size_t i = request->by.count + request->metrics.count; i-- > 0;) {
        bool is_metric = i >= request->by.count;
        if (is_metric ? metric_is_called(arena, request->metrics.items[i - request->by.count],
                                         name_fold(arena, name))
                      : is_called(arena, &request->by.items[i], name)) {
            VEC_PUSH(arena, &request->order,
                     (Sort){i, direction ? g_ascii_tolower(*direction) == 'd' : is_metric});
            return true;
        }
    }
    error_set(reader->error, ERROR_UNKNOWN_NAME,
              "cannot sort by \"%s\", which is not in the request", name);
    return error_hint(reader->error,
                      "Sort by one of its metrics or dimensions, with asc or desc after it.");
}

static bool read_each(const Reader *reader, StringList entries,
                      bool (*read)(const Reader *, const char *))
{
    if (entries.count > MOST_ENTRIES)
        return error_set(reader->error, ERROR_LIMIT,
                         "a request may have %d each of metrics, dimensions and filters",
                         MOST_ENTRIES);
    VEC_EACH (entry, entries)
        if (!read(reader, entry))
            return false;
    return true;
}

static bool read_period(const Reader *reader, const char *text, const Calendar *calendar)
{
    const char *words = name_fold(reader->arena, text_or(text, "all"));
    if (text_equal(words, "all") || text_equal(words, "all time") ||
        period_read(&reader->request->period, words, calendar))
        return true;
    error_set(reader->error, ERROR_METRIC, "cannot read the period \"%s\"",
              text_excerpt(reader->arena, text, 80));
    return error_hint(reader->error,
                      "Write it as \"last month\", \"last 30 days\", \"2026\", \"Q3 2026\", "
                      "\"March 2026\", \"since 2026-03-01\" or \"2026-03-01 to 2026-03-15\".");
}

bool request_read(MetricRequest *out, Arena *arena, const SemanticModel *model,
                  const Catalog *catalog, const Calendar *calendar, const RequestWords *words,
                  Error *error)
{
    *out = (MetricRequest){.limit = words->limit};
    Reader reader = {arena, model, catalog, out, {0}, error};
    if (!read_each(&reader, entries_of(arena, &words->metrics), read_metric))
        return false;
    if (out->metrics.count == 0)
        return error_set(error, ERROR_METRIC, "the request names no metric");
    if (!text_is_empty(words->grain) && !unit_named(words->grain))
        return error_set(error, ERROR_METRIC,
                         "the grain must be day, week, month, quarter or year");
    reader.reach = request_surroundings(arena, model, out);
    return (text_is_empty(words->grain) || read_dimension(&reader, words->grain)) &&
           read_each(&reader, entries_of(arena, &words->by), read_dimension) &&
           read_each(&reader, words->filters, read_filter) &&
           read_period(&reader, words->period, calendar) &&
           read_each(&reader, entries_of(arena, &words->order), read_sort);
}

bool request_is_ranking(const MetricRequest *request)
{
    return request->limit && request->by.count &&
           (!request->order.count || request->order.items[0].column >= request->by.count);
}

const char *dimension_text(Arena *arena, const Dimension *dimension)
{
    if (!dimension->column)
        return unit_name(dimension->grain);
    return arena_printf(arena, "%s%s%s.%s%s%s", text_join(arena, &dimension->via, "."),
                        dimension->via.count ? "." : "",
                        relation_label(arena, dimension->column->relation), dimension->column->name,
                        dimension->grain ? ":" : "", unit_name(dimension->grain));
}

const char *filter_text(Arena *arena, const Filter *filter)
{
    bool is_list = filter->values.count > 1;
    size_t test = 0;
    while (TESTS[test].test != filter->test || TESTS[test].negated != filter->negated ||
           TESTS[test].takes_list != is_list)
        test++;
    return g_strchomp(arena_printf(arena, is_list ? "%s %s (%s)" : "%s %s %s",
                                   filter->metric ? filter->metric->name
                                                  : dimension_text(arena, &filter->dimension),
                                   TESTS[test].spelling, text_join(arena, &filter->values, ", ")));
}

const char *request_text(Arena *arena, const MetricRequest *request)
{
    GString *text = arena_string(arena);
    VEC_EACH (metric, request->metrics)
        g_string_append_printf(text, "%s%s", text->len ? " and " : "", metric->name);
    for (size_t i = 0; i < request->by.count; i++)
        g_string_append_printf(text, " %s %s", i ? "and" : "by",
                               dimension_text(arena, &request->by.items[i]));
    for (size_t i = 0; i < request->filters.count; i++)
        g_string_append_printf(text, "%s %s", i ? " and" : ", where",
                               filter_text(arena, &request->filters.items[i]));
    g_string_append_printf(text, ", %s",
                           text_or(period_text(arena, request->period), "for all time"));
    bool is_lowest = request->order.count && !request->order.items[0].descending;
    if (request->limit && request->by.count)
        g_string_append_printf(text, ", the %s %zu",
                               !request_is_ranking(request) ? "first"
                               : is_lowest                  ? "lowest"
                                                            : "highest",
                               request->limit);
    return text->str;
}
