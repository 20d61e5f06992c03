/* Lays out and draws the axes of bars, lines, areas, scatter plots and histograms. */
#include "insight/cairo/canvas.h"

#include <math.h>

enum {
    GAP = 8,
    MOST_UPRIGHT = 10, /* categories */
    WIDEST_LABEL = 230,
    WIDEST_SLANTED = 120,
    TIME_LABEL = 84,
};

static const double SLANT = G_PI / 5;

double plot_position(const Canvas *canvas, const Plot *plot, size_t point)
{
    const Chart *chart = canvas->chart;
    const ChartPoint *at = &chart->points.items[point];
    if (chart->axis == AXIS_CATEGORY)
        return scale_map(&plot->along, (double)point);
    return scale_map(&plot->along, chart->axis == AXIS_TIME ? at->at : (at->at + at->until) / 2);
}

static double widest_tick(Canvas *canvas, const Scale *scale)
{
    double widest = 0;
    VEC_EACH (tick, scale->ticks)
        widest = fmax(widest, canvas_measure(canvas, tick.label, (Pen){0}));
    return widest;
}

static Scale scale_of_categories(Canvas *canvas)
{
    enum { MOST_LABELS = 60 };
    const Chart *chart = canvas->chart;
    size_t count = chart->points.count;
    Scale scale = {.low = -0.5, .high = (double)count - 0.5};
    for (size_t i = 0; i < count; i += (count - 1) / MOST_LABELS + 1)
        VEC_PUSH(canvas->arena, &scale.ticks, (Tick){(double)i, chart->points.items[i].label});
    return scale;
}

static Scale scale_of_bins(Canvas *canvas)
{
    const Chart *chart = canvas->chart;
    Scale scale = {.low = chart->points.items[0].at,
                   .high = chart->points.items[chart->points.count - 1].until};
    double width = (scale.high - scale.low) / (double)chart->points.count;
    double step = chart_round_step(width * 0.9);
    double largest = fmax(fabs(scale.low), fabs(scale.high));
    for (size_t i = 0; i <= chart->points.count; i++) {
        double at = scale.low + (double)i * width;
        VEC_PUSH(canvas->arena, &scale.ticks,
                 (Tick){at, chart_tick_number(canvas->arena, at, step, largest)});
    }
    return scale;
}

static Scale scale_of_points(Canvas *canvas)
{
    const Chart *chart = canvas->chart;
    if (chart->axis == AXIS_CATEGORY)
        return scale_of_categories(canvas);
    if (chart->kind == CHART_HISTOGRAM)
        return scale_of_bins(canvas);
    ChartRange range = {NAN, NAN};
    VEC_EACH (point, chart->points)
        range = (ChartRange){fmin(range.low, point.at), fmax(range.high, point.at)};
    if (chart->axis == AXIS_NUMBER)
        return scale_of_numbers(canvas->arena, range, false, 9);
    double margin = chart_spacing(chart) / 2;
    Scale scale = {.low = range.low - margin, .high = range.high + margin};
    scale_tick_times(canvas->arena, &scale, chart,
                     (int)(canvas->room.right - canvas->room.left) / TIME_LABEL);
    return scale;
}

static void set_value_scales(Canvas *canvas, Plot *plot)
{
    const Chart *chart = canvas->chart;
    bool has_second = chart->kind == CHART_BAR_LINE;
    ChartRange range = chart_range(chart, 0, has_second ? 1 : chart->series.count);
    /* Only a length or an area needs zero; a line has it too unless that would flatten it. */
    bool is_far = range.low > range.high / 2 || range.high < range.low / 2;
    bool from_zero = chart->kind != CHART_SCATTER && !(chart->kind == CHART_LINE && is_far);
    plot->value = scale_of_numbers(canvas->arena, range, from_zero, 7);
    if (has_second)
        plot->second = scale_beside(canvas->arena, chart_range(chart, 1, 1), &plot->value);
}

static void span(Scale *scale, double from, double to)
{
    scale->from = round(from);
    scale->to = round(to);
}

/* Labels under the plot, leaving out as many as would collide. */
static void label_bottom(Canvas *canvas, const Scale *scale, double y, double widest, bool marked)
{
    const Tick *ticks = scale->ticks.items;
    double pitch = scale->ticks.count > 1
                       ? scale_map(scale, ticks[1].at) - scale_map(scale, ticks[0].at)
                       : INFINITY;
    size_t stride = (size_t)fmax(ceil((widest + GAP) / fmax(pitch, 1)), 1);
    for (size_t i = 0; i < scale->ticks.count; i += stride) {
        double x = scale_map(scale, ticks[i].at);
        if (marked)
            canvas_rule(canvas, (Box){x, y, x, y + 5}, RULE);
        x = fmin(x, canvas->room.right + 2 * GAP - widest / 2);
        canvas_text(canvas, fmax(x, widest / 2), y + LINE_HEIGHT, ticks[i].label,
                    (Pen){.align = 0.5, .width = WIDEST_LABEL});
    }
}

