#include "analyst/change.h"

#include "analyst/metrics.h"
#include "base/embedded.h"
#include "base/text.h"
#include "insight/reference.h"
#include "semantic/names.h"
#include "sql/phrases.h"
#include "sql/printer.h"

enum { MOST_DIMENSIONS = 10, MOST_NARRATED = 2 };
enum { DIMENSION, VALUE, BEFORE, AFTER, CHANGE };
static const char VALUES_NAMED[] = "6";

/* How to work out a part's change, and a row's values. */
typedef struct {
    const char *change, *before, *after;
} Method;

static const char *const COLUMNS[] = {"earlier, later", "earlier, later, base_earlier, base_later"};

#define IN_WHOLE(column) "SUM(" column ") OVER (PARTITION BY split_by)"

static const char *quotient(const CompileSetting *setting, const char *dividend,
                            const char *divisor)
{
    return arena_printf(
        setting->arena, "%s / NULLIF(%s, 0)",
        text_fill(setting->arena, setting->dialect->phrases->as_fraction, TEXTS(dividend)),
        divisor);
}

/* A ratio's part is what it has above the whole's earlier rate, as a share of the whole; so one
 * that merely grew at that rate has none, and the parts still add up. */
static Method method_for(const CompileSetting *setting, bool is_ratio)
{
    if (!is_ratio)
        return (Method){"later - earlier", "SUM(earlier)", "SUM(later)"};
    const char *change =
        text_fill(setting->arena,
                  "(later - base_later * ($1)) / NULLIF($3, 0) - (earlier - base_earlier * ($1)) / "
                  "NULLIF($2, 0)",
                  TEXTS(quotient(setting, IN_WHOLE("earlier"), IN_WHOLE("base_earlier")),
                        IN_WHOLE("base_earlier"), IN_WHOLE("base_later")));
    return (Method){change, quotient(setting, "SUM(earlier)", "SUM(base_earlier)"),
                    quotient(setting, "SUM(later)", "SUM(base_later)")};
}

/* An unfinished period is compared by its finished days, with as many of the one before. */
static bool choose_periods(Change *change, Period asked, const Calendar *calendar, Error *error)
{
    TimeUnit unit = period_unit(asked, calendar);
    for (TimeUnit larger = UNIT_YEAR; larger > UNIT_DAY; larger--)
        if (!period_unit(asked, calendar) && asked.end == calendar->today + 1 &&
            day_floor(calendar->today, larger, calendar) == asked.start)
            unit = larger;
    Period after = {asked.start, asked.end ? MIN(asked.end, calendar->today) : calendar->today};
    if (after.start >= after.end) {
        error_set(error, ERROR_METRIC,
                  "no whole day of that period has passed, so there is nothing to compare");
        return error_hint(error, "Ask about yesterday, or the period before.");
    }
    int back = unit ? -1 : -(int)(after.end - after.start);
    change->after = after;
    change->before = (Period){day_add(after.start, back, MAX(unit, UNIT_DAY)),
                              day_add(after.end, back, MAX(unit, UNIT_DAY))};
    /* The first 30 days of March have no match in February. */
    if (after.end != asked.end)
        change->after.end =
            MIN(after.end, after.start + (change->before.end - change->before.start));
    return true;
}

static void add_fixed_metric(MetricRequest *request, const CompileSetting *setting,
                             const Formula *formula, const char *name, Period days)
{
    Arena *arena = setting->arena;
    Measures measures = {0};
    const char *written = formula_as_operand(arena, &measures, formula);
    for (size_t i = 0; i < measures.count; i++)
        measures.items[i].fixed = days;
    Metric *metric = ARENA_NEW(arena, Metric);
    *metric =
        (Metric){.name = name, .formula = formula_new(arena, setting->dialect, written, measures)};
    VEC_PUSH(arena, &request->metrics, metric);
}

static bool is_worth_splitting_by(const MetricRequest *wanted, const Column *column)
{
    VEC_EACH (filter, wanted->filters)
        if (filter.dimension.column == column && filter.values.count == 1 && !filter.negated)
            return false;
    TypeKind kind = column->type.kind;
    return (kind == TYPE_TEXT || kind == TYPE_BOOLEAN || column->valid_values.count) &&
           !request_defines_by(wanted, column);
}

