#include "scene/tilemap.h"

// A grid as the panel sees it.
struct turned_grid {
    const struct grid *grid;
    const struct turn *turn;
    const struct tilemap *tilemap;
    int cells[AXES], size[AXES];
};

static void tile_finish(gpointer data)
{
    struct tile *tile = data;
    g_free(tile->name);
    artwork_unref(tile->artwork);
}

struct tilemap *tilemap_create(void)
{
    struct tilemap *tilemap = g_new0(struct tilemap, 1);
    tilemap->tiles = g_array_new(FALSE, FALSE, sizeof(struct tile));
    g_array_set_clear_func(tilemap->tiles, tile_finish);
    return tilemap;
}

static int edge_of(const struct turned_grid *turned, enum axis axis, int cell)
{
    const struct grid *grid = turned->grid;
    enum axis source = turned->turn->source[axis];
    return turned->turn->flipped[axis]
               ? turned->size[axis] - grid->edge(grid->data, source, turned->cells[axis] - cell)
               : grid->edge(grid->data, source, cell);
}

// False if the cell is clear.
static bool find_window(const struct turned_grid *turned, const int place[AXES],
                        struct span *window)
{
    const struct turn *turn = turned->turn;
    int cell[AXES], origin[AXES];
    for (int axis = X; axis < AXES; axis++)
        cell[turn->source[axis]] =
            turn->flipped[axis] ? turned->cells[axis] - 1 - place[axis] : place[axis];
    int number = turned->grid->tile_at(turned->grid->data, cell, origin);
    if (number < 0)
        return false;
    *window = (struct span){edge_of(turned, X, place[X]), edge_of(turned, X, place[X] + 1),
                            SPAN_WINDOW, .value = (uint32_t)number};
    const struct layout *pattern = tilemap_tile(turned->tilemap, window->value)->artwork->layout;
    for (int axis = X; axis < AXES; axis++) {
        enum axis source = turn->source[axis];
        int corner = turn->flipped[axis] ? turned->size[axis] - origin[source] : origin[source];
        window->phase[axis] = (int)floor_modulo(-corner, pattern[source].size);
    }
    return window->start < window->end;
}

static size_t find_row_of_windows(const struct turned_grid *turned, int row, struct span *windows)
{
    size_t count = 0;
    for (int column = 0; column < turned->cells[X]; column++) {
        struct span *window = &windows[count], *last = count > 0 ? window - 1 : NULL;
        if (!find_window(turned, (const int[]){column, row}, window))
            continue;
        if (last && last->end == window->start && last->value == window->value &&
            last->phase[X] == window->phase[X] && last->phase[Y] == window->phase[Y])
            last->end = window->end;
        else
            count++;
    }
    return count;
}

bool tilemap_cut_windows(struct tilemap *tilemap, const struct grid *grid, const struct turn *turn,
                         GError **error)
{
    struct turned_grid turned = {grid, turn, tilemap};
    for (int axis = X; axis < AXES; axis++) {
        turned.cells[axis] = grid->size[turn->source[axis]];
        turned.size[axis] = grid->edge(grid->data, turn->source[axis], turned.cells[axis]);
    }
    tilemap->plane =
        plane_create(turned.size[X], turned.size[Y], PLANE_WINDOWS, turned.cells[Y], error);
    if (!tilemap->plane)
        return false;
    g_autofree struct span *windows = g_new(struct span, turned.cells[X]);
    for (int row = 0; row < turned.cells[Y]; row++)
        if (!plane_add_windows(tilemap->plane, windows, find_row_of_windows(&turned, row, windows),
                               edge_of(&turned, Y, row + 1) - edge_of(&turned, Y, row), error))
            return false;
    plane_seal(tilemap->plane);
    return true;
}

void tilemap_destroy(struct tilemap *tilemap)
{
    if (!tilemap)
        return;
    plane_destroy(tilemap->plane);
    g_array_unref(tilemap->tiles);
    g_free(tilemap);
}

void tile_place(const struct tile *tile, const struct screen *screen,
                const struct stretch map[AXES], const int64_t shift[AXES],
                struct placement *pattern)
{
    for (int axis = X; axis < AXES; axis++) {
        enum axis source = screen->turn.source[axis];
        int64_t phase = screen->turn.flipped[axis] ? -shift[source] : shift[source];
        pattern->anchored[axis] = tile->unbroken[source];
        phase -= pattern->anchored[axis] ? screen_position(screen, axis, map) : 0;
        pattern->period[axis] = axis == X ? pattern->plane->width : pattern->plane->height;
        pattern->phase[axis] = (int)floor_modulo(phase, tile->artwork->layout[source].size);
    }
}
