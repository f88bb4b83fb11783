// Turns an image into bitmaps. One table for each axis does the nearest-pixel scaling, cropping,
// rotating and repeating.
#pragma once

#include "base/image.h"
#include "scene/layout.h"

// Fills `bitmaps` with one for each frame. The pixels are what bitmap_add_row takes for `format`.
bool sampler_make_bitmaps(struct bitmap **bitmaps, const struct image *image,
                          enum bitmap_format format, const struct layout layout[AXES],
                          const struct rotation *rotation, GError **error);
