// What the indices of an 8-bit bitmap stand for.
#pragma once

#include "base/pixel.h"

struct palette {
    uint32_t colors[PALETTE_CAPACITY];     // premultiplied
    uint8_t channels[4][PALETTE_CAPACITY]; // the same again, laid out for byte shuffles
    int size;
};

static inline void palette_set(struct palette *palette, int index, uint32_t color)
{
    palette->colors[index] = color;
    for (int channel = 0; channel < 4; channel++)
        palette->channels[channel][index] = (uint8_t)color_channel(color, channel);
    if (index >= palette->size)
        palette->size = index + 1;
}
