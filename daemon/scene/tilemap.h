// A map of shifting tiles: a plane of windows, each onto the pattern of its cell's tile. The
// windows move with the map and each pattern by itself, so no pixel is ever moved in memory.
#pragma once

#include "art/map.h"
#include "scene/artwork.h"
#include "scene/motion.h"

struct tile {
    char *name;
    struct artwork *artwork;
    int natural_size[AXES], size[AXES];
    struct motion motion[AXES]; // of the pattern, across the screen
    bool unbroken[AXES];        // the pattern runs on from one copy of the map into the next
};

struct tilemap {
    struct plane *plane;
    GArray *tiles; // the ones that the map uses; a window's value is a position in this
};

// `motion` is the map's. Failures are reported.
struct tilemap *tilemap_create(const struct layer_config *layer, const struct map *map,
                               const struct layout layout[AXES], const struct motion motion[AXES],
                               const struct workshop *workshop);
void tilemap_destroy(struct tilemap *tilemap);

// Sets the phase and period of a tile's pattern, given its plane, and the map and its offset.
void tile_place(const struct tile *tile, const struct screen *screen, int64_t tick,
                const struct stretch map[AXES], const int64_t map_offset[AXES],
                struct placement *pattern);
