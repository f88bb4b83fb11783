// A layer that is ready to be shown: a picture, a map or a text, where it lies, and how it moves.
#pragma once

#include "scene/tilemap.h"

// Immutable once it is shown, and reference-counted.
struct layer {
    const struct layer_config *config; // NULL for the backdrops that a scene adds by itself
    struct layout layout[AXES];
    struct motion motion[AXES];
    int64_t lap_start[AXES]; // the offset at which a copy was at its stated place
    double depth;
    int origin[AXES]; // of the screen, on the upright panel
    struct area clip;
    struct texture *texture; // or else
    struct tilemap *tilemap; // or neither, for a text with no words
    char *words;
};

// Failures are reported. `words` is for a text layer, and is taken.
struct layer *layer_create(const struct layer_config *config, char *words,
                           const struct build_context *context);
// One colour all over the panel, except for `inset` on each side.
struct layer *layer_create_backdrop(uint32_t color, const int inset[AXES],
                                    const struct build_context *context, GError **error);
struct layer *layer_ref(struct layer *layer);
void layer_unref(gpointer layer);

// A map has a texture for each of its tiles.
guint layer_texture_count(const struct layer *layer);
struct texture **layer_texture(struct layer *layer, guint number);

static inline const char *layer_name(const struct layer *layer)
{
    return layer->config ? layer->config->art.section.name : NULL;
}
