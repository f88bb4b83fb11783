// The different pixel values of a picture, numbered in the order in which they turn up.
#pragma once

#include "art/image.h"

#define INK_SLOTS 1024

// An ink is a premultiplied colour, or stands for a palette entry that cycles. Clear is no ink.
struct inks {
    uint32_t values[PALETTE_CAPACITY];
    int count;
    uint16_t slots[INK_SLOTS]; // a hash table of 1 + each ink's number
};

// The ink's number, or -1 if it is new and there is no room.
int inks_add(struct inks *inks, uint32_t ink);
// Whether all of the image's visible pixels fit.
bool inks_add_image(struct inks *inks, const struct image *image);
// Replaces each pixel of an image that was added by its number, or by INDEX_CLEAR.
void inks_number_image(struct inks *inks, struct image *image);
// How many opaque colours an image has, however many that is.
int inks_count_opaque(const struct image *image);

// No premultiplied colour has a red without an alpha, which leaves room for the cycling ones.
static inline uint32_t ink_cycling(uint32_t index, uint32_t alpha)
{
    return color_of(0, 1, alpha, index);
}

static inline bool ink_cycles(uint32_t ink)
{
    return ink >> 16 == 1;
}

static inline uint32_t ink_alpha(uint32_t ink)
{
    return ink_cycles(ink) ? color_channel(ink, 1) : color_alpha(ink);
}
