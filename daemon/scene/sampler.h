// Turns an image into planes. One table for each axis does the nearest-pixel scaling, cropping,
// turning and repeating.
#pragma once

#include "art/image.h"
#include "scene/layout.h"

// Fills `planes` with one for each frame. The pixels are what plane_add_row takes for `format`.
bool sampler_make_planes(struct plane **planes, const struct image *image, enum plane_format format,
                         const struct layout layout[AXES], const struct turn *turn, GError **error);
