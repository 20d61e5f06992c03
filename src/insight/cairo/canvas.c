/* Colours, text and shapes. Text is never read as markup. */
#include "insight/cairo/canvas.h"

#include <math.h>

static const char FAMILIES[] = "Open Sans,Helvetica Neue,DejaVu Sans,sans-serif";

Colour palette_colour(size_t index, bool is_other)
{
    /* Neighbours differ in lightness as well as in hue. */
    static const Colour colours[CHART_MOST_SERIES] = {0x2F6FDE, 0xE8830C, 0x12917E, 0xE8607A,
                                                      0x7551C2, 0xE3B81F, 0x58B9E6, 0x8C5A3C};
    return is_other ? RULE : colours[index % CHART_MOST_SERIES];
}

Colour series_colour(const Canvas *canvas, size_t index)
{
    return palette_colour(index, canvas->chart->series.items[index].is_other);
}

void canvas_colour(Canvas *canvas, Colour colour, double opacity)
{
    cairo_set_source_rgba(canvas->cr, (colour >> 16 & 0xFF) / 255.0, (colour >> 8 & 0xFF) / 255.0,
                          (colour & 0xFF) / 255.0, opacity);
}

static void set_text(Canvas *canvas, const char *text, Pen pen)
{
    PangoFontDescription *font = pango_font_description_new();
    pango_font_description_set_family_static(font, FAMILIES);
    pango_font_description_set_absolute_size(font,
                                             (pen.size ? pen.size : SMALL_TEXT) * PANGO_SCALE);
    pango_font_description_set_weight(font, pen.bold ? PANGO_WEIGHT_SEMIBOLD : PANGO_WEIGHT_NORMAL);
    pango_layout_set_font_description(canvas->layout, font);
    pango_font_description_free(font);
    pango_layout_set_width(canvas->layout, pen.width > 0 ? (int)ceil(pen.width * PANGO_SCALE) : -1);
    pango_layout_set_text(canvas->layout, text, -1);
}

static PangoRectangle extents(const Canvas *canvas)
{
    PangoRectangle logical;
    pango_layout_get_pixel_extents(canvas->layout, NULL, &logical);
    return logical;
}

static void show(Canvas *canvas, double left, double top, Pen pen)
{
    canvas_colour(canvas, pen.colour ? pen.colour : MUTED, 1);
    cairo_move_to(canvas->cr, round(left), round(top));
    pango_cairo_show_layout(canvas->cr, canvas->layout);
    cairo_new_path(canvas->cr);
}

double canvas_measure(Canvas *canvas, const char *text, Pen pen)
{
    set_text(canvas, text, pen);
    return extents(canvas).width;
}

/* Lines are placed by their baseline, which stays put when a script needs another font. */
double canvas_text(Canvas *canvas, double x, double y, const char *text, Pen pen)
{
    set_text(canvas, text, pen);
    PangoRectangle box = extents(canvas);
    double baseline = y + 0.36 * (pen.size ? pen.size : SMALL_TEXT);
    if (pen.backed) {
        canvas_colour(canvas, PAPER, 0.8);
        cairo_rectangle(canvas->cr, round(x - box.width * pen.align), round(y) - 6, box.width, 12);
        cairo_fill(canvas->cr);
    }
    show(canvas, x - box.x - box.width * pen.align,
         baseline - pango_units_to_double(pango_layout_get_baseline(canvas->layout)), pen);
    return box.width;
}

void canvas_footnote(Canvas *canvas, const char *text, Pen pen)
{
    enum { MOST_LINES = 5 };
    pen.width = canvas->room.right - canvas->room.left;
    pango_layout_set_height(canvas->layout, -MOST_LINES);
    set_text(canvas, text, pen);
    canvas->room.bottom -= extents(canvas).height;
    show(canvas, canvas->room.left, canvas->room.bottom, pen);
    pango_layout_set_height(canvas->layout, -1);
}

/* An upright or level line, on whole pixels so that it is sharp. */
void canvas_rule(Canvas *canvas, Box ends, Colour colour)
{
    canvas_colour(canvas, colour, 1);
    cairo_rectangle(canvas->cr, round(ends.left), round(ends.top),
                    fmax(round(ends.right - ends.left), 1), fmax(round(ends.bottom - ends.top), 1));
    cairo_fill(canvas->cr);
}

void canvas_box(Canvas *canvas, Box box, double radius)
{
    cairo_t *cr = canvas->cr;
    cairo_new_sub_path(cr);
    cairo_arc(cr, box.right - radius, box.top + radius, radius, -G_PI_2, 0);
    cairo_arc(cr, box.right - radius, box.bottom - radius, radius, 0, G_PI_2);
    cairo_arc(cr, box.left + radius, box.bottom - radius, radius, G_PI_2, G_PI);
    cairo_arc(cr, box.left + radius, box.top + radius, radius, G_PI, 3 * G_PI_2);
    cairo_close_path(cr);
}

void canvas_dot(Canvas *canvas, double x, double y, double radius, Colour colour, bool hollow)
{
    canvas_colour(canvas, colour, 1);
    cairo_arc(canvas->cr, x, y, radius + hollow, 0, 2 * G_PI);
    cairo_fill(canvas->cr);
    if (hollow)
        canvas_dot(canvas, x, y, radius - 0.75, PAPER, false);
}
