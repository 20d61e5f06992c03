/* The charts that show how rows are spread: scatter plots and histograms. */
#include "insight/chart_internal.h"

#include <math.h>

enum { FEWEST_BINS = 6, MOST_BINS = 30 };

void chart_fill_scatter(Chart *chart, const ChartPlan *plan)
{
    Arena *arena = plan->arena;
    size_t x = plan->measures.items[0];
    size_t y = chart->y_columns.items[0];
    VEC(const Value *) cells = {0};
    VEC_EACH (row, plan->result->rows) {
        double at = chart_drawable(&row[x]);
        if (isnan(at) || isnan(chart_drawable(&row[y])))
            continue;
        VEC_PUSH(arena, &cells, &row[y]);
        VEC_PUSH(arena, &chart->points,
                 (ChartPoint){.label = chart_label(plan, row, &plan->x), .at = at, .until = at});
    }
    ChartSeries *series = chart_add_series(arena, chart, chart->y_title);
    for (size_t i = 0; i < cells.count; i++) {
        series->values[i] = *cells.items[i];
        series->numbers[i] = chart_drawable(cells.items[i]);
    }
    chart->x_columns = (IndexList){.items = plan->measures.items, .count = 1};
    chart->x_title = chart_column_title(plan, x);
    chart->title = arena_printf(arena, "%s against %s", chart->y_title, chart->x_title);
}

/* The allowance keeps 0.3 in the bin that starts at 0.3, though 0.3 / 0.1 is 2.999…. */
static double bin_of(double number, double width)
{
    return floor(number / width + 1e-9);
}

static double bin_width(ChartRange *range, const ResultSet *result, size_t column)
{
    bool are_whole = true;
    *range = (ChartRange){NAN, NAN};
    VEC_EACH (row, result->rows) {
        double number = chart_drawable(&row[column]);
        *range = (ChartRange){fmin(range->low, number), fmax(range->high, number)};
        are_whole = are_whole && (isnan(number) || number == floor(number));
    }
    double bins = CLAMP(3 * cbrt((double)result->rows.count), FEWEST_BINS, MOST_BINS);
    double size = fmax(fabs(range->low), fabs(range->high));
    double span = range->high > range->low ? range->high - range->low : size;
    return chart_round_step(fmax(fmax(span / bins, size * 1e-12), are_whole));
}

void chart_fill_histogram(Chart *chart, const ChartPlan *plan)
{
    Arena *arena = plan->arena;
    size_t column = chart->y_columns.items[0];
    ChartRange range;
    double width = bin_width(&range, plan->result, column);
    double first = bin_of(range.low, width);
    double largest = fmax(fabs(range.low), fabs(range.high)) + width;
    size_t count = (size_t)(bin_of(range.high, width) - first) + 1;
    for (size_t i = 0; i < count; i++) {
        ChartPoint bin = {.at = (first + (double)i) * width,
                          .until = (first + (double)i + 1) * width};
        bin.label =
            arena_printf(arena, "%s to <%s", chart_tick_number(arena, bin.at, width, largest),
                         chart_tick_number(arena, bin.until, width, largest));
        VEC_PUSH(arena, &chart->points, bin);
    }
    ChartSeries *series = chart_add_series(arena, chart, "rows");
    for (size_t i = 0; i < count; i++)
        chart_accumulate(series, i, 0);
    VEC_EACH (row, plan->result->rows) {
        double number = chart_drawable(&row[column]);
        if (!isnan(number))
            chart_accumulate(series, (size_t)(bin_of(number, width) - first), 1);
    }
    chart->x_columns = chart->y_columns;
    chart->x_title = chart->y_title;
    chart->y_title = series->name;
    chart->title = arena_printf(arena, "Distribution of %s", chart->x_title);
}
