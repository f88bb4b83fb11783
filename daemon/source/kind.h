// A kind of layer. Each is a file in this folder, and is listed in layer_builder.c.
#pragma once

#include "scene/layer.h"
#include "source/build_context.h"

// How much of a drag a layer follows if it sets no `depth`.
enum default_depth {
    DEPTH_NONE,
    DEPTH_BY_SPEED,  // its speed over that of the scene's fastest reference layer
    DEPTH_REFERENCE, // likewise, and it is such a layer
};

struct layer_kind {
    const char *keys; // between spaces: a layer that sets one of them is of this kind
    enum default_depth default_depth;

    // Gives the layer its layout and its pixels, and reports what is wrong. If it fails, they are
    // dropped. A successor is built in the same way, with its layer's pixels in the cache.
    bool (*build)(struct layer *layer, const struct build_context *context);
    // When a layer that shows that time is out of date. Null if the time never matters.
    int64_t (*next_change)(const struct layer_config *config, int64_t unix_ns);
};

extern const struct layer_kind fill_kind, image_kind, map_kind, text_kind;
