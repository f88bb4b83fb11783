// A long ticker as a tile map. It is cut into a slice for each character, and slices whose pixels
// are alike are stored once, so that 64 KiB of text take a few megabytes and not hundreds.
#pragma once

#include "scene/tilemap.h"
#include "text/text.h"

// `layout` may crop the text's rows, and `motion` is the layer's.
struct tilemap *ticker_create(const struct text *text, const struct layout layout[AXES],
                              const struct motion motion[AXES],
                              const struct texture_options *options,
                              const struct build_context *context, GError **error);
