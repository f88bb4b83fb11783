#include "scene/inks.h"

#include "compose/bitmap.h"

int inks_add(struct inks *inks, uint32_t ink)
{
    uint32_t slot = (ink * 0x9e3779b1U >> 20) % INK_SLOTS;
    for (; inks->slots[slot]; slot = (slot + 1) % INK_SLOTS)
        if (inks->values[inks->slots[slot] - 1] == ink)
            return inks->slots[slot] - 1;
    if (inks->count == PALETTE_CAPACITY)
        return -1;
    inks->values[inks->count++] = ink;
    inks->slots[slot] = (uint16_t)inks->count;
    return inks->count - 1;
}

bool inks_add_image(struct inks *inks, const struct image *image)
{
    uint32_t last = COLOR_CLEAR;
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++) {
        uint32_t pixel = image->pixels[i];
        if (pixel != last && ink_alpha(pixel) > 0 && inks_add(inks, pixel) < 0)
            return false;
        last = pixel;
    }
    return true;
}

void inks_number_image(struct inks *inks, struct image *image)
{
    uint32_t last = COLOR_CLEAR, number = INDEX_CLEAR;
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++) {
        if (image->pixels[i] != last) {
            last = image->pixels[i];
            number = last == COLOR_CLEAR ? INDEX_CLEAR : (uint32_t)inks_add(inks, last);
        }
        image->pixels[i] = number;
    }
}

int inks_count_opaque(const struct image *image)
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
