// What an INI file can change about a picture before it is scaled.
#pragma once

#include "base/image.h"

// Replaces the alpha. Every frame takes the mask's first.
bool retouch_mask(struct image *image, const struct image *mask, GError **error);
// Both return whether they found anything to clear.
bool retouch_clear_color(struct image *image, uint32_t color);
bool retouch_clear_index(struct image *image, int index);
// Looks an indexed picture's pixels up in another palette, keeping their alpha.
bool retouch_palette(struct image *image, const uint32_t *colors, int count, GError **error);
// Cuts a sprite sheet into frames, left to right.
bool retouch_cut_frames(struct image *image, int count, GError **error);
