// A picture that is ready to be shown: a bitmap for each of its frames, and its colours.
#pragma once

#include "base/image_notes.h"
#include "scene/color_table.h"
#include "scene/layout.h"

// Opacity is held to millionths, so that a pixel is rounded only once.
#define FULL_OPACITY 1'000'000

// Immutable once it is built, and reference-counted.
struct texture {
    GBytes *key; // with `layout`, all that it was made from; null if it cannot be used again
    struct layout layout[AXES];
    double natural_size[AXES];
    struct texture *indexed;   // that this one is the true-colour copy of, or null
    struct image_notes *notes; // of the picture file that it was made from, or null
    bool lacks_transparent;    // no pixel of that has the colour or index that was to be clear

    struct bitmap **frames;
    int frame_count;
    int64_t *frame_ends; // where each frame gives way to the next, in beats
    struct ratio tempo;  // beats a tick
    bool soft;           // some pixel is translucent, or it must stay in true colour
    int color_count;     // of a hard picture that is not indexed, if color_mode asks

    // Of indexed bitmaps: colour i has index slots[i].
    struct color_table color_table;
    uint8_t slots[PALETTE_CAPACITY];

    GArray *cycles; // with their steps counted by the tick; null if it has none
    uint32_t source_palette[PALETTE_CAPACITY];
    uint32_t opacity; // up to FULL_OPACITY
};

// Both take null too.
struct texture *texture_ref(struct texture *texture);
void texture_unref(gpointer texture);

const struct bitmap *texture_bitmap(const struct texture *texture, int64_t tick);
// Sets the palette's entries for this texture's colours.
void texture_color(const struct texture *texture, int64_t tick, struct palette *palette);

static inline bool texture_is_indexed(const struct texture *texture)
{
    return texture->frames[0]->format != BITMAP_RGB;
}

static inline bool texture_is_animated(const struct texture *texture)
{
    return texture->frame_count > 1 || texture->cycles;
}

static inline uint32_t color_premultiply(uint32_t color, uint64_t opacity)
{
    const uint64_t whole = UINT64_C(255) * FULL_OPACITY;
    uint64_t share = color_alpha(color) * opacity;
    if (share == whole || share == 0)
        return share ? color : COLOR_CLEAR;
    uint32_t result = 0;
    for (int channel = 0; channel < 4; channel++)
        result |=
            (uint32_t)((color_channel(color | COLOR_BLACK, channel) * share + whole / 2) / whole)
            << (8 * channel);
    return result;
}
