/* The bars, lines and dots of a plot, and the numbers on them. */
#include "insight/cairo/canvas.h"

#include <math.h>

enum { THICKEST_BAR = 84, MOST_LABELLED = 60, MOST_NAMED = 30, VALUE_SIZE = 11 };

static const Pen VALUE_PEN = {.size = VALUE_SIZE, .colour = INK, .backed = true};

static double number_at(const Canvas *canvas, size_t series, size_t point)
{
    return canvas->chart->series.items[series].numbers[point];
}

/* What a value stands on: zero, or the series before it in a stack. */
static double base_at(const Canvas *canvas, size_t series, size_t point)
{
    double base = 0;
    for (size_t i = 0; canvas->chart->stacked && i < series; i++)
        base += fmax(number_at(canvas, i, point), 0);
    return base;
}

static const char *value_label(Canvas *canvas, size_t series, size_t point)
{
    double number = number_at(canvas, series, point) + base_at(canvas, series, point);
    return isnan(number) ? "–" : chart_short_number(canvas->arena, number);
}

static void draw_bar(Canvas *canvas, const Plot *plot, size_t series, size_t point, double middle,
                     double thickness)
{
    double number = number_at(canvas, series, point);
    if (isnan(number) || number == 0)
        return;
    double base = base_at(canvas, series, point);
    double from = round(scale_map(&plot->value, base));
    double to = round(scale_map(&plot->value, base + number));
    /* A value too small for a pixel must still differ from none. */
    if (from == to && !canvas->chart->stacked)
        to += (number > 0) == plot->horizontal ? 1 : -1;
    double side = round(middle - thickness / 2);
    double across = fmax(round(middle + thickness / 2) - side - (thickness > 4), 1);
    if (plot->horizontal)
        cairo_rectangle(canvas->cr, from, side, to - from, across);
    else
        cairo_rectangle(canvas->cr, side, from, across, to - from);
    bool unfinished = canvas->chart->points.items[point].unfinished;
    bool is_backdrop = canvas->chart->kind == CHART_BAR_LINE;
    canvas_colour(canvas, series_colour(canvas, series),
                  (unfinished ? 0.35 : 1) * (is_backdrop ? 0.55 : 1));
    cairo_fill(canvas->cr);
}

/* The number at the end of a bar; for a stack, `series` is its last and the number its total. */
static void label_bar(Canvas *canvas, const Plot *plot, size_t series, size_t point, double middle)
{
    double number = number_at(canvas, series, point);
    double end = base_at(canvas, series, point) + (isnan(number) ? 0 : number);
    const char *label = isnan(number) && end == 0 ? "–" : chart_short_number(canvas->arena, end);
    double at = scale_map(&plot->value, end);
    Pen pen = VALUE_PEN;
    pen.align = !plot->horizontal ? 0.5 : end < 0;
    if (plot->horizontal)
        canvas_text(canvas, at + (end < 0 ? -6 : 6), middle, label, pen);
    else
        canvas_text(canvas, middle, at + (end < 0 ? 11 : -10), label, pen);
}

/* Numbers go on all the marks of a series or on none. */
static bool labels_fit(Canvas *canvas, size_t first, size_t count, double room)
{
    if (canvas->chart->points.count * count > MOST_LABELLED)
        return false;
    for (size_t series = first; series < first + count; series++)
        for (size_t i = 0; i < canvas->chart->points.count; i++)
            if (canvas_measure(canvas, value_label(canvas, series, i), VALUE_PEN) + 2 > room)
                return false;
    return true;
}

static void draw_bars(Canvas *canvas, const Plot *plot, size_t count)
{
    const Chart *chart = canvas->chart;
    size_t abreast = chart->stacked ? 1 : count;
    double thickness = chart->kind == CHART_HISTOGRAM
                           ? plot->band
                           : fmin(plot->band * 0.76 / (double)abreast, THICKEST_BAR);
    double room = abreast > 1 ? thickness : plot->band;
    bool labelled = chart->kind != CHART_BAR_LINE &&
                    (plot->horizontal ? room >= VALUE_SIZE
                                      : labels_fit(canvas, count - abreast, abreast, room));
    for (size_t point = 0; point < chart->points.count; point++) {
        for (size_t series = 0; series < count; series++) {
            double offset = (double)(series % abreast) - (double)(abreast - 1) / 2;
            double middle = plot_position(canvas, plot, point) + offset * thickness;
            draw_bar(canvas, plot, series, point, middle, thickness);
            if (labelled && series >= count - abreast)
                label_bar(canvas, plot, series, point, middle);
        }
    }
}

typedef struct {
    Canvas *canvas;
    const Plot *plot;
    const Scale *scale;
    size_t series;
} Curve;

