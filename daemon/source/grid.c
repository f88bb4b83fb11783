#include "source/grid.h"

// A grid as the panel sees it.
struct rotated_grid {
    const struct grid *grid;
    const struct rotation *rotation;
    const struct tilemap *tilemap;
    int size[AXES];
};

int edges_find(const GArray *edges, int at)
{
    int low = 0, high = (int)edges->len;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        if (g_array_index(edges, int, middle) <= at)
            low = middle;
        else
            high = middle;
    }
    return low;
}

// The cell at a place on the rotated map, with its own places rotated too.
static struct cell rotated_cell_at(const struct rotated_grid *rotated, const int at[AXES])
{
    const struct rotation *rotation = rotated->rotation;
    int upright_at[AXES];
    for (int axis = X; axis < AXES; axis++)
        upright_at[rotation->source[axis]] =
            rotation->flipped[axis] ? rotated->size[axis] - 1 - at[axis] : at[axis];
    const struct cell upright = rotated->grid->cell_at(rotated->grid->data, upright_at);

    struct cell cell = {.tile = upright.tile};
    for (int axis = X; axis < AXES; axis++) {
        enum axis source = rotation->source[axis];
        bool flipped = rotation->flipped[axis];
        int size = rotated->size[axis];
        cell.area.start[axis] =
            flipped ? size - upright.area.end[source] : upright.area.start[source];
        cell.area.end[axis] =
            flipped ? size - upright.area.start[source] : upright.area.end[source];
        cell.origin[axis] = flipped ? size - upright.origin[source] : upright.origin[source];
        g_assert(cell.area.start[axis] <= at[axis] && at[axis] < cell.area.end[axis]);
    }
    return cell;
}

// A cell that carries on the pattern of the one before it shares its span.
static void add_span(const struct rotated_grid *rotated, const struct cell *cell, GArray *spans)
{
    const struct layout *pattern =
        tilemap_tile(rotated->tilemap, (guint)cell->tile)->texture->layout;
    struct span span = {
        .start = cell->area.start[X],
        .end = cell->area.end[X],
        .kind = SPAN_TILE,
        .value = (uint32_t)cell->tile,
    };
    for (int axis = X; axis < AXES; axis++)
        span.phase[axis] =
            (int)floor_modulo(-cell->origin[axis], pattern[rotated->rotation->source[axis]].size);
    struct span *last =
        spans->len > 0 ? &g_array_index(spans, struct span, spans->len - 1) : nullptr;
    if (last && last->end == span.start && last->value == span.value &&
        last->phase[X] == span.phase[X] && last->phase[Y] == span.phase[Y])
        last->end = span.end;
    else
        g_array_append_val(spans, span);
}

// Returns the first row that has other spans.
static int find_spans(const struct rotated_grid *rotated, int y, GArray *spans)
{
    int end = rotated->size[Y];
    g_array_set_size(spans, 0);
    for (int x = 0; x < rotated->size[X];) {
        struct cell cell = rotated_cell_at(rotated, (const int[]){x, y});
        if (cell.tile != NO_TILE)
            add_span(rotated, &cell, spans);
        x = cell.area.end[X];
        end = MIN(end, cell.area.end[Y]);
    }
    return end;
}

bool grid_fill_tilemap(const struct grid *grid, const struct rotation *rotation,
                       struct tilemap *tilemap, GError **error)
{
    const struct rotated_grid rotated = {
        .grid = grid,
        .rotation = rotation,
        .tilemap = tilemap,
        .size = {grid->size[rotation->source[X]], grid->size[rotation->source[Y]]},
    };
    int different_rows = MIN(grid->edge_count[rotation->source[Y]], rotated.size[Y]);
    tilemap->bitmap =
        bitmap_create(rotated.size[X], rotated.size[Y], BITMAP_TILES, different_rows, error);
    if (!tilemap->bitmap)
        return false;
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(struct span));
    for (int y = 0; y < rotated.size[Y];) {
        int end = find_spans(&rotated, y, spans);
        if (!bitmap_add_tiles(tilemap->bitmap, (const void *)spans->data, spans->len, end - y,
                              error))
            return false;
        y = end;
    }
    bitmap_seal(tilemap->bitmap);
    return true;
}
