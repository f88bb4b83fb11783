// A picture that is ready to be shown: a bitmap for each of its frames, and its colours.
#pragma once

#include "scene/color_table.h"
#include "source/build_context.h"
#include "source/layout.h"

// How an image is to be shown. All but `opacity` may be zero.
struct texture_options {
    enum filter filter;
    struct ratio opacity, fps;
    GArray *cycles;
    bool apart; // it stays in true colour, and out of the scene's palette
};

// Immutable, and reference-counted.
struct texture {
    char *key; // with `layout`, all that it was made from; NULL if it cannot be used again
    struct layout layout[AXES];
    int natural_size[AXES];
    struct texture *indexed; // that this one is the true-colour copy of, or NULL

    struct bitmap **frames;
    int frame_count;
    int64_t *frame_ends; // where each frame gives way to the next, in beats
    struct ratio tempo;  // beats a tick
    bool soft;           // some pixel is translucent, or it is kept apart
    int color_count;     // of a hard picture that is not indexed, if color_mode asks

    // Of indexed bitmaps: colour i has index slots[i].
    struct color_table color_table;
    uint8_t slots[PALETTE_CAPACITY];

    GArray *cycles; // with their steps counted by the tick; NULL if it has none
    uint32_t source_palette[PALETTE_CAPACITY];
    struct ratio opacity;
};

// Uses the image up, and leaves it for the caller to destroy.
struct texture *texture_create(struct image *image, const struct texture_options *options,
                               const struct layout layout[AXES],
                               const struct build_context *context, GError **error);
struct texture *texture_ref(struct texture *texture);
void texture_unref(gpointer texture);

// A copy of an indexed texture, in which colour i has the index slots[i]; or in true colour, for
// NULL.
struct texture *texture_translate(struct texture *texture, const uint8_t *slots, GError **error);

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
