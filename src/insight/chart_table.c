/* Turns rows into points and series, as a plan says. */
#include "insight/chart_internal.h"

#include "base/text.h"

#include <math.h>

ChartSeries *chart_add_series(Arena *arena, Chart *chart, const char *name)
{
    size_t count = chart->points.count;
    ChartSeries series = {.name = name,
                          .values = ARENA_ARRAY(arena, Value, count),
                          .numbers = ARENA_ARRAY(arena, double, count),
                          .absent = ARENA_ARRAY(arena, bool, count)};
    for (size_t i = 0; i < count; i++) {
        series.values[i] = value_of_text(VALUE_NULL, "");
        series.numbers[i] = NAN;
    }
    VEC_PUSH(arena, &chart->series, series);
    return &chart->series.items[chart->series.count - 1];
}

void chart_accumulate(ChartSeries *series, size_t point, double number)
{
    if (isnan(number))
        return;
    series->numbers[point] = number + (isnan(series->numbers[point]) ? 0 : series->numbers[point]);
    series->values[point] = value_of_text(VALUE_FLOAT, "");
}

void chart_settle_sums(Arena *arena, Chart *chart)
{
    VEC_EACH (series, chart->series)
        for (size_t i = 0; i < chart->points.count; i++)
            if (series.values[i].kind == VALUE_FLOAT && series.values[i].length == 0)
                series.values[i] =
                    value_of_text(VALUE_FLOAT, arena_printf(arena, "%.14g", series.numbers[i]));
}

void chart_set_value(ChartSeries *series, size_t point, const Value *value)
{
    series->values[point] = *value;
    series->numbers[point] = chart_drawable(value);
}

/* Whether the row numbers a month or a quarter, beside its year, other than the present one. */
static bool is_in_another_part(const ChartPlan *plan, const Value *row)
{
    int month = g_date_time_get_month(plan->now);
    VEC_EACH (column, plan->shape->labels) {
        const char *name = plan->result->columns.items[column].name;
        double part = g_ascii_strtod(row[column].text, NULL);
        int quarter = (month + 2) / 3;
        if (part > 0 && ((part != month && text_has_word(plan->arena, name, "month")) ||
                         (part != quarter && text_has_word(plan->arena, name, "quarter"))))
            return true;
    }
    return false;
}

/* Periods are read as if in UTC, so the clock is too. */
static bool is_unfinished(const ChartPlan *plan, const Value *row)
{
    GDateTime *now = plan->now;
    int64_t clock = g_date_time_to_unix(now) + g_date_time_get_utc_offset(now) / G_TIME_SPAN_SECOND;
    bool any = false;
    VEC_EACH (column, plan->shape->periods) {
        int64_t start = 0;
        int64_t end = 0;
        if (plan->shape->columns[column].grain == GRAIN_MOMENT ||
            !shape_period(&start, &end, plan->shape, column, &row[column]) || clock < start ||
            clock >= end)
            return false;
        any = true;
    }
    return any && !is_in_another_part(plan, row);
}

static void add_points(Chart *chart, const ChartPlan *plan)
{
    for (size_t i = 0; i < plan->result->rows.count; i++) {
        const Value *row = plan->result->rows.items[i];
        if (plan->points.of_row[i] < chart->points.count)
            continue;
        ChartPoint point = {.label = chart_label(plan, row, &plan->x),
                            .unfinished = is_unfinished(plan, row)};
        point.at = chart_place(&point.until, plan, &row[plan->x.items[0]]);
        VEC_PUSH(plan->arena, &chart->points, point);
    }
}

static void add_measures(Chart *chart, const ChartPlan *plan)
{
    VEC_EACH (column, chart->y_columns) {
        ChartSeries *series =
            chart_add_series(plan->arena, chart, chart_column_title(plan, column));
        for (size_t i = 0; i < plan->result->rows.count; i++)
            chart_set_value(series, i, &plan->result->rows.items[i][column]);
    }
}

/* A point without a place goes last among categories, and cannot be on any other axis. */
static void sort_points(Chart *chart, const ChartPlan *plan)
{
    size_t count = chart->points.count;
    size_t placed = 0;
    double *earliness = ARENA_ARRAY(plan->arena, double, count);
    for (size_t i = 0; i < count; i++) {
        earliness[i] = fmax(-chart->points.items[i].at, -INFINITY);
        placed += chart->axis == AXIS_CATEGORY || !isinf(earliness[i]);
    }
    chart_select(plan->arena, chart, chart_rank(plan->arena, earliness, count), placed);
    if (placed < count)
        CHART_NOTE(plan->arena, chart, "Rows with no %s are left out.", chart->x_title);
}

static void mark_gaps(Chart *chart, const ChartPlan *plan)
{
    if (plan->shape->columns[plan->x.items[0]].doubtful_days)
        return;
    ChartPoint *points = chart->points.items;
    bool any = false;
    for (size_t i = 1; chart->grain != GRAIN_MOMENT && i < chart->points.count; i++) {
        points[i].after_gap = points[i].at > points[i - 1].until;
        any = any || points[i].after_gap;
    }
    if (any)
        CHART_NOTE(plan->arena, chart, "Some periods have no row.");
}

static void note_unfinished(Chart *chart, const ChartPlan *plan)
{
    VEC_EACH (row, plan->result->rows) {
        if (is_unfinished(plan, row)) {
            CHART_NOTE(plan->arena, chart, "%s is not over yet.",
                       chart_label(plan, row, &plan->shape->periods));
            return;
        }
    }
}

static bool is_sequence(const Chart *chart, const ChartPlan *plan)
{
    if (chart_is_curve(chart->kind))
        return true;
    for (size_t i = 1; i < chart->points.count; i++)
        if (chart->points.items[i].at != chart->points.items[i - 1].at + 1)
            return false;
    return plan->order == ORDER_NUMBER;
}

void chart_fill_table(Chart *chart, const ChartPlan *plan)
{
    add_points(chart, plan);
    if (plan->split.count)
        chart_add_groups(chart, plan);
    else
        add_measures(chart, plan);
    if (chart->axis != AXIS_CATEGORY || plan->order == ORDER_TIME ||
        (plan->order == ORDER_NAMES && chart->kind != CHART_BAR))
        sort_points(chart, plan);
    chart->ordered = is_sequence(chart, plan);
    if (chart->axis == AXIS_TIME)
        mark_gaps(chart, plan);
    if (chart_is_curve(chart->kind))
        chart_fill_absences(chart, plan);
    note_unfinished(chart, plan);
}

void chart_fill_from_one_row(Chart *chart, const ChartPlan *plan)
{
    const Value *row = plan->result->rows.items[0];
    const char *label = chart_label(plan, row, &plan->x);
    VEC_EACH (column, chart->y_columns)
        VEC_PUSH(plan->arena, &chart->points,
                 (ChartPoint){.label = chart_column_title(plan, column)});
    ChartSeries *series = chart_add_series(plan->arena, chart, label);
    for (size_t i = 0; i < chart->y_columns.count; i++)
        chart_set_value(series, i, &row[chart->y_columns.items[i]]);
    chart->title = text_or(label, chart->y_title);
    chart->x_title = chart->y_title = "";
    note_unfinished(chart, plan);
}
