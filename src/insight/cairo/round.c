/* Pies, donuts, radars and radial bars. Angles run clockwise from the top. */
#include "insight/cairo/canvas.h"

#include <math.h>

typedef struct {
    double x, y, radius;
} Circle;

static const double TOP = -G_PI_2, TURN = 2 * G_PI;

/* The largest circle at the left of the room, which leaves the rest for a key. */
static Circle circle_beside_key(Canvas *canvas, double margin)
{
    Box *room = &canvas->room;
    double half = (room->bottom - room->top) / 2;
    Circle circle = {room->left + half + 12, room->top + half, half - margin};
    room->left = circle.x + half + 40;
    return circle;
}

static Colour point_colour(const Chart *chart, size_t point)
{
    return palette_colour(point, chart->points.items[point].is_other);
}

static const char *share_text(Arena *arena, double share)
{
    if (share > 0 && share < 0.001)
        return "<0.1%";
    return share < 1 && share > 0.999 ? ">99.9%" : arena_printf(arena, "%.1f%%", share * 100);
}

/* Each point's colour, name and value, and its share of `total` unless that is zero. */
static void draw_key(Canvas *canvas, double total)
{
    enum { ROW = 34, SHARE_ROOM = 64, VALUE_ROOM = 76, TEXT = 14 };
    const Chart *chart = canvas->chart;
    const Box *room = &canvas->room;
    double row = fmin(ROW, (room->bottom - room->top) / (double)chart->points.count);
    double y = (room->top + room->bottom - row * (double)(chart->points.count - 1)) / 2;
    double right = room->right - (total > 0 ? SHARE_ROOM : 0);
    for (size_t i = 0; i < chart->points.count; i++) {
        double number = chart->series.items[0].numbers[i];
        if (i > 0)
            canvas_rule(canvas, (Box){room->left, y - row / 2, room->right, y - row / 2}, GRID);
        canvas_dot(canvas, room->left + 6, y, 6, point_colour(chart, i), false);
        canvas_text(
            canvas, room->left + 22, y, chart->points.items[i].label,
            (Pen){.size = TEXT, .colour = INK, .width = right - VALUE_ROOM - room->left - 22});
        canvas_text(canvas, right, y, chart_short_number(canvas->arena, number),
                    (Pen){.size = TEXT, .colour = INK, .bold = true, .align = 1});
        if (total > 0 && !isnan(number))
            canvas_text(canvas, room->right, y, share_text(canvas->arena, number / total),
                        (Pen){.size = TEXT, .align = 1});
        y += row;
    }
}

static void draw_slice(Canvas *canvas, Circle circle, double hole, size_t point, double from,
                       double share)
{
    cairo_t *cr = canvas->cr;
    double to = from + share * TURN;
    cairo_arc(cr, circle.x, circle.y, circle.radius, from, to);
    cairo_arc_negative(cr, circle.x, circle.y, hole, to, from);
    cairo_close_path(cr);
    canvas_colour(canvas, point_colour(canvas->chart, point), 1);
    cairo_fill_preserve(cr);
    canvas_colour(canvas, PAPER, 1);
    cairo_set_line_width(cr, share < 0.005 || share > 0.995 ? 0 : 2);
    cairo_stroke(cr);
    double reach = hole > 0 ? (hole + circle.radius) / 2 : circle.radius * 0.68;
    if (share >= 0.06)
        canvas_text(canvas, circle.x + reach * cos((from + to) / 2),
                    circle.y + reach * sin((from + to) / 2), share_text(canvas->arena, share),
                    (Pen){.size = 14, .colour = PAPER, .bold = true, .align = 0.5});
}

void draw_slices(Canvas *canvas)
{
    const Chart *chart = canvas->chart;
    const double *numbers = chart->series.items[0].numbers;
    Circle circle = circle_beside_key(canvas, 4);
    double hole = chart->kind == CHART_DONUT ? circle.radius * 0.58 : 0;
    double total = 0;
    for (size_t i = 0; i < chart->points.count; i++)
        total += fmax(numbers[i], 0);
    double angle = TOP;
    for (size_t i = 0; i < chart->points.count; i++) {
        if (numbers[i] > 0) {
            draw_slice(canvas, circle, hole, i, angle, numbers[i] / total);
            angle += numbers[i] / total * TURN;
        }
    }
    if (hole > 0) {
        canvas_text(canvas, circle.x, circle.y - 8, chart_short_number(canvas->arena, total),
                    (Pen){.size = 30, .colour = INK, .bold = true, .align = 0.5});
        canvas_text(canvas, circle.x, circle.y + 22, "total shown", (Pen){.align = 0.5});
    }
    draw_key(canvas, total);
}

static void stroke_arc(Canvas *canvas, Circle circle, double angle, Colour colour)
{
    cairo_arc(canvas->cr, circle.x, circle.y, circle.radius, TOP, angle);
    canvas_colour(canvas, colour, 1);
    cairo_stroke(canvas->cr);
}

