// A map of shifting tiles: a bitmap of spans, each showing the pattern of its cell's tile. The
// spans move with the map and each pattern by itself, so no pixel is ever moved in memory.
#pragma once

#include "scene/texture.h"

struct tile {
    char *name; // may be null
    struct texture *texture;
    struct ratio follow;         // its share of the map's movement, and of a drag
    struct ratio velocity[AXES]; // on top of that, in screen pixels a tick
    bool unbroken[AXES];         // the pattern runs on from one copy of the map into the next
};

// Immutable once it is built, and reference-counted.
struct tilemap {
    GBytes *key; // all that it was made from; null if it cannot be used again
    struct bitmap *bitmap;
    GArray *tiles; // a span's value is a position in this
};

struct tilemap *tilemap_create(void);
// Both take null too.
struct tilemap *tilemap_ref(struct tilemap *tilemap);
void tilemap_unref(gpointer tilemap);

// Sets the phase and period of a tile's pattern, given its bitmap, the map, and how far the pattern
// is shifted against that.
void tile_place(const struct tile *tile, const struct screen *screen,
                const struct axis_placement map[AXES], const int64_t shift[AXES],
                struct placement *pattern);

static inline struct tile *tilemap_tile(const struct tilemap *tilemap, guint number)
{
    return &g_array_index(tilemap->tiles, struct tile, number);
}