/* The nearest tables' columns come first. */
static MetricRequest with_dimensions(const CompileSetting *setting, MetricRequest wanted)
{
    RelationList reach = wanted.by.count ? (RelationList){0}
                                         : request_reach(setting->arena, setting->model, &wanted);
    VEC_EACH (table, reach)
        VEC_EACH (column, table->columns)
            if (wanted.by.count < MOST_DIMENSIONS &&
                columns_include(&setting->model->listed, column) &&
                is_worth_splitting_by(&wanted, column))
                VEC_PUSH(setting->arena, &wanted.by, (Dimension){.column = column});
    return wanted;
}

typedef struct {
    const CompileSetting *setting;
    MetricRequest request; /* of the metric in both periods */
    const char *columns;
    StringList ctes, parts;
} Splitter;

/* `dimension` is NULL for the whole. */
static bool split_by(Splitter *splitter, Dimension *dimension, Error *error)
{
    Arena *arena = splitter->setting->arena;
    MetricRequest request = splitter->request;
    request.by.items = dimension;
    request.by.count = dimension != NULL;
    Compiled compiled;
    if (!metrics_compile(&compiled, splitter->setting, &request, error))
        return false;
    size_t number = splitter->ctes.count;
    VEC_PUSH(arena, &splitter->ctes,
             arena_printf(arena, "querent_split_%zu (%s%s) AS (%s)", number,
                          dimension ? "part, " : "", splitter->columns, compiled.sql));
    VEC_PUSH(arena, &splitter->parts,
             arena_printf(arena, "SELECT %s AS split_by, %s AS part, %s FROM querent_split_%zu",
                          sql_quote_string(arena, splitter->setting->dialect,
                                           dimension ? dimension_text(arena, dimension) : "(all)"),
                          dimension ? text_fill(arena, splitter->setting->dialect->phrases->as_text,
                                                TEXTS("part"))
                                    : "'(all)'",
                          splitter->columns, number));
    return true;
}

static const char *whole_query(const Splitter *splitter, bool is_ratio)
{
    Arena *arena = splitter->setting->arena;
    Method method = method_for(splitter->setting, is_ratio);
    const char *const items[][2] = {
        [DIMENSION] = {"split_by", "dimension"},
        [VALUE] = {"CASE WHEN COUNT(*) > 1 THEN '(others)' ELSE COALESCE(MIN(part), '(none)') END",
                   "value"},
        [BEFORE] = {method.before, "before"},
        [AFTER] = {method.after, "after"},
        [CHANGE] = {"SUM(moved)", "change"},
    };
    StringList named = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(items); i++)
        VEC_PUSH(arena, &named,
                 arena_printf(arena, "%s AS %s", items[i][0],
                              sql_quote_name(arena, splitter->setting->dialect, items[i][1])));
    return text_fill(arena, embedded_text("analyst/change.sql"),
                     TEXTS(text_join(arena, &splitter->ctes, ", "),
                           text_join(arena, &splitter->parts, " UNION ALL "), method.change,
                           text_join(arena, &named, ", "), VALUES_NAMED));
}

static bool check_metric(const MetricRequest *wanted, Error *error)
{
    const Metric *metric = wanted->metrics.items[0];
    VEC_EACH (measure, metric->formula->measures) {
        if (!measure.time || measure_is_shifted(&measure)) {
            error_set(error, ERROR_METRIC,
                      "metric \"%s\" %s, so it cannot be compared between periods", metric->name,
                      measure.time ? "already looks over other periods" : "has no time");
            return error_hint(error, measure.time ? "Ask about the metric that it is made from."
                                                  : "Give it a \"time\" in the semantic model.");
        }
    }
    return true;
}

bool change_prepare(Change *out, const Request *request, const MetricRequest *wanted, Error *error)
{
    CompileSetting setting = metrics_setting(request);
    Arena *arena = setting.arena;
    Calendar calendar = semantic_calendar(setting.model, request->now);
    *out = (Change){0};
    if (!check_metric(wanted, error) || !choose_periods(out, wanted->period, &calendar, error))
        return false;
    const Formula *parts[2] = {wanted->metrics.items[0]->formula, NULL};
    bool is_ratio = formula_split(parts, arena, setting.dialect, parts[0]);
    out->adds_up = is_ratio || parts[0]->is_additive;
    Splitter splitter = {
        &setting, {.filters = wanted->filters, .is_unordered = true}, COLUMNS[is_ratio], {0}, {0}};
    for (size_t i = 0; i <= is_ratio; i++) {
        add_fixed_metric(&splitter.request, &setting, parts[i], i ? "base_before" : "before",
                         out->before);
        add_fixed_metric(&splitter.request, &setting, parts[i], i ? "base_after" : "after",
                         out->after);
    }
    if (!split_by(&splitter, NULL, error))
        return false;
    out->compiled.request = (MetricRequest){
        .metrics = wanted->metrics, .filters = wanted->filters, .period = out->after};
    MetricRequest tried = out->adds_up ? with_dimensions(&setting, *wanted) : (MetricRequest){0};
    VEC_EACH (dimension, tried.by) {
        if (split_by(&splitter, &dimension, error))
            VEC_PUSH(arena, &out->compiled.request.by, dimension);
        else if (error->code == ERROR_JOIN)
            VEC_PUSH(arena, &out->compiled.remarks,
                     arena_printf(arena, "Left out: %s.", error->message));
        else
            return false;
    }
    return metrics_admit(&out->statement, request, whole_query(&splitter, is_ratio), error);
}

