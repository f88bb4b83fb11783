#include "scene/tilemap.h"

// A grid as the panel sees it.
struct rotated_grid {
    const struct grid *grid;
    const struct rotation *rotation;
    const struct tilemap *tilemap;
    int cells[AXES], size[AXES];
};

static void tile_finish(gpointer data)
{
    struct tile *tile = data;
    g_free(tile->name);
    texture_unref(tile->texture);
}

struct tilemap *tilemap_create(void)
{
    struct tilemap *tilemap = g_new0(struct tilemap, 1);
    tilemap->tiles = g_array_new(FALSE, FALSE, sizeof(struct tile));
    g_array_set_clear_func(tilemap->tiles, tile_finish);
    return tilemap;
}

static int edge_of(const struct rotated_grid *rotated, enum axis axis, int cell)
{
    const struct grid *grid = rotated->grid;
    enum axis source = rotated->rotation->source[axis];
    return rotated->rotation->flipped[axis]
               ? rotated->size[axis] - grid->edge(grid->data, source, rotated->cells[axis] - cell)
               : grid->edge(grid->data, source, cell);
}

// False if the cell is clear.
static bool find_tile_span(const struct rotated_grid *rotated, const int place[AXES],
                           struct span *tile_span)
{
    const struct rotation *rotation = rotated->rotation;
    int cell[AXES], origin[AXES];
    for (int axis = X; axis < AXES; axis++)
        cell[rotation->source[axis]] =
            rotation->flipped[axis] ? rotated->cells[axis] - 1 - place[axis] : place[axis];
    int number = rotated->grid->tile_at(rotated->grid->data, cell, origin);
    if (number < 0)
        return false;
    *tile_span = (struct span){edge_of(rotated, X, place[X]), edge_of(rotated, X, place[X] + 1),
                               SPAN_TILE, .value = (uint32_t)number};
    const struct layout *pattern =
        tilemap_tile(rotated->tilemap, tile_span->value)->texture->layout;
    for (int axis = X; axis < AXES; axis++) {
        enum axis source = rotation->source[axis];
        int corner =
            rotation->flipped[axis] ? rotated->size[axis] - origin[source] : origin[source];
        tile_span->phase[axis] = (int)floor_modulo(-corner, pattern[source].size);
    }
    return tile_span->start < tile_span->end;
}

static size_t find_row_of_tile_spans(const struct rotated_grid *rotated, int row,
                                     struct span *tile_spans)
{
    size_t count = 0;
    for (int column = 0; column < rotated->cells[X]; column++) {
        struct span *tile_span = &tile_spans[count], *last = count > 0 ? tile_span - 1 : NULL;
        if (!find_tile_span(rotated, (const int[]){column, row}, tile_span))
            continue;
        if (last && last->end == tile_span->start && last->value == tile_span->value &&
            last->phase[X] == tile_span->phase[X] && last->phase[Y] == tile_span->phase[Y])
            last->end = tile_span->end;
        else
            count++;
    }
    return count;
}

bool tilemap_place_tiles(struct tilemap *tilemap, const struct grid *grid,
                         const struct rotation *rotation, GError **error)
{
    struct rotated_grid rotated = {grid, rotation, tilemap};
    for (int axis = X; axis < AXES; axis++) {
        rotated.cells[axis] = grid->size[rotation->source[axis]];
        rotated.size[axis] = grid->edge(grid->data, rotation->source[axis], rotated.cells[axis]);
    }
    tilemap->bitmap =
        bitmap_create(rotated.size[X], rotated.size[Y], BITMAP_TILES, rotated.cells[Y], error);
    if (!tilemap->bitmap)
        return false;
    g_autofree struct span *tile_spans = g_new(struct span, rotated.cells[X]);
    for (int row = 0; row < rotated.cells[Y]; row++)
        if (!bitmap_add_tiles(tilemap->bitmap, tile_spans,
                              find_row_of_tile_spans(&rotated, row, tile_spans),
                              edge_of(&rotated, Y, row + 1) - edge_of(&rotated, Y, row), error))
            return false;
    bitmap_seal(tilemap->bitmap);
    return true;
}

void tilemap_destroy(struct tilemap *tilemap)
{
    if (!tilemap)
        return;
    bitmap_destroy(tilemap->bitmap);
    g_array_unref(tilemap->tiles);
    g_free(tilemap);
}

void tile_place(const struct tile *tile, const struct screen *screen,
                const struct axis_placement map[AXES], const int64_t shift[AXES],
                struct placement *pattern)
{
    for (int axis = X; axis < AXES; axis++) {
        enum axis source = screen->rotation.source[axis];
        int64_t phase = screen->rotation.flipped[axis] ? -shift[source] : shift[source];
        pattern->anchored[axis] = tile->unbroken[source];
        phase -= pattern->anchored[axis] ? screen_position(screen, axis, map) : 0;
        pattern->period[axis] = axis == X ? pattern->bitmap->width : pattern->bitmap->height;
        pattern->phase[axis] = (int)floor_modulo(phase, tile->texture->layout[source].size);
    }
}
