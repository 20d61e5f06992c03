/* Writes PNG directly. cairo's own writer tries every filter on every row and then compresses
 * hard, which takes longer than all the drawing; flat colours need neither. */
#include "insight/cairo/canvas.h"

#include <zlib.h>

enum { FILTER_UP = 2, BIT_DEPTH = 8, TRUE_COLOUR = 2 };

static void put_number(GString *out, uint32_t number)
{
    uint32_t big_endian = GUINT32_TO_BE(number);
    g_string_append_len(out, (const char *)&big_endian, sizeof big_endian);
}

static void put_chunk(GString *out, const char *type, const void *data, size_t size)
{
    put_number(out, (uint32_t)size);
    size_t start = out->len;
    g_string_append_len(g_string_append(out, type), data, (gssize)size);
    put_number(out, (uint32_t)crc32(0, (const Bytef *)out->str + start, (uInt)(out->len - start)));
}

/* Each row as its difference from the one above, which is mostly zeroes. `out` is zeroed. */
static void filter_rows(uint8_t *out, cairo_surface_t *surface, int width, int height)
{
    const uint32_t *row = (const void *)cairo_image_surface_get_data(surface);
    int stride = cairo_image_surface_get_stride(surface) / (int)sizeof *row;
    for (int y = 0; y < height; y++, row += stride) {
        *out++ = FILTER_UP;
        for (int x = 0; x < width; x++, out += 3) {
            uint32_t above = y ? row[x - stride] : 0;
            if (row[x] == above)
                continue;
            out[0] = (uint8_t)((row[x] >> 16) - (above >> 16));
            out[1] = (uint8_t)((row[x] >> 8) - (above >> 8));
            out[2] = (uint8_t)(row[x] - above);
        }
    }
}

bool png_encode(GString *out, cairo_surface_t *surface)
{
    int width = cairo_image_surface_get_width(surface);
    int height = cairo_image_surface_get_height(surface);
    uLong size = (uLong)height * (1 + 3 * (uLong)width);
    uLong packed_size = compressBound(size);
    g_autofree uint8_t *rows = g_malloc0(size);
    g_autofree uint8_t *packed = g_malloc(packed_size);
    filter_rows(rows, surface, width, height);
    if (compress2(packed, &packed_size, rows, size, Z_BEST_SPEED) != Z_OK)
        return false;
    g_autoptr(GString) header = g_string_new(NULL);
    put_number(header, (uint32_t)width);
    put_number(header, (uint32_t)height);
    g_string_append_len(header, (const char[]){BIT_DEPTH, TRUE_COLOUR, 0, 0, 0}, 5);
    g_string_append(out, "\x89PNG\r\n\x1a\n");
    put_chunk(out, "IHDR", header->str, header->len);
    put_chunk(out, "IDAT", packed, packed_size);
    put_chunk(out, "IEND", "", 0);
    return true;
}