static int direction_of(const Value *row)
{
    double change = value_to_double(&row[CHANGE]);
    return (change > 0) - (change < 0);
}

static const char *headline(Arena *arena, const Change *change, const Value *whole, int presumed)
{
    const char *name = name_fold(arena, change->compiled.request.metrics.items[0]->name);
    const char *before = period_text(arena, change->before);
    const char *after = period_text(arena, change->after);
    if (whole[CHANGE].kind == VALUE_NULL)
        return arena_printf(arena, "There is no %s %s to compare.", name,
                            whole[BEFORE].kind == VALUE_NULL ? before : after);
    int direction = direction_of(whole);
    const char *denial =
        presumed && presumed != direction
            ? arena_printf(arena, "did not %s: it ", presumed > 0 ? "rise" : "fall")
            : "";
    return arena_printf(arena,
                        "%c%s %s%s. It was {r1c%d} %s, against {r1c%d} %s: a change of {r1c%d}.",
                        g_ascii_toupper(*name), name + 1, denial,
                        direction > 0   ? "rose"
                        : direction < 0 ? "fell"
                                        : "stayed the same",
                        AFTER + 1, after, BEFORE + 1, before, CHANGE + 1);
}

/* The changes within the first dimension; or with none, the whole. */
static const Shape *shape_to_draw(Arena *arena, const Answer *answer)
{
    const ResultSet *all = &answer->result;
    bool is_split = all->rows.count > 1;
    const char *dimension = all->rows.items[is_split][DIMENSION].text;
    ResultSet *drawn = ARENA_NEW(arena, ResultSet);
    VEC_EACH (column, all->columns)
        VEC_PUSH(arena, &drawn->columns, column);
    drawn->columns.items[VALUE].name = g_strdelimit(arena_strdup(arena, dimension), ".", ' ');
    VEC_EACH (row, all->rows)
        if (text_equal(row[DIMENSION].text, dimension))
            VEC_PUSH(arena, &drawn->rows, row);
    Shape *shape = ARENA_NEW(arena, Shape);
    *shape =
        (Shape){.result = drawn, .columns = shape_of(arena, answer->statement.tree, drawn).columns};
    if (is_split)
        VEC_PUSH(arena, &shape->labels, VALUE);
    VEC_PUSH(arena, &shape->measures, CHANGE);
    return shape;
}

void change_narrate(Answer *answer, Arena *arena, const Change *change, int presumed)
{
    const ResultSet *result = &answer->result;
    int direction = direction_of(result->rows.items[0]);
    VEC_PUSH(arena, &answer->narration, headline(arena, change, result->rows.items[0], presumed));
    answer->charted = shape_to_draw(arena, answer);
    StringList parts = {0};
    const char *told = NULL;
    for (size_t i = 1; direction && i < result->rows.count && parts.count < MOST_NARRATED; i++) {
        const Value *row = result->rows.items[i];
        if (text_equal(row[DIMENSION].text, told) || direction_of(row) != direction ||
            text_equal(row[VALUE].text, "(others)"))
            continue;
        told = row[DIMENSION].text;
        VEC_PUSH(arena, &parts,
                 arena_printf(arena, "by %s is %s, at %s", reference_to_cell(arena, i, DIMENSION),
                              reference_to_cell(arena, i, VALUE),
                              reference_to_cell(arena, i, CHANGE)));
    }
    if (parts.count)
        VEC_PUSH(arena, &answer->narration,
                 arena_printf(arena, "The largest part of that %s.",
                              text_join(arena, &parts, "; and ")));
    VEC_PUSH(arena, &answer->narration,
             !change->adds_up
                 ? "Its values for the parts of a whole do not add up, so the change is not split."
             : result->rows.count == 1 ? "The semantic model lists no column that splits it."
                                       : "Each dimension's parts add up to the change; they show "
                                         "where it happened, not what caused it.");
}
