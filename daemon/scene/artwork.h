// A picture that is ready to be shown: a bitmap for each of its frames, and its colours.
#pragma once

#include "scene/inks.h"
#include "scene/layout.h"
#include "scene/workshop.h"

// How an image is to be shown. All but `opacity` may be zero.
struct treatment {
    enum filter filter;
    struct ratio opacity, fps;
    GArray *cycles;
    bool apart; // it stays in true colour, and out of the scene's palette
};

// Immutable, and reference-counted.
struct artwork {
    char *recipe; // with `layout`, all that it was made from; NULL if it cannot be used again
    struct layout layout[AXES];
    int natural_size[AXES];
    struct artwork *indexed; // that this one is the true-colour copy of, or NULL

    struct bitmap **frames;
    int frame_count;
    int64_t *frame_ends; // where each frame gives way to the next, in beats
    struct ratio tempo;  // beats a tick
    bool soft;           // some pixel is translucent, or it is kept apart
    int color_count;     // of a hard picture that is not indexed, if color_mode asks

    // Of indexed bitmaps: ink i has index slots[i].
    struct inks inks;
    uint8_t slots[PALETTE_CAPACITY];

    GArray *cycles; // with their steps counted by the tick; NULL if it has none
    uint32_t source_palette[PALETTE_CAPACITY];
    struct ratio opacity;
};

// Uses the image up, and leaves it for the caller to destroy.
struct artwork *artwork_create(struct image *image, const struct treatment *treatment,
                               const struct layout layout[AXES], const struct workshop *workshop,
                               GError **error);
struct artwork *artwork_ref(struct artwork *artwork);
void artwork_unref(gpointer artwork);

// A copy of an indexed artwork, in which ink i has the index slots[i]; or in true colour, for NULL.
struct artwork *artwork_translate(struct artwork *artwork, const uint8_t *slots, GError **error);

const struct bitmap *artwork_bitmap(const struct artwork *artwork, int64_t tick);
// Sets the palette's entries for this artwork's inks.
void artwork_color(const struct artwork *artwork, int64_t tick, struct palette *palette);

static inline bool artwork_is_indexed(const struct artwork *artwork)
{
    return artwork->frames[0]->format != BITMAP_RGB;
}

static inline bool artwork_is_animated(const struct artwork *artwork)
{
    return artwork->frame_count > 1 || artwork->cycles;
}
