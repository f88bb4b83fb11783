// A map of shifting tiles: a bitmap of spans, each showing the pattern of its cell's tile. The
// spans move with the map and each pattern by itself, so no pixel is ever moved in memory.
#pragma once

#include "play/motion.h"
#include "scene/texture.h"

struct tile {
    char *name; // may be NULL
    struct texture *texture;
    struct motion motion[AXES]; // of the pattern, across the screen
    double follow;              // its share of a drag
    bool unbroken[AXES];        // the pattern runs on from one copy of the map into the next
};

struct tilemap {
    struct bitmap *bitmap;
    GArray *tiles; // a span's value is a position in this
};

// A map's cells, upright.
struct grid {
    int size[AXES];
    // Where a cell begins, in screen pixels. It is asked for one past the last as well.
    int (*edge)(const void *data, enum axis axis, int cell);
    // The cell's tile, and where that pattern's corner lies on the map; or -1 if it is clear.
    int (*tile_at)(const void *data, const int cell[AXES], int origin[AXES]);
    const void *data;
};

struct tilemap *tilemap_create(void);
// Makes the bitmap, once the tiles are there.
bool tilemap_place_tiles(struct tilemap *tilemap, const struct grid *grid,
                         const struct rotation *rotation, GError **error);
void tilemap_destroy(struct tilemap *tilemap);

// Sets the phase and period of a tile's pattern, given its bitmap, the map, and how far the pattern
// is shifted against that.
void tile_place(const struct tile *tile, const struct screen *screen,
                const struct axis_placement map[AXES], const int64_t shift[AXES],
                struct placement *pattern);

static inline struct tile *tilemap_tile(const struct tilemap *tilemap, guint number)
{
    return &g_array_index(tilemap->tiles, struct tile, number);
}
