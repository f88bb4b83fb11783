// From an image to a texture: scaled, rotated, premultiplied and cut into spans.
#pragma once

#include "base/key.h"
#include "scene/texture.h"

BEGIN_KEY_STRUCT
struct texture_options {
    struct ratio opacity;
    struct ratio fps, ticks_per_second;
    enum filter filter;
    enum color_mode color_mode;
    int degrees;               // clockwise
    gboolean stays_true_color; // and out of the scene's palette
};
END_KEY_STRUCT

// Uses the image up, and leaves it for the caller to destroy. `cycles` may be null.
struct texture *texture_create(struct image *image, const struct texture_options *options,
                               GArray *cycles, const struct layout layout[AXES], GError **error);

// Replaces a frame of an animation by what the texture will show of it, if that is smaller.
bool texture_shrink_frame(struct image **frame, const struct texture_options *options,
                          const GArray *cycles, const struct layout layout[AXES], GError **error);

// A copy of an indexed texture, in which colour i has the index slots[i]; or in true colour, if
// `slots` is null.
struct texture *texture_translate(struct texture *texture, const uint8_t *slots, GError **error);
