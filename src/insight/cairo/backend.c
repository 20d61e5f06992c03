/* The module's entry: surfaces, and the title, legend and notes around every chart. */
#include "insight/cairo/canvas.h"

#include "base/text.h"
#include "insight/picture.h"

#include <cairo-svg.h>

enum { WIDTH = 800, HEIGHT = 450, MARGIN = 28, MOST_DESCRIBED = 60 };

static void draw_legend(Canvas *canvas)
{
    enum { SWATCH = 16, SPACE = 18, ROW = 20 };
    const Chart *chart = canvas->chart;
    Box *room = &canvas->room;
    bool has_sides = chart->kind == CHART_BAR_LINE;
    double across = chart->series.count > 3 ? 4 : (double)chart->series.count;
    Pen pen = {.colour = INK, .width = (room->right - room->left) / across - SWATCH - SPACE};
    double x = room->left;
    for (size_t i = 0; i < chart->series.count; i++) {
        const char *name = chart->series.items[i].name;
        if (has_sides)
            name = arena_printf(canvas->arena, "%s (%s)", text_excerpt(canvas->arena, name, 36),
                                i ? "line, right axis" : "bars, left axis");
        if (x + SWATCH + canvas_measure(canvas, name, pen) > room->right) {
            x = room->left;
            room->top += ROW;
        }
        canvas_dot(canvas, x + 5, room->top, 5, series_colour(canvas, i), false);
        x += SWATCH + canvas_text(canvas, x + SWATCH, room->top, name, pen) + SPACE;
    }
    room->top += ROW;
}

static void draw_page(Canvas *canvas)
{
    const Chart *chart = canvas->chart;
    Box *room = &canvas->room;
    canvas_colour(canvas, PAPER, 1);
    cairo_paint(canvas->cr);
    canvas_text(canvas, room->left, room->top, chart->title,
                (Pen){.size = 20, .colour = INK, .bold = true, .width = room->right - room->left});
    room->top += 32;
    if (chart->series.count > 1)
        draw_legend(canvas);
    if (chart->notes.count) {
        canvas_footnote(canvas, text_join(canvas->arena, &chart->notes, " "),
                        (Pen){.colour = CAUTION});
        room->bottom -= 8;
    }
    switch (chart->kind) {
    case CHART_NUMBER: draw_cards(canvas); break;
    case CHART_PIE:
    case CHART_DONUT: draw_slices(canvas); break;
    case CHART_RADAR: draw_radar(canvas); break;
    case CHART_RADIAL_BAR: draw_rings(canvas); break;
    default: draw_plot(canvas); break;
    }
}

static cairo_status_t draw(Arena *arena, cairo_surface_t *surface, const Chart *chart)
{
    cairo_t *cr = cairo_create(surface);
    PangoContext *context = pango_cairo_create_context(cr);
    /* Grey antialiasing survives scaling and projection, which subpixel colours do not. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_SLIGHT);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_ON);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    Canvas canvas = {
        arena, chart, cr, pango_layout_new(context), {MARGIN, 34, WIDTH - MARGIN, HEIGHT - 18}};
    pango_layout_set_ellipsize(canvas.layout, PANGO_ELLIPSIZE_END);
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    draw_page(&canvas);
    cairo_status_t status = cairo_status(cr);
    g_object_unref(canvas.layout);
    g_object_unref(context);
    cairo_destroy(cr);
    cairo_surface_flush(surface);
    return status;
}

static cairo_status_t render_png(GString *out, Arena *arena, const Chart *chart)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    cairo_status_t status = draw(arena, surface, chart);
    if (status == CAIRO_STATUS_SUCCESS && !png_encode(out, surface))
        status = CAIRO_STATUS_NO_MEMORY;
    cairo_surface_destroy(surface);
    return status;
}

static cairo_status_t append_bytes(void *out, const unsigned char *data, unsigned size)
{
    g_string_append_len(out, (const char *)data, size);
    return CAIRO_STATUS_SUCCESS;
}

/* XML cannot hold U+FFFE or U+FFFF even when escaped. Labels have no control characters. */
static const char *xml_text(Arena *arena, const char *text)
{
    GString *escaped =
        g_string_append(arena_string(arena), arena_adopt(arena, g_markup_escape_text(text, -1)));
    g_string_replace(escaped, "\xEF\xBF\xBE", "\xEF\xBF\xBD", 0);
    g_string_replace(escaped, "\xEF\xBF\xBF", "\xEF\xBF\xBD", 0);
    return escaped->str;
}

/* cairo writes text as outlines, which look the same wherever the file goes. This says the same in
 * words, for search and for screen readers. */
static const char *describe(Arena *arena, const Chart *chart)
{
    StringList lines = {0};
    VEC_EACH (note, chart->notes)
        VEC_PUSH(arena, &lines, note);
    for (size_t i = 0; chart->kind != CHART_SCATTER && chart->points.count <= MOST_DESCRIBED &&
                       i < chart->points.count;
         i++)
        VEC_EACH (series, chart->series)
            VEC_PUSH(arena, &lines,
                     arena_printf(arena, "%s%s%s: %s", chart->points.items[i].label,
                                  *series.name ? ", " : "", series.name,
                                  chart_full_number(arena, &series.values[i])));
    return arena_printf(arena, "\n<title>%s</title>\n<desc>%s</desc>",
                        xml_text(arena, chart->title),
                        xml_text(arena, text_join(arena, &lines, "\n")));
}

static cairo_status_t render_svg(GString *out, Arena *arena, const Chart *chart)
{
    cairo_surface_t *surface =
        cairo_svg_surface_create_for_stream(append_bytes, out, WIDTH, HEIGHT);
    cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PX);
    cairo_status_t status = draw(arena, surface, chart);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    const char *root = strstr(out->str, "<svg");
    const char *end = root ? strchr(root, '>') : NULL;
    if (end)
        g_string_insert(out, end + 1 - out->str, describe(arena, chart));
    return status;
}

static bool render(GString *out, const Chart *chart, PictureFormat format, Error *error)
{
    g_autoptr(Arena) arena = arena_new();
    cairo_status_t status = (format == PICTURE_PNG ? render_png : render_svg)(out, arena, chart);
    if (status == CAIRO_STATUS_SUCCESS)
        return true;
    error_set(error, ERROR_IO, "could not draw the chart: %s", cairo_status_to_string(status));
    return error_hint(error, "Check that a font is installed, or try the other format.");
}

const PictureBackend querent_cairo = {render};
