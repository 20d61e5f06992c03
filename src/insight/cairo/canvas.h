/* What the files of the cairo module share. Lengths are in pixels, from the top left.
 *
 *   backend.c  surfaces, and the title, legend and notes around every chart
 *   canvas.c   colours, text and shapes
 *   scale.c    ranges and ticks of numbers and of time
 *   plot.c     the axes of the charts that have them
 *   marks.c    the bars, lines and dots on those axes
 *   round.c    pies, radars and radial bars
 *   cards.c    number cards
 *   png.c      a fast PNG encoder */
#pragma once

#include "insight/chart.h"

#include <pango/pangocairo.h>

typedef uint32_t Colour; /* 0xRRGGBB */

enum {
    PAPER = 0xFFFFFF,
    PANEL = 0xF4F6F9,
    GRID = 0xE6E9EE,
    RULE = 0xA3ABB8,
    MUTED = 0x5F6B7A,
    INK = 0x1C2430,
    CAUTION = 0x9A5B00,
};

enum { SMALL_TEXT = 12, LINE_HEIGHT = 16 };

typedef struct {
    double left, top, right, bottom;
} Box;

typedef struct {
    Arena *arena;
    const Chart *chart;
    cairo_t *cr;
    PangoLayout *layout;
    Box room; /* what is not yet taken */
} Canvas;

/* Zeroes give small, muted text that starts at x and is centred on y. */
typedef struct {
    double size;
    Colour colour;
    bool bold;
    bool backed;  /* lines behind it are faded */
    double align; /* the share of the text that lies left of x */
    double width; /* longer text is cut with an ellipsis */
} Pen;

double canvas_measure(Canvas *canvas, const char *text, Pen pen);

/* Draws one line, and returns its width. */
double canvas_text(Canvas *canvas, double x, double y, const char *text, Pen pen);

/* Draws wrapped text that ends at the bottom of the room, and takes its height from the room. */
void canvas_footnote(Canvas *canvas, const char *text, Pen pen);

void canvas_colour(Canvas *canvas, Colour colour, double opacity);
void canvas_rule(Canvas *canvas, Box ends, Colour colour);
void canvas_box(Canvas *canvas, Box box, double radius); /* only makes the path */
void canvas_dot(Canvas *canvas, double x, double y, double radius, Colour colour, bool hollow);

Colour palette_colour(size_t index, bool is_other);
Colour series_colour(const Canvas *canvas, size_t index);

typedef struct {
    double at;
    const char *label;
} Tick;

/* Maps values from `low` to `high` onto pixels from `from` to `to`. */
typedef struct {
    double low, high, from, to;
    VEC(Tick) ticks;
} Scale;

static inline double scale_map(const Scale *scale, double value)
{
    return scale->from +
           (value - scale->low) / (scale->high - scale->low) * (scale->to - scale->from);
}

/* A scale that covers `range` in about `steps` round steps. The caller sets its pixels. */
Scale scale_of_numbers(Arena *arena, ChartRange range, bool from_zero, int steps);

/* A scale for `range` whose ticks and zero lie level with those of `other`. It may add ticks to
 * `other`, which must include zero. */
Scale scale_beside(Arena *arena, ChartRange range, Scale *other);

/* Adds at most `most` ticks, on boundaries of the calendar, to a scale of the chart's times. */
void scale_tick_times(Arena *arena, Scale *scale, const Chart *chart, int most);

typedef struct {
    Scale along;         /* of the points */
    Scale value, second; /* `second` is for the line of CHART_BAR_LINE */
    double band;         /* the pixels that a point has to itself */
    bool horizontal;     /* the points run down the page */
} Plot;

/* Where a point lies along its axis. */
double plot_position(const Canvas *canvas, const Plot *plot, size_t point);

/* Each draws in the room that is left. */
void draw_plot(Canvas *canvas);
void draw_marks(Canvas *canvas, const Plot *plot);
void draw_slices(Canvas *canvas);
void draw_radar(Canvas *canvas);
void draw_rings(Canvas *canvas);
void draw_cards(Canvas *canvas);

/* Appends an RGB24 image surface to `out`. */
bool png_encode(GString *out, cairo_surface_t *surface);