void draw_rings(Canvas *canvas)
{
    const Chart *chart = canvas->chart;
    Circle circle = circle_beside_key(canvas, 24);
    Scale scale = scale_of_numbers(canvas->arena, chart_range(chart, 0, 1), true, 6);
    scale.from = TOP;
    scale.to = TOP + 0.75 * TURN;
    VEC_EACH (tick, scale.ticks) {
        double angle = scale_map(&scale, tick.at);
        canvas_text(canvas, circle.x + (circle.radius + 6) * cos(angle),
                    circle.y + (circle.radius + 12) * sin(angle), tick.label,
                    (Pen){.align = (1 - cos(angle)) / 2});
    }
    double pitch = fmin(circle.radius * 0.76 / (double)chart->points.count, 36);
    cairo_set_line_width(canvas->cr, pitch * 0.76);
    for (size_t i = 0; i < chart->points.count; i++) {
        Circle ring = {circle.x, circle.y, circle.radius - pitch * ((double)i + 0.5)};
        double number = chart->series.items[0].numbers[i];
        stroke_arc(canvas, ring, scale.to, PANEL);
        if (number > 0)
            stroke_arc(canvas, ring, scale_map(&scale, number), point_colour(chart, i));
        canvas_text(canvas, ring.x - 8, ring.y - ring.radius, chart->points.items[i].label,
                    (Pen){.size = 11, .align = 1, .width = circle.radius - 12});
    }
    draw_key(canvas, 0);
}

/* The end of a spoke that is `radius` long. */
static Circle on_spoke(const Canvas *canvas, Circle centre, size_t spoke, double radius)
{
    double angle = TOP + TURN * (double)spoke / (double)canvas->chart->points.count;
    return (Circle){centre.x + radius * cos(angle), centre.y + radius * sin(angle), 0};
}

static void draw_web(Canvas *canvas, Circle circle, const Scale *scale)
{
    cairo_t *cr = canvas->cr;
    size_t count = canvas->chart->points.count;
    VEC_EACH (tick, scale->ticks) {
        cairo_new_sub_path(cr);
        for (size_t i = 0; i <= count; i++) {
            Circle corner = on_spoke(canvas, circle, i, scale_map(scale, tick.at));
            cairo_line_to(cr, corner.x, corner.y);
        }
    }
    for (size_t i = 0; i < count; i++) {
        Circle end = on_spoke(canvas, circle, i, circle.radius);
        cairo_move_to(cr, circle.x, circle.y);
        cairo_line_to(cr, end.x, end.y);
    }
    canvas_colour(canvas, RULE, 0.45);
    cairo_set_line_width(cr, 1);
    cairo_stroke(cr);
    for (size_t i = 0; i < count; i++) {
        Circle at = on_spoke(canvas, circle, i, circle.radius + 14);
        double align = fabs(at.x - circle.x) < 1 ? 0.5 : at.x < circle.x;
        canvas_text(canvas, at.x, at.y, canvas->chart->points.items[i].label,
                    (Pen){.size = 13, .colour = INK, .align = align, .width = 190});
    }
}

/* A missing value breaks the outline, which then has no inside: the centre would mean zero. */
static void draw_outline(Canvas *canvas, Circle circle, const Scale *scale, size_t series)
{
    const double *numbers = canvas->chart->series.items[series].numbers;
    size_t count = canvas->chart->points.count;
    Colour colour = series_colour(canvas, series);
    bool is_whole = true;
    for (size_t i = 0; i <= count; i++) {
        Circle at = on_spoke(canvas, circle, i, scale_map(scale, numbers[i % count]));
        is_whole = is_whole && !isnan(at.x);
        if (isnan(at.x))
            cairo_new_sub_path(canvas->cr);
        else
            cairo_line_to(canvas->cr, at.x, at.y);
    }
    canvas_colour(canvas, colour, is_whole ? 0.2 / (double)canvas->chart->series.count : 0);
    cairo_fill_preserve(canvas->cr);
    canvas_colour(canvas, colour, 1);
    cairo_set_line_width(canvas->cr, 2.2);
    cairo_stroke(canvas->cr);
    for (size_t i = 0; i < count; i++) {
        Circle at = on_spoke(canvas, circle, i, scale_map(scale, numbers[i]));
        if (!isnan(at.x))
            canvas_dot(canvas, at.x, at.y, 3.4, colour, canvas->chart->points.items[i].unfinished);
    }
}

void draw_radar(Canvas *canvas)
{
    const Chart *chart = canvas->chart;
    const Box *room = &canvas->room;
    Circle circle = {(room->left + room->right) / 2, (room->top + room->bottom) / 2,
                     (room->bottom - room->top) / 2 - 22};
    Scale scale =
        scale_of_numbers(canvas->arena, chart_range(chart, 0, chart->series.count), true, 5);
    scale.to = circle.radius;
    draw_web(canvas, circle, &scale);
    for (size_t i = 0; i < chart->series.count; i++)
        draw_outline(canvas, circle, &scale, i);
    VEC_EACH (tick, scale.ticks)
        if (tick.at > 0)
            canvas_text(canvas, circle.x + 6, circle.y - scale_map(&scale, tick.at) + 8, tick.label,
                        (Pen){.size = 11});
}
