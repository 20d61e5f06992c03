/* A series for each group of a second column: which are kept, and what their missing rows mean. */
#include "insight/chart_internal.h"

#include <math.h>

/* A line for "Other" that is this much above every named one would flatten them all. */
enum { DWARFING_RATIO = 4 };

static double *weigh_groups(const ChartPlan *plan, size_t column)
{
    double *weights = ARENA_ARRAY(plan->arena, double, plan->series.count);
    for (size_t i = 0; i < plan->result->rows.count; i++) {
        double size = fmax(fabs(chart_drawable(&plan->result->rows.items[i][column])), 0);
        double *weight = &weights[plan->series.of_row[i]];
        *weight = plan->shape->columns[column].additive ? *weight + size : fmax(*weight, size);
    }
    return weights;
}

static bool has_other(const Chart *chart, const ChartPlan *plan, const double *weights,
                      const size_t *ranked)
{
    if (plan->series.count <= CHART_MOST_SERIES)
        return false;
    double rest = 0;
    for (size_t i = CHART_MOST_SERIES - 1; i < plan->series.count; i++)
        rest += weights[ranked[i]];
    return chart->stacked ||
           (chart_is_curve(chart->kind) && chart_absence_is_zero(plan, chart->y_columns.items[0]) &&
            rest <= weights[ranked[0]] * DWARFING_RATIO);
}

static ChartSeries *add_absent_series(Arena *arena, Chart *chart, const char *name)
{
    ChartSeries *series = chart_add_series(arena, chart, name);
    for (size_t i = 0; i < chart->points.count; i++)
        series->absent[i] = true;
    return series;
}

/* Adds the first `most` of the ranked groups, in the order in which they appear. Gives the position
 * of each group's series, which is `most` for the rest. */
static size_t *add_largest(Chart *chart, const ChartPlan *plan, const size_t *ranked, size_t most)
{
    size_t *series_of = ARENA_ARRAY(plan->arena, size_t, plan->series.count);
    for (size_t i = most; i < plan->series.count; i++)
        series_of[ranked[i]] = most;
    for (size_t i = 0, seen = 0; i < plan->result->rows.count; i++) {
        if (plan->series.of_row[i] < seen || series_of[seen++] == most)
            continue;
        series_of[seen - 1] = chart->series.count;
        add_absent_series(plan->arena, chart,
                          chart_label(plan, plan->result->rows.items[i], &plan->split));
    }
    return series_of;
}

void chart_add_groups(Chart *chart, const ChartPlan *plan)
{
    Arena *arena = plan->arena;
    size_t column = chart->y_columns.items[0];
    size_t count = plan->series.count;
    const double *weights = weigh_groups(plan, column);
    const size_t *ranked = chart_rank(arena, weights, count);
    bool folds = has_other(chart, plan, weights, ranked);
    size_t most = MIN(count, CHART_MOST_SERIES) - folds;
    const size_t *series_of = add_largest(chart, plan, ranked, most);
    if (folds)
        add_absent_series(arena, chart, arena_printf(arena, "Other (%zu)", count - most))
            ->is_other = true;
    else if (most < count)
        CHART_NOTE(arena, chart, "Showing the largest %zu of %zu series.", most, count);
    for (size_t i = 0; i < plan->result->rows.count; i++) {
        size_t position = series_of[plan->series.of_row[i]];
        if (position == chart->series.count)
            continue;
        ChartSeries *series = &chart->series.items[position];
        const Value *value = &plan->result->rows.items[i][column];
        size_t point = plan->points.of_row[i];
        series->absent[point] = false;
        if (series->is_other)
            chart_accumulate(series, point, chart_drawable(value));
        else
            chart_set_value(series, point, value);
    }
}

bool chart_absence_is_zero(const ChartPlan *plan, size_t column)
{
    return plan->shape->columns[column].additive && !plan->result->truncated &&
           !plan->shape->limited;
}

/* A line spans only its own rows: zeroes beyond them would show a plunge in a series that has just
 * not been reported yet. A stack has to span every point. */
static void narrow_to_rows(size_t *first, size_t *end, const ChartSeries *series)
{
    while (*first < *end && series->absent[*first])
        ++*first;
    while (*first < *end && series->absent[*end - 1])
        --*end;
}

void chart_fill_absences(Chart *chart, const ChartPlan *plan)
{
    bool is_zero = chart_absence_is_zero(plan, chart->y_columns.items[0]);
    Value zero = value_of_text(VALUE_INTEGER, "0");
    bool any = false;
    VEC_EACH (series, chart->series) {
        size_t first = 0;
        size_t end = chart->points.count;
        if (!chart->stacked)
            narrow_to_rows(&first, &end, &series);
        for (size_t i = first; i < end; i++) {
            any = any || series.absent[i];
            if (series.absent[i] && is_zero)
                chart_set_value(&series, i, &zero);
        }
    }
    if (any)
        CHART_NOTE(plan->arena, chart, "Where a series has no row, %s.",
                   is_zero ? "it is drawn at zero" : "a faint line crosses the gap");
}