typedef enum { LINK_NONE, LINK_SOLID, LINK_UNFINISHED, LINK_GAP } Link;

/* How a point is joined to the one before it. */
static Link link_to(const Curve *curve, size_t point)
{
    const Chart *chart = curve->canvas->chart;
    if (point == 0 || point >= chart->points.count ||
        isnan(number_at(curve->canvas, curve->series, point - 1) +
              number_at(curve->canvas, curve->series, point)))
        return LINK_NONE;
    const ChartPoint *at = &chart->points.items[point];
    return at->after_gap                         ? LINK_GAP
           : at->unfinished || at[-1].unfinished ? LINK_UNFINISHED
                                                 : LINK_SOLID;
}

static double height_at(const Curve *curve, size_t point, bool of_base)
{
    return scale_map(curve->scale,
                     base_at(curve->canvas, curve->series, point) +
                         (of_base ? 0 : number_at(curve->canvas, curve->series, point)));
}

/* Extends the path along the tops of the points from `first` to `last`, or back along their bases.
 * Points within half a pixel become one upright stroke through their extremes, which looks the
 * same; cairo takes quadratic time over a path that crosses itself so often. */
static void follow(const Curve *curve, size_t first, size_t last, bool back)
{
    cairo_t *cr = curve->canvas->cr;
    double column = NAN;
    double y = NAN;
    ChartRange reach = {0};
    for (size_t i = first; i <= last + 1; i++) {
        size_t point = back ? first + last - MIN(i, last) : MIN(i, last);
        double x = plot_position(curve->canvas, curve->plot, point);
        bool joins = i <= last && fabs(x - column) < 0.5;
        if (!joins && reach.high > reach.low) {
            cairo_line_to(cr, column, reach.low);
            cairo_line_to(cr, column, reach.high);
            cairo_line_to(cr, column, y);
        }
        y = height_at(curve, point, back);
        reach = joins ? (ChartRange){fmin(reach.low, y), fmax(reach.high, y)} : (ChartRange){y, y};
        if (!joins && i <= last) {
            column = x;
            cairo_line_to(cr, x, y);
        }
    }
}

/* Strokes each run of points that are joined by `link`, or fills the area under it. */
static void paint_runs(const Curve *curve, Link link, bool fills)
{
    for (size_t first = 0, last = 0; first < curve->canvas->chart->points.count; first = ++last) {
        while (link_to(curve, last + 1) == link)
            last++;
        if (last == first)
            continue;
        follow(curve, first, last, false);
        if (fills)
            follow(curve, first, last, true);
        (fills ? cairo_fill : cairo_stroke)(curve->canvas->cr);
    }
}

static void draw_area(const Curve *curve)
{
    Canvas *canvas = curve->canvas;
    double opacity = canvas->chart->stacked ? 0.75 : 0.22;
    for (Link link = LINK_SOLID; link <= LINK_GAP; link++) {
        canvas_colour(canvas, series_colour(canvas, curve->series),
                      link == LINK_SOLID ? opacity : opacity / 3);
        paint_runs(curve, link, true);
    }
}

/* Joins the points on either side of each run of those where the series has no row. */
static void bridge_absences(const Curve *curve)
{
    Canvas *canvas = curve->canvas;
    const ChartSeries *series = &canvas->chart->series.items[curve->series];
    for (size_t from = 0, to = 1; to < canvas->chart->points.count; to++) {
        if (series->absent[to] && isnan(series->numbers[to]))
            continue;
        if (to > from + 1 && !isnan(series->numbers[from] + series->numbers[to])) {
            follow(curve, from, from, false);
            follow(curve, to, to, false);
            cairo_stroke(canvas->cr);
        }
        from = to;
    }
}

static void draw_line(const Curve *curve)
{
    Canvas *canvas = curve->canvas;
    const Chart *chart = canvas->chart;
    Colour colour = series_colour(canvas, curve->series);
    bool is_dense = curve->plot->band < 3;
    for (Link link = LINK_SOLID; link <= LINK_GAP; link++) {
        canvas_colour(canvas, colour, link == LINK_GAP ? 0.4 : 1);
        cairo_set_line_width(canvas->cr, is_dense || link == LINK_GAP ? 1.2 : 2.4);
        cairo_set_dash(canvas->cr, (double[]){5, 4}, link == LINK_UNFINISHED ? 2 : 0, 0);
        paint_runs(curve, link, false);
        if (link == LINK_GAP)
            bridge_absences(curve);
    }
    bool dotted = chart->points.count <= MOST_NAMED && chart->series.count <= 3 && !chart->stacked;
    for (size_t i = 0; i < chart->points.count; i++) {
        bool is_alone = link_to(curve, i) != LINK_SOLID && link_to(curve, i + 1) != LINK_SOLID;
        bool unfinished = chart->points.items[i].unfinished;
        if (!isnan(number_at(canvas, curve->series, i)) &&
            (dotted || unfinished || (is_alone && (!is_dense || !link_to(curve, i)))))
            canvas_dot(canvas, plot_position(canvas, curve->plot, i), height_at(curve, i, false),
                       dotted || unfinished ? 3.4
                       : is_dense           ? 1.8
                                            : 2.6,
                       colour, unfinished);
    }
}

