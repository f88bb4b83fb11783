// Lays the cells of a tile map into its bitmap, in any rotation.
#pragma once

#include "scene/tilemap.h"

#define NO_TILE (-1)

// In upright screen pixels, from the map's corner.
struct cell {
    struct area area;
    int tile;         // its position in the tile map's list; or NO_TILE, for a clear cell
    int origin[AXES]; // where the corner of the tile's pattern lies
};

// Cells that cover the map between them. They need not be of one size, or line up.
struct grid {
    int size[AXES];
    int edge_count[AXES]; // at how many different columns, or rows, cells begin at most
    struct cell (*cell_at)(const void *data, const int at[AXES]);
    const void *data;
};

// Makes the bitmap, once the tiles are there.
bool grid_fill_tilemap(const struct grid *grid, const struct rotation *rotation,
                       struct tilemap *tilemap, GError **error);

// The position of the last of these rising integers that is not past `at`.
int edges_find(const GArray *edges, int at);
