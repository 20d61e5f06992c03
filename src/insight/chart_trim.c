/* Reorders a chart's points, and leaves fewer where there are too many to read. */
#include "insight/chart_internal.h"

#include "base/text.h"

#include <math.h>

static int compare_weights(gconstpointer a, gconstpointer b, gpointer payload)
{
    const double *weights = payload;
    double left = weights[*(const size_t *)a];
    double right = weights[*(const size_t *)b];
    return (left < right) - (left > right);
}

size_t *chart_rank(Arena *arena, const double *weights, size_t count)
{
    GArray *order = g_array_sized_new(false, false, sizeof(size_t), (guint)count);
    for (size_t i = 0; i < count; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, compare_weights, (void *)weights); /* stable, unlike qsort */
    return arena_adopt(arena, g_array_free(order, false));
}

void chart_select(Arena *arena, Chart *chart, const size_t *positions, size_t count)
{
    Chart whole = *chart;
    memset(&chart->points, 0, sizeof chart->points);
    memset(&chart->series, 0, sizeof chart->series);
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(arena, &chart->points, whole.points.items[positions[i]]);
    VEC_EACH (old, whole.series) {
        ChartSeries *series = chart_add_series(arena, chart, old.name);
        series->is_other = old.is_other;
        for (size_t i = 0; i < count; i++) {
            series->values[i] = old.values[positions[i]];
            series->numbers[i] = old.numbers[positions[i]];
            series->absent[i] = old.absent[positions[i]];
        }
    }
}

/* A point is as large as its first measure, or as all of its groups. */
static size_t *rank_points(Arena *arena, const Chart *chart)
{
    double *weights = ARENA_ARRAY(arena, double, chart->points.count);
    size_t counted = chart->split_columns.count || chart->stacked ? chart->series.count : 1;
    for (size_t i = 0; i < counted; i++)
        for (size_t point = 0; point < chart->points.count; point++)
            weights[point] += fmax(fabs(chart->series.items[i].numbers[point]), 0);
    return chart_rank(arena, weights, chart->points.count);
}

/* Whether the query ranked its rows, in which case the first are the ones that were asked for. */
static bool is_ranked(const Chart *chart)
{
    VEC_EACH (series, chart->series) {
        bool rises = false;
        bool falls = false;
        for (size_t i = 1; i < chart->points.count; i++) {
            rises = rises || series.numbers[i] > series.numbers[i - 1];
            falls = falls || series.numbers[i] < series.numbers[i - 1];
        }
        if (rises != falls && !chart->split_columns.count)
            return true;
    }
    return false;
}

void chart_trim(Arena *arena, Chart *chart, size_t most)
{
    size_t count = chart->points.count;
    if (count <= most)
        return;
    bool keeps_first = is_ranked(chart);
    size_t *positions = rank_points(arena, chart);
    for (size_t i = 0; keeps_first && i < most; i++)
        positions[i] = i;
    chart_select(arena, chart, positions, most);
    chart->ordered = false;
    CHART_NOTE(arena, chart, "Showing the %s %zu of %s.", keeps_first ? "first" : "largest", most,
               text_group_digits(arena, arena_printf(arena, "%zu", count)));
}

void chart_fold_slices(Arena *arena, Chart *chart)
{
    size_t count = chart->points.count;
    chart_select(arena, chart, rank_points(arena, chart), count);
    if (count <= CHART_MOST_SERIES)
        return;
    size_t other = CHART_MOST_SERIES - 1;
    ChartSeries *series = &chart->series.items[0];
    for (size_t i = other + 1; i < count; i++)
        chart_accumulate(series, other, series->numbers[i]);
    chart->points.items[other] =
        (ChartPoint){.label = arena_printf(arena, "Other (%zu)", count - other), .is_other = true};
    chart->points.count = CHART_MOST_SERIES;
}
