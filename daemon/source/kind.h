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

    // Gives the layer its layout and its pixels. Failures are reported.
    bool (*build)(struct layer *layer, const struct build_context *context);

    // A kind that never changes has neither of these.
    struct next_change (*next_change)(const struct layer_config *config, int64_t unix_ns);
    // Brings a copy of an outdated layer up to date. What it cannot make anew stays as it is, with
    // a warning. New pixels are in true colour, since the scene's palette is settled.
    void (*build_successor)(struct layer *copy, const struct build_context *context);
};

extern const struct layer_kind fill_kind, image_kind, map_kind, text_kind;
