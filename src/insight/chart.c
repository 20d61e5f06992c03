/* Which kinds of chart fit a result, and which of them suits it best. */
#include "insight/chart_internal.h"

#include "base/text.h"

#include <math.h>

enum {
    MOST_CARDS = 6,
    MOST_BARS = 20,
    MOST_GROUPED_BARS = 60,
    MOST_SPOKES = 12,
    MOST_RINGS = 8,
    MOST_MEASURES = 4,
    LONGEST_LIST = 80, /* characters of names in a note */
    SCALE_RATIO = 12, /* on a shared axis, a measure this much smaller than another is unreadable */
};

static bool is_slices(ChartKind kind)
{
    return kind == CHART_PIE || kind == CHART_DONUT;
}

static bool is_spread(ChartKind kind)
{
    return kind == CHART_SCATTER || kind == CHART_HISTOGRAM;
}

/* Whether the measures of a lone row stand in for categories. */
static bool is_transposed(const ChartPlan *plan, ChartKind kind)
{
    return plan->result->rows.count == 1 &&
           (kind == CHART_NUMBER || plan->x.count == 0 ||
            (plan->measures.count > 1 && kind != CHART_BAR_LINE && kind != CHART_STACKED_BAR));
}

static double largest_in(const ChartPlan *plan, size_t column)
{
    double largest = 0;
    VEC_EACH (row, plan->result->rows)
        largest = fmax(largest, fabs(chart_drawable(&row[column])));
    return largest;
}

/* The first measure, and those that can share its axis. */
static IndexList measures_of_one_scale(const ChartPlan *plan)
{
    IndexList chosen = {0};
    double first = largest_in(plan, plan->measures.items[0]);
    VEC_EACH (column, plan->measures) {
        double size = largest_in(plan, column);
        if (chosen.count < MOST_MEASURES && size <= first * SCALE_RATIO &&
            first <= size * SCALE_RATIO)
            VEC_PUSH(plan->arena, &chosen, column);
    }
    return chosen;
}

static IndexList measures_for(const ChartPlan *plan, ChartKind kind)
{
    IndexList some = plan->measures;
    if (kind == CHART_SCATTER)
        return (IndexList){.items = some.items + 1, .count = 1};
    if (is_transposed(plan, kind))
        some.count = kind == CHART_NUMBER ? MIN(some.count, MOST_CARDS) : some.count;
    else if (plan->split.count || is_slices(kind) || kind == CHART_RADIAL_BAR || is_spread(kind))
        some.count = 1;
    else if (kind == CHART_BAR_LINE || kind == CHART_STACKED_BAR)
        some.count = MIN(some.count, kind == CHART_BAR_LINE ? 2 : CHART_MOST_SERIES);
    else
        some = measures_of_one_scale(plan);
    return some;
}

/* Each of these gives the reason why a kind would mislead, or NULL. */

static const char *why_not_from_centre(const ChartPlan *plan, ChartKind kind)
{
    IndexList measures = measures_for(plan, kind);
    bool any = false;
    VEC_EACH (column, measures) {
        VEC_EACH (row, plan->result->rows)
            if (value_to_double(&row[column]) < 0)
                return arena_printf(plan->arena, "\"%s\" has negative values",
                                    chart_column_title(plan, column));
        any = any || largest_in(plan, column) > 0;
    }
    return any ? NULL : "every value is zero";
}

static const char *why_not_parts(const ChartPlan *plan, ChartKind kind)
{
    IndexList measures = measures_for(plan, kind);
    if (plan->result->truncated)
        return "the result is truncated, so its rows are not the whole";
    const char *reason = why_not_from_centre(plan, kind);
    VEC_EACH (column, measures)
        if (!reason && !plan->shape->columns[column].additive)
            reason = arena_printf(plan->arena, "the values of \"%s\" do not add up to a whole",
                                  chart_column_title(plan, column));
    return reason;
}