/* A number goes under a point that lies in a dip, where the line would otherwise cross it; or
 * beside it, where the axis leaves no room under. */
static void label_line(const Curve *curve)
{
    Canvas *canvas = curve->canvas;
    Pen pen = VALUE_PEN;
    for (size_t i = 0; i < canvas->chart->points.count; i++) {
        if (isnan(number_at(canvas, 0, i)))
            continue;
        double y = height_at(curve, i, false);
        double before = link_to(curve, i) ? height_at(curve, i - 1, false) : y;
        double after = link_to(curve, i + 1) ? height_at(curve, i + 1, false) : y;
        bool dips = before + after < 2 * y - 1;
        bool under = dips && y + 22 < curve->scale->from;
        bool beside = dips && !under && i > 0; /* the first would run into the ticks */
        bool leftward = beside && after < before;
        pen.align = beside ? leftward : 0.5;
        double x = plot_position(canvas, curve->plot, i) + (leftward ? -9 : beside * 9);
        canvas_text(canvas, x,
                    y + (beside  ? -4
                         : under ? 15
                                 : -14),
                    value_label(canvas, 0, i), pen);
    }
}

static void draw_curves(Canvas *canvas, const Plot *plot)
{
    const Chart *chart = canvas->chart;
    Curve curve = {canvas, plot, &plot->value, 0};
    for (; chart->kind == CHART_AREA && curve.series < chart->series.count; curve.series++)
        draw_area(&curve);
    for (curve.series = 0; curve.series < chart->series.count; curve.series++)
        draw_line(&curve);
    curve.series = 0;
    if (chart->series.count == 1 && labels_fit(canvas, 0, 1, plot->band - 12))
        label_line(&curve);
}

static bool overlap(Box a, Box b)
{
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

/* Names each dot whose name would cover no other dot or name. */
static void name_dots(Canvas *canvas, const Plot *plot)
{
    size_t count = canvas->chart->points.count;
    Pen pen = {.size = VALUE_SIZE, .width = 140, .backed = true};
    VEC(Box) taken = {0};
    for (size_t i = 0; i < count; i++) {
        double x = plot_position(canvas, plot, i);
        double y = scale_map(&plot->value, number_at(canvas, 0, i));
        VEC_PUSH(canvas->arena, &taken, (Box){x - 5, y - 5, x + 5, y + 5});
    }
    for (size_t i = 0; i < count; i++) {
        const char *label = canvas->chart->points.items[i].label;
        double width = canvas_measure(canvas, label, pen);
        Box dot = taken.items[i];
        double left = dot.right + 3 + width > plot->along.to ? dot.left - 3 - width : dot.right + 3;
        Box name = {left, dot.top - 2, left + width, dot.bottom + 2};
        bool is_free = true;
        VEC_EACH (box, taken)
            is_free = is_free && !overlap(box, name);
        if (is_free) {
            canvas_text(canvas, left, dot.top + 5, label, pen);
            VEC_PUSH(canvas->arena, &taken, name);
        }
    }
}

static void draw_dots(Canvas *canvas, const Plot *plot)
{
    size_t count = canvas->chart->points.count;
    bool is_few = count <= MOST_NAMED;
    canvas_colour(canvas, series_colour(canvas, 0), is_few ? 0.85 : 0.5);
    for (size_t i = 0; i < count; i++) {
        cairo_arc(canvas->cr, plot_position(canvas, plot, i),
                  scale_map(&plot->value, number_at(canvas, 0, i)), is_few ? 5 : 3, 0, 2 * G_PI);
        cairo_fill(canvas->cr);
    }
    if (is_few)
        name_dots(canvas, plot);
}

void draw_marks(Canvas *canvas, const Plot *plot)
{
    switch (canvas->chart->kind) {
    case CHART_LINE:
    case CHART_AREA: draw_curves(canvas, plot); break;
    case CHART_SCATTER: draw_dots(canvas, plot); break;
    case CHART_BAR_LINE:
        draw_bars(canvas, plot, 1);
        draw_line(&(Curve){canvas, plot, &plot->second, 1});
        break;
    default: draw_bars(canvas, plot, canvas->chart->series.count); break;
    }
}
