// From a text layer's words to its pixels, by way of the cache.
#pragma once

#include "source/build_context.h"

// The caller takes over the texture or the tile map. Blank words have neither, and no remarks.
struct text_picture {
    struct layout layout[AXES];
    struct texture *texture;
    struct tilemap *tilemap;
    const GPtrArray *remarks; // as text_remarks; they last as long as the cache
};

bool text_picture_init(struct text_picture *picture, const char *words,
                       const struct layer_config *config, const struct build_context *context,
                       GError **error);
