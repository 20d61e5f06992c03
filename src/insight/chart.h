/* The one specification of a chart, from which files, the terminal and the answer document are all
 * drawn. It is a table: each series has one value for each point. Every value is a cell of the
 * result, but for the counts of a histogram, the sums under "Other", and the zero of a sum or count
 * at a point where its series has no row. */
#pragma once

#include "insight/shape.h"

typedef enum {
    CHART_NUMBER,
    CHART_BAR,
    CHART_STACKED_BAR,
    CHART_LINE,
    CHART_AREA,
    CHART_PIE,
    CHART_DONUT,
    CHART_SCATTER,
    CHART_HISTOGRAM,
    CHART_RADAR,
    CHART_RADIAL_BAR,
    CHART_BAR_LINE,
    CHART_AUTOMATIC, /* only ever asked for: whatever suits the rows */
} ChartKind;

typedef enum {
    AXIS_CATEGORY, /* points are evenly spaced, in their order */
    AXIS_TIME,     /* points are sorted by `at`, a Unix time */
    AXIS_NUMBER,   /* points lie at `at`, and are sorted by it unless they are scattered */
} ChartAxis;

typedef struct {
    const char *label; /* one line */
    double at, until;  /* `until` is the end of a period or a bin, and otherwise equals `at` */
    bool unfinished;   /* a period that the request's clock is still in */
    bool after_gap;    /* a period without a row comes just before it */
    bool is_other;     /* the sum of the smallest slices */
} ChartPoint;

typedef struct {
    const char *name;
    Value *values;   /* exact */
    double *numbers; /* the same for drawing; NaN where there is nothing to draw */
    bool *absent;    /* the series has no row at the point, as opposed to a row with a NULL */
    bool is_other;   /* the sum of the series that were too many to tell apart */
} ChartSeries;

enum { CHART_MOST_SERIES = 8 };

typedef struct Chart {
    ChartKind kind;
    const char *title, *x_title, *y_title; /* an axis's may be empty */
    StringList notes;                      /* sentences that must be shown with the chart */
    ChartAxis axis;
    Grain grain;  /* of a time axis */
    bool stacked; /* each series stands on those before it */
    bool ordered; /* categories are a sequence, so a reader can do without some of their labels */
    IndexList x_columns, split_columns, y_columns; /* positions in the result */
    VEC(ChartPoint) points;                        /* at least one */
    VEC(ChartSeries) series; /* at least one; in CHART_BAR_LINE, the bars and then the line */
    const char *path;        /* NULL unless it was written to a file */
} Chart;

/* The chart is in the arena, and borrows the result. A kind that would misrepresent the rows is an
 * ERROR_USAGE that says why, and which kinds fit. */
Chart *chart_new(Arena *arena, const Shape *shape, GDateTime *now, ChartKind kind, Error *error);

/* The name that answers carry in `chart.kind`, and the same for a sentence, with its article. */
const char *chart_kind_name(ChartKind kind);
const char *chart_kind_title(ChartKind kind);

/* Takes a kind's name or a usual synonym, with any case and separators. */
bool chart_kind_named(ChartKind *out, const char *name, Error *error);

/* Whether the question asks for a chart. `out` is CHART_AUTOMATIC unless it names a kind. */
bool chart_kind_in_question(ChartKind *out, const char *question);

/* A number short enough to label a mark with: 1,204, 73.4K, 0.0312, 1.5e+20. */
const char *chart_short_number(Arena *arena, double number);

/* The same with the digits that tell it from a neighbour `step` away, in the unit of `largest`. */
const char *chart_tick_number(Arena *arena, double number, double step, double largest);

/* A value in full, with its thousands grouped. Only a long fraction is rounded. */
const char *chart_full_number(Arena *arena, const Value *value);

/* The least of 1, 2 and 5 times a power of ten that is no less than `least`. */
double chart_round_step(double least);

typedef struct {
    double low, high;
} ChartRange;

/* The extremes of `count` series from `first`, or of their stacks; zeroes if they have no value. */
ChartRange chart_range(const Chart *chart, size_t first, size_t count);

/* The least distance between two sorted points, or the length of the only one; more than zero. */
double chart_spacing(const Chart *chart);
