/* How a chart is made.
 *
 *   chart.c         which kinds fit the rows, and which suits them best
 *   chart_kind.c    the names of kinds, in options and in questions
 *   chart_plan.c    which columns name the points and the series
 *   chart_table.c   points and series from the rows
 *   chart_split.c   a series for each group of a second column
 *   chart_trim.c    fewer points, where there are too many to read
 *   chart_spread.c  scatter plots and histograms
 *   chart_number.c  numbers as labels, and ranges */
#pragma once

#include "insight/chart.h"

/* The distinct values of a column, numbered in the order in which they appear. */
typedef struct {
    size_t count;
    size_t *of_row;
} Groups;

typedef enum {
    ORDER_NONE,
    ORDER_ROWS,  /* labels such as "2026 · 3" or "10-19", in ascending order */
    ORDER_NAMES, /* of months or weekdays */
    ORDER_NUMBER,
    ORDER_TIME,
} PointOrder;

typedef struct {
    Arena *arena;
    GDateTime *now;
    const Shape *shape;
    const ResultSet *result;
    IndexList x;        /* the columns that name a point; may be empty */
    IndexList split;    /* the column that names a series; may be empty */
    IndexList measures; /* those with a value to draw */
    Groups points, series;
    PointOrder order;
    bool repeats; /* several rows have the same label */
} ChartPlan;

ChartPlan chart_plan(Arena *arena, const Shape *shape, GDateTime *now);

static inline bool chart_is_curve(ChartKind kind)
{
    return kind == CHART_LINE || kind == CHART_AREA;
}

/* A value's place in the plan's order, or NaN if it has none. `until` gets the end of a period. */
double chart_place(double *until, const ChartPlan *plan, const Value *value);

/* The number to draw for a value, or NaN. */
double chart_drawable(const Value *value);

/* A column's name for a reader, and the values of `columns` in a row as one label. */
const char *chart_column_title(const ChartPlan *plan, size_t column);
const char *chart_label(const ChartPlan *plan, const Value *row, const IndexList *columns);

/* Adds a series that has no values yet. The chart must have all its points. */
ChartSeries *chart_add_series(Arena *arena, Chart *chart, const char *name);

/* Gives a series a cell of the result. */
void chart_set_value(ChartSeries *series, size_t point, const Value *value);

/* Adds a series for each of the largest groups of the plan's split, and perhaps one for the rest.
 */
void chart_add_groups(Chart *chart, const ChartPlan *plan);

/* Whether a group with no row at a point had nothing there to sum or count. */
bool chart_absence_is_zero(const ChartPlan *plan, size_t column);

/* Settles what a line or an area shows where its group has no row. Points must be in order. */
void chart_fill_absences(Chart *chart, const ChartPlan *plan);

/* Adds `number` to a value that Querent computes. */
void chart_accumulate(ChartSeries *series, size_t point, double number);

/* Gives each computed value its text. */
void chart_settle_sums(Arena *arena, Chart *chart);

/* The positions of `count` weights, heaviest first; equal ones keep their order. */
size_t *chart_rank(Arena *arena, const double *weights, size_t count);

#define CHART_NOTE(arena, chart, ...) \
    VEC_PUSH((arena), &(chart)->notes, arena_printf((arena), __VA_ARGS__))

/* Each fills in the points and series of a chart whose kind, axis and y_columns are set. */
void chart_fill_table(Chart *chart, const ChartPlan *plan);
void chart_fill_from_one_row(Chart *chart, const ChartPlan *plan);
void chart_fill_scatter(Chart *chart, const ChartPlan *plan);
void chart_fill_histogram(Chart *chart, const ChartPlan *plan);

/* Keeps `most` categories, and says so. */
void chart_trim(Arena *arena, Chart *chart, size_t most);

/* Puts slices in order of size, and sums all but the largest under "Other". */
void chart_fold_slices(Arena *arena, Chart *chart);

/* Keeps the `count` points whose positions are given, in that order. */
void chart_select(Arena *arena, Chart *chart, const size_t *positions, size_t count);
