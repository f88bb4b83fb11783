// The different pixel values of a picture, numbered in the order in which they turn up.
#pragma once

#include "base/image.h"

#define COLOR_TABLE_SLOTS 1024

// A table entry is a premultiplied colour, or stands for a palette entry that cycles. Clear is no
// colour.
struct color_table {
    uint32_t values[PALETTE_CAPACITY];
    int count;
    uint16_t slots[COLOR_TABLE_SLOTS]; // a hash table of 1 + each colour's number
};

// Whether all of the image's visible pixels fit.
bool color_table_add_image(struct color_table *color_table, const struct image *image);
// Replaces each pixel of an image that was added by its number, or by INDEX_CLEAR.
void color_table_index_image(struct color_table *color_table, struct image *image);
// How many opaque colours an image has, however many that is.
int count_opaque_colors(const struct image *image);

// No premultiplied colour has a red without an alpha, which leaves room for the cycling ones.
static inline uint32_t cycling_color(uint32_t index, uint32_t alpha)
{
    return color_of(0, 1, alpha, index);
}

static inline bool color_cycles(uint32_t color)
{
    return color >> 16 == 1;
}

static inline uint32_t table_color_alpha(uint32_t color)
{
    return color_cycles(color) ? color_channel(color, 1) : color_alpha(color);
}