static const char *why_not_scatter(const ChartPlan *plan)
{
    if (plan->measures.count < 2)
        return "it needs two measures";
    VEC_EACH (row, plan->result->rows)
        if (!isnan(chart_drawable(&row[plan->measures.items[0]]) +
                   chart_drawable(&row[plan->measures.items[1]])))
            return NULL;
    return "no row has both measures";
}

/* Binning a count for each rating or price band would show how the counts are spread. */
static const char *why_not_histogram(const ChartPlan *plan)
{
    bool are_bins = (plan->order == ORDER_NUMBER || plan->order == ORDER_ROWS) &&
                    plan->x.count == 1 && plan->points.count <= MOST_GROUPED_BARS &&
                    plan->shape->columns[plan->measures.items[0]].additive;
    return are_bins ? "the rows are already totals for each value or range" : NULL;
}

static const char *why_not_categories(const ChartPlan *plan, ChartKind kind)
{
    bool transposed = is_transposed(plan, kind);
    size_t points = transposed ? plan->measures.count : plan->points.count;
    bool has_series = !transposed && (plan->split.count || plan->measures.count > 1);
    if (!transposed && plan->x.count == 0)
        return "no column names the rows";
    if (plan->split.count &&
        (is_slices(kind) || kind == CHART_RADIAL_BAR || kind == CHART_BAR_LINE))
        return "the rows are grouped by two columns";
    switch (kind) {
    case CHART_LINE:
    case CHART_AREA:
        if (plan->result->rows.count == 1)
            return "there is only one row";
        if (plan->repeats)
            return "several rows fall on the same point";
        return plan->order == ORDER_NONE ? "the rows are categories, not a sequence" : NULL;
    case CHART_STACKED_BAR:
        return has_series ? why_not_parts(plan, kind) : "it needs a second grouping or measure";
    case CHART_BAR_LINE: return has_series ? NULL : "it needs two measures for each label";
    case CHART_PIE:
    case CHART_DONUT: return points < 2 ? "there is only one value" : why_not_parts(plan, kind);
    case CHART_RADAR:
        return points < 3 ? "it needs three categories or more" : why_not_from_centre(plan, kind);
    case CHART_RADIAL_BAR: return why_not_from_centre(plan, kind);
    default: return NULL;
    }
}

static const char *why_not(const ChartPlan *plan, ChartKind kind)
{
    size_t rows = plan->result->rows.count;
    if (plan->measures.count == 0)
        return rows ? "no column holds amounts to draw" : "there are no rows";
    if (kind == CHART_NUMBER)
        return rows == 1 ? NULL : "there is more than one row";
    if (is_spread(kind) && rows == 1)
        return "there is only one row";
    if (is_spread(kind))
        return kind == CHART_SCATTER ? why_not_scatter(plan) : why_not_histogram(plan);
    return why_not_categories(plan, kind);
}

static ChartKind best_kind(const ChartPlan *plan)
{
    size_t points = plan->points.count;
    bool is_many = points > MOST_BARS;
    bool is_time = plan->order == ORDER_TIME;
    if (plan->result->rows.count == 1)
        return CHART_NUMBER;
    if (is_time && !why_not(plan, CHART_BAR_LINE) && measures_of_one_scale(plan).count == 1)
        return CHART_BAR_LINE;
    if (plan->order != ORDER_NONE && plan->shape->columns[plan->x.items[0]].role == COLUMN_PERIOD &&
        points > (is_time ? 3 : MOST_BARS))
        return CHART_LINE;
    if (plan->split.count)
        return why_not(plan, CHART_STACKED_BAR) ? CHART_BAR : CHART_STACKED_BAR;
    if ((plan->x.count == 0 || is_many) && !why_not(plan, CHART_SCATTER))
        return CHART_SCATTER;
    return plan->x.count == 0 || (is_many && plan->repeats) ? CHART_HISTOGRAM : CHART_BAR;
}

