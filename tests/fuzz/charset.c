// A tile's shape and codes, a byte each, and then character data: every pixel gets a colour.
#include "source/charset.h"
#include "target.h"

#define MAX_CELLS 16

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const uint32_t colors[] = {1, 2, 3, 4};
    if (size < 1 + MAX_CELLS)
        return 0;
    int codes[MAX_CELLS];
    for (int i = 0; i < MAX_CELLS; i++)
        codes[i] = data[1 + i];
    struct charset_tile tile = {1 + (*data & 3), 1 + (*data >> 2 & 3), *data & 16 ? codes : nullptr,
                                colors, *data & 32 ? 4 : 2};
    g_autoptr(GBytes) charset = g_bytes_new_static(data + 1 + MAX_CELLS, size - 1 - MAX_CELLS);
    g_autoptr(GError) error = nullptr;
    IMAGE_SCOPED struct image *image = charset_draw(charset, &tile, &error);
    g_assert_true(!image != !error);
    for (size_t i = 0; image && i < image_pixel_count(image); i++)
        g_assert_true(image->pixels[i] >= 1 && image->pixels[i] <= (uint32_t)tile.color_count);
    return 0;
}
