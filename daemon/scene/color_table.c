#include "scene/color_table.h"

#include "compose/bitmap.h"

// The colour's number, or -1 if it is new and there is no room.
static int color_table_add(struct color_table *color_table, uint32_t color)
{
    uint32_t slot = (color * 0x9e3779b1U >> 20) % COLOR_TABLE_SLOTS;
    for (; color_table->slots[slot]; slot = (slot + 1) % COLOR_TABLE_SLOTS)
        if (color_table->values[color_table->slots[slot] - 1] == color)
            return color_table->slots[slot] - 1;
    if (color_table->count == PALETTE_CAPACITY)
        return -1;
    color_table->values[color_table->count++] = color;
    color_table->slots[slot] = (uint16_t)color_table->count;
    return color_table->count - 1;
}

bool color_table_add_image(struct color_table *color_table, const struct image *image)
{
    uint32_t last = COLOR_CLEAR;
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++) {
        uint32_t pixel = image->pixels[i];
        if (pixel != last && table_color_alpha(pixel) > 0 &&
            color_table_add(color_table, pixel) < 0)
            return false;
        last = pixel;
    }
    return true;
}

void color_table_index_image(struct color_table *color_table, struct image *image)
{
    uint32_t last = COLOR_CLEAR, number = INDEX_CLEAR;
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++) {
        if (image->pixels[i] != last) {
            last = image->pixels[i];
            number =
                last == COLOR_CLEAR ? INDEX_CLEAR : (uint32_t)color_table_add(color_table, last);
        }
        image->pixels[i] = number;
    }
}

int count_opaque_colors(const struct image *image)
{
    g_autofree uint64_t *seen = g_new0(uint64_t, (COLOR_RGB_BITS + 1) / 64);
    int colors = 0;
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++) {
        uint32_t rgb = image->pixels[i] & COLOR_RGB_BITS;
        if (image->pixels[i] >= COLOR_BLACK && !(seen[rgb / 64] >> rgb % 64 & 1)) {
            seen[rgb / 64] |= 1ULL << rgb % 64;
            colors++;
        }
    }
    return colors;
}