static void refuse(const ChartPlan *plan, ChartKind kind, const char *reason, Error *error)
{
    StringList fitting = {0};
    for (ChartKind other = 0; other < CHART_AUTOMATIC; other++)
        if (!why_not(plan, other))
            VEC_PUSH(plan->arena, &fitting, chart_kind_name(other));
    error_set(error, ERROR_USAGE, "cannot draw %s: %s", chart_kind_title(kind), reason);
    if (fitting.count)
        error_hint(error, "Kinds that fit these rows: %s.", text_join(plan->arena, &fitting, ", "));
    else
        error_hint(error,
                   "A chart needs at least one row with an amount, such as a count or a sum.");
}

static const char *titles_of(const ChartPlan *plan, const IndexList *columns)
{
    GString *titles = arena_string(plan->arena);
    for (size_t i = 0; i < columns->count; i++) {
        g_string_append(titles, i == 0 ? "" : i + 1 == columns->count ? " and " : ", ");
        g_string_append(titles, chart_column_title(plan, columns->items[i]));
    }
    return titles->str;
}

static ChartAxis axis_for(const ChartPlan *plan, ChartKind kind)
{
    bool has_bars = kind == CHART_BAR || kind == CHART_STACKED_BAR || kind == CHART_BAR_LINE;
    if (is_spread(kind) || (chart_is_curve(kind) && plan->order == ORDER_NUMBER))
        return AXIS_NUMBER;
    bool is_time = plan->order == ORDER_TIME && plan->result->rows.count > 1;
    return is_time && (has_bars || chart_is_curve(kind)) ? AXIS_TIME : AXIS_CATEGORY;
}

static size_t count_undrawn(const ChartPlan *plan, const IndexList *columns)
{
    size_t count = 0;
    VEC_EACH (row, plan->result->rows)
        VEC_EACH (column, *columns)
            count += isnan(chart_drawable(&row[column])) != 0;
    return count;
}

/* An area with a hole would shift every area above it. */
static bool stacks(const ChartPlan *plan, const Chart *chart)
{
    bool is_full = plan->result->rows.count == plan->points.count * plan->series.count;
    return chart->kind == CHART_STACKED_BAR ||
           (chart->kind == CHART_AREA && plan->split.count && !why_not_parts(plan, chart->kind) &&
            (is_full || chart_absence_is_zero(plan, chart->y_columns.items[0])) &&
            count_undrawn(plan, &chart->y_columns) == 0);
}

static Chart *begin(const ChartPlan *plan, ChartKind kind)
{
    Arena *arena = plan->arena;
    Chart *chart = ARENA_NEW(arena, Chart);
    *chart = (Chart){.kind = kind,
                     .axis = axis_for(plan, kind),
                     .x_columns = plan->x,
                     .split_columns = is_spread(kind) ? (IndexList){0} : plan->split,
                     .y_columns = measures_for(plan, kind),
                     .x_title = titles_of(plan, &plan->x)};
    chart->stacked = stacks(plan, chart);
    chart->y_title = titles_of(plan, &chart->y_columns);
    chart->title = arena_printf(arena, "%s by %s%s%s", chart->y_title, chart->x_title,
                                plan->split.count ? " and " : "", titles_of(plan, &plan->split));
    if (chart->axis == AXIS_TIME)
        chart->grain = plan->shape->columns[plan->x.items[0]].grain;
    if (plan->result->truncated)
        CHART_NOTE(arena, chart, "Incomplete: the result was cut after %s.",
                   text_count(arena, plan->result->rows.count, "row"));
    return chart;
}

static size_t most_categories(const Chart *chart)
{
    if (chart->kind == CHART_RADAR || chart->kind == CHART_RADIAL_BAR)
        return chart->kind == CHART_RADAR ? MOST_SPOKES : MOST_RINGS;
    if (chart->axis != AXIS_CATEGORY || chart_is_curve(chart->kind))
        return SIZE_MAX;
    size_t most = MOST_GROUPED_BARS / (chart->kind == CHART_BAR ? chart->series.count : 1);
    return chart->ordered ? most : MIN(most, MOST_BARS);
}

