/* A chart as a PNG or SVG picture of 800 by 450 pixels.
 *
 * cairo, Pango and their fonts take far longer to load than a query takes to run, so they live in
 * a module that the first picture brings in. */
#pragma once

#include "insight/chart.h"

typedef enum { PICTURE_PNG, PICTURE_SVG } PictureFormat;

/* The bytes of the picture, in the arena. Safe from any thread; each keeps its own fonts warm. */
GString *picture_render(Arena *arena, const Chart *chart, PictureFormat format, Error *error);

/* What the cairo module exports. */
typedef struct {
    bool (*render)(GString *out, const Chart *chart, PictureFormat format, Error *error);
} PictureBackend;
