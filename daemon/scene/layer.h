// A layer that is ready to be shown: a picture or a map, where it lies, and how it moves.
#pragma once

#include "scene/tilemap.h"

struct layer {
    char *name; // NULL for the backdrops that a scene adds by itself
    struct layout layout[AXES];
    struct motion motion[AXES];
    int origin[AXES], clip_start[AXES], clip_end[AXES]; // on the upright panel
    struct artwork *artwork;                            // or else
    struct tilemap *tilemap;
};

// Failures are reported.
struct layer *layer_create(const struct layer_config *config, const struct workshop *workshop);
// One colour all over the panel, except for `inset` on each side.
struct layer *layer_create_backdrop(uint32_t color, const int inset[AXES],
                                    const struct workshop *workshop, GError **error);
void layer_destroy(gpointer data);

// A map has an artwork for each of its tiles, and any other layer has one.
guint layer_artwork_count(const struct layer *layer);
struct artwork *layer_artwork(const struct layer *layer, guint number);
bool layer_is_still(const struct layer *layer);
size_t layer_bytes(const struct layer *layer);

// Takes over the position of the layer that this one replaces.
void layer_continue(struct layer *layer, const struct layer *old, int64_t tick);
// Fills in all but the palettes. `patterns` has room for each tile.
void layer_place(const struct layer *layer, const struct screen *screen, int64_t tick,
                 struct placement *placement, struct placement *patterns);