static void label_slanted(Canvas *canvas, const Scale *scale, double y)
{
    VEC_EACH (tick, scale->ticks) {
        double x = scale_map(scale, tick.at);
        cairo_save(canvas->cr);
        cairo_translate(canvas->cr, x, y + GAP + 2);
        cairo_rotate(canvas->cr, -SLANT);
        canvas_text(canvas, 0, 0, tick.label,
                    (Pen){.align = 1, .width = fmin(WIDEST_SLANTED, (x - GAP) / cos(SLANT))});
        cairo_restore(canvas->cr);
    }
}

static void label_side(Canvas *canvas, const Scale *scale, double x, Pen pen)
{
    VEC_EACH (tick, scale->ticks)
        canvas_text(canvas, x, scale_map(scale, tick.at), tick.label, pen);
}

static void draw_grid(Canvas *canvas, const Scale *scale, const Scale *across, bool upright)
{
    double start = fmin(across->from, across->to);
    double end = fmax(across->from, across->to);
    VEC_EACH (tick, scale->ticks) {
        double at = scale_map(scale, tick.at);
        canvas_rule(canvas, upright ? (Box){at, start, at, end} : (Box){start, at, end, at},
                    tick.at == 0 ? RULE : GRID);
    }
}

static void lay_horizontal(Canvas *canvas, Plot *plot, double widest)
{
    enum { VALUE_ROOM = 56, TALLEST_BAND = 64 };
    const Box *room = &canvas->room;
    double left = room->left + fmin(widest, WIDEST_LABEL) + GAP;
    double bottom = fmin(room->bottom - LINE_HEIGHT - GAP,
                         room->top + TALLEST_BAND * (double)canvas->chart->points.count);
    span(&plot->along, room->top, bottom);
    span(&plot->value, left + (plot->value.low < 0 ? VALUE_ROOM : 0), room->right - VALUE_ROOM);
    draw_grid(canvas, &plot->value, &plot->along, true);
    label_side(canvas, &plot->along, left - GAP,
               (Pen){.colour = INK, .align = 1, .width = WIDEST_LABEL});
    label_bottom(canvas, &plot->value, bottom, widest_tick(canvas, &plot->value), false);
}

static void name_axes(Canvas *canvas)
{
    Box *room = &canvas->room;
    const Chart *chart = canvas->chart;
    Pen pen = {.bold = true, .width = room->right - room->left};
    canvas_text(canvas, room->left, room->top, chart->y_title, pen);
    pen.align = 0.5;
    canvas_text(canvas, (room->left + room->right) / 2, room->bottom - GAP, chart->x_title, pen);
    room->top += GAP;
    room->bottom -= LINE_HEIGHT + 4;
}

static void lay_upright(Canvas *canvas, Plot *plot, double widest, bool crowded)
{
    const Chart *chart = canvas->chart;
    const Box *room = &canvas->room;
    bool has_second = plot->second.ticks.count > 0;
    bool slants = crowded && !chart->ordered;
    if (chart->axis == AXIS_NUMBER)
        name_axes(canvas);
    double left = room->left + widest_tick(canvas, &plot->value) + GAP;
    double right = room->right - (has_second ? widest_tick(canvas, &plot->second) + GAP : 0);
    double top = room->top + LINE_HEIGHT;
    double bottom =
        room->bottom - LINE_HEIGHT - GAP - (slants ? fmin(widest, WIDEST_SLANTED) * sin(SLANT) : 0);
    double base = bottom - (plot->value.low < 0 && chart->kind == CHART_BAR ? LINE_HEIGHT : 0);
    span(&plot->along, left, right);
    span(&plot->value, base, top);
    span(&plot->second, base, top);
    draw_grid(canvas, &plot->value, &plot->along, false);
    if (chart->kind == CHART_SCATTER)
        draw_grid(canvas, &plot->along, &plot->value, true);
    label_side(canvas, &plot->value, left - GAP,
               (Pen){.align = 1, .colour = has_second ? series_colour(canvas, 0) : MUTED});
    if (has_second)
        label_side(canvas, &plot->second, right + GAP, (Pen){.colour = series_colour(canvas, 1)});
    if (slants)
        label_slanted(canvas, &plot->along, bottom);
    else
        label_bottom(canvas, &plot->along, bottom, fmin(widest, WIDEST_LABEL),
                     chart->axis != AXIS_CATEGORY || crowded);
}

void draw_plot(Canvas *canvas)
{
    enum { AXES_ROOM = 110 };
    const Chart *chart = canvas->chart;
    Plot plot = {.along = scale_of_points(canvas)};
    set_value_scales(canvas, &plot);
    bool is_category = chart->axis == AXIS_CATEGORY;
    double widest = widest_tick(canvas, &plot.along);
    bool crowded = is_category && (widest + GAP) * (double)chart->points.count >
                                      canvas->room.right - canvas->room.left - AXES_ROOM;
    plot.horizontal = is_category &&
                      (chart->kind == CHART_BAR || chart->kind == CHART_STACKED_BAR) &&
                      !chart->ordered && (crowded || chart->points.count > MOST_UPRIGHT);
    if (plot.horizontal)
        lay_horizontal(canvas, &plot, widest);
    else
        lay_upright(canvas, &plot, widest, crowded);
    double spacing = is_category ? 1 : chart_spacing(chart);
    plot.band = (plot.along.to - plot.along.from) * (spacing / (plot.along.high - plot.along.low));
    draw_marks(canvas, &plot);
}
