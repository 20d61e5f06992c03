/* Number cards: each measure of a lone row, large, over its name. */
#include "insight/cairo/canvas.h"

#include <math.h>

enum { GAP = 16, PADDING = 20, LARGEST = 88, SMALLEST = 16, TALLEST = 260 };

static const char *card_text(Canvas *canvas, size_t point)
{
    return chart_full_number(canvas->arena, &canvas->chart->series.items[0].values[point]);
}

/* One size for all, so that none seems to matter more. */
static double fitting_size(Canvas *canvas, double width, double height)
{
    double size = fmin(LARGEST, height / 3);
    for (size_t i = 0; i < canvas->chart->points.count; i++) {
        Pen pen = {.size = LARGEST, .bold = true};
        size = fmin(size,
                    LARGEST * width / fmax(canvas_measure(canvas, card_text(canvas, i), pen), 1));
    }
    return fmax(floor(size * 0.92), SMALLEST); /* hinted widths do not scale exactly */
}

void draw_cards(Canvas *canvas)
{
    const Box *room = &canvas->room;
    size_t count = canvas->chart->points.count;
    size_t rows = count > 3 ? 2 : 1;
    size_t columns = (count + rows - 1) / rows;
    double width = (room->right - room->left + GAP) / (double)columns - GAP;
    double height = fmin((room->bottom - room->top + GAP) / (double)rows - GAP, TALLEST);
    double start = (room->top + room->bottom - (double)rows * (height + GAP) + GAP) / 2;
    double inside = width - 2 * PADDING;
    double size = fitting_size(canvas, inside, height);
    for (size_t i = 0; i < count; i++) {
        size_t row = i / columns;
        double left = room->left + (double)(i % columns) * (width + GAP);
        double top = start + (double)row * (height + GAP);
        double middle = top + height / 2 - 16;
        canvas_box(canvas, (Box){left, top, left + width, top + height}, 12);
        canvas_colour(canvas, PANEL, 1);
        cairo_fill(canvas->cr);
        canvas_text(
            canvas, left + width / 2, middle, card_text(canvas, i),
            (Pen){size, series_colour(canvas, 0), .bold = true, .align = 0.5, .width = inside});
        canvas_text(canvas, left + width / 2, middle + size / 2 + 22,
                    canvas->chart->points.items[i].label,
                    (Pen){.size = 17, .align = 0.5, .width = inside});
    }
}