static void note_undrawn(Chart *chart, const ChartPlan *plan, const IndexList *drawn)
{
    size_t missing = 0;
    VEC_EACH (row, plan->result->rows)
        VEC_EACH (column, *drawn)
            missing += row[column].kind == VALUE_NULL;
    size_t beyond = count_undrawn(plan, drawn) - missing;
    if (missing)
        CHART_NOTE(plan->arena, chart, "%s missing.", text_count(plan->arena, missing, "value"));
    if (beyond)
        CHART_NOTE(plan->arena, chart, "%s out of range.",
                   text_count(plan->arena, beyond, "value"));
}

/* A NULL in a lone row is no measure, so it would otherwise vanish without a word. */
static void note_empty_columns(Chart *chart, const ChartPlan *plan)
{
    IndexList empty = {0};
    for (size_t i = 0; i < plan->result->columns.count; i++)
        if (plan->result->rows.items[0][i].kind == VALUE_NULL)
            VEC_PUSH(plan->arena, &empty, i);
    if (empty.count)
        CHART_NOTE(plan->arena, chart, "No value: %s.",
                   text_excerpt(plan->arena, titles_of(plan, &empty), LONGEST_LIST));
}

static void note_omissions(Chart *chart, const ChartPlan *plan)
{
    Arena *arena = plan->arena;
    IndexList drawn = chart->y_columns;
    if (chart->kind == CHART_SCATTER)
        drawn = (IndexList){.items = plan->measures.items, .count = 2};
    IndexList left_out = {0};
    for (size_t i = 0, next = 0; i < plan->measures.count; i++) {
        if (next < drawn.count && drawn.items[next] == plan->measures.items[i])
            next++;
        else
            VEC_PUSH(arena, &left_out, plan->measures.items[i]);
    }
    note_undrawn(chart, plan, &drawn);
    if (is_transposed(plan, chart->kind))
        note_empty_columns(chart, plan);
    if (plan->shape->has_totals)
        CHART_NOTE(arena, chart, "Some rows are totals of others.");
    if (plan->shape->limited && (is_slices(chart->kind) || chart->stacked))
        CHART_NOTE(arena, chart, "The query has a limit: these rows may not be the whole.");
    if (left_out.count)
        CHART_NOTE(arena, chart, "Not drawn: %s.",
                   text_excerpt(arena, titles_of(plan, &left_out), LONGEST_LIST));
}

static const char *capitalized(Arena *arena, const char *text)
{
    char *copy = arena_strdup(arena, text);
    *copy = g_ascii_toupper(*copy);
    return copy;
}

Chart *chart_new(Arena *arena, const Shape *shape, GDateTime *now, ChartKind kind, Error *error)
{
    ChartPlan plan = chart_plan(arena, shape, now);
    if (kind == CHART_AUTOMATIC && plan.measures.count)
        kind = best_kind(&plan);
    const char *reason = why_not(&plan, kind);
    if (reason) {
        refuse(&plan, kind, reason, error);
        return NULL;
    }
    Chart *chart = begin(&plan, kind);
    if (kind == CHART_SCATTER)
        chart_fill_scatter(chart, &plan);
    else if (kind == CHART_HISTOGRAM)
        chart_fill_histogram(chart, &plan);
    else if (is_transposed(&plan, kind))
        chart_fill_from_one_row(chart, &plan);
    else
        chart_fill_table(chart, &plan);
    if (is_slices(kind))
        chart_fold_slices(arena, chart);
    else
        chart_trim(arena, chart, most_categories(chart));
    chart_settle_sums(arena, chart);
    note_omissions(chart, &plan);
    if (!is_transposed(&plan, kind) || plan.x.count == 0) /* a label keeps its own case */
        chart->title = capitalized(arena, chart->title);
    return chart;
}
