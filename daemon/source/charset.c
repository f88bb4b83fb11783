#include "source/charset.h"

#define LOAD_ADDRESS_BYTES 2

static void draw_character(uint32_t *corner, int width, const uint8_t *rows,
                           const struct charset_tile *tile)
{
    int bits = tile->color_count == 4 ? 2 : 1;
    for (int y = 0; y < CHARSET_CELL; y++)
        for (int x = 0; x < CHARSET_CELL; x++) {
            int shift = CHARSET_CELL - bits - x / bits * bits;
            corner[y * width + x] = tile->colors[rows[y] >> shift & (tile->color_count - 1)];
        }
}

struct image *charset_draw(GBytes *charset, const struct charset_tile *tile, GError **error)
{
    size_t size;
    const uint8_t *data = g_bytes_get_data(charset, &size);
    size_t skipped = size % CHARSET_CELL, available = size / CHARSET_CELL;
    if (skipped != 0 && skipped != LOAD_ADDRESS_BYTES) {
        error_set(
            error,
            "has %zu bytes; character data has 8 a character, and perhaps a 2-byte load address",
            size);
        return nullptr;
    }
    IMAGE_SCOPED struct image *image = image_create(
        (int64_t)tile->columns * CHARSET_CELL, (int64_t)tile->rows * CHARSET_CELL, 1, false, error);
    for (int i = 0; image && i < tile->columns * tile->rows; i++) {
        size_t code = (size_t)(tile->codes ? tile->codes[i] : i);
        if (code >= available) {
            error_set(error, "has %zu characters, so there is none with code %zu", available, code);
            return nullptr;
        }
        int corner = (i / tile->columns * image->size[X] + i % tile->columns) * CHARSET_CELL;
        draw_character(image->pixels + corner, image->size[X], data + skipped + code * CHARSET_CELL,
                       tile);
    }
    return g_steal_pointer(&image);
}
