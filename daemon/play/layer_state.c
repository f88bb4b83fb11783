#include "play/layer_state.h"

#include <math.h>

static guint tile_count(const struct layer *layer)
{
    return layer->tilemap ? layer->tilemap->tiles->len : 0;
}

static bool moves(const struct motion motion[AXES])
{
    return motion_moves(&motion[X]) || motion_moves(&motion[Y]);
}

// A layer follows a drag only along an axis on which it comes round again.
static int64_t dragged(const struct layer *layer, const struct instant *instant, enum axis axis,
                       double share)
{
    double pan = motion_moves(&layer->motion[axis]) ? instant->pan[axis] : instant->unrest[axis];
    return layer->layout[axis].period == PERIOD_NEVER ? 0 : llround(pan * layer->depth * share);
}

int64_t layer_offset(const struct layer *layer, const struct instant *instant, enum axis axis)
{
    return motion_offset(&layer->motion[axis], instant->tick) + dragged(layer, instant, axis, 1);
}

bool layer_is_still(struct layer *layer)
{
    for (guint i = 0; i < layer_texture_count(layer); i++)
        if (texture_is_animated(*layer_texture(layer, i)) || moves(layer->motion) ||
            (layer->tilemap && moves(tilemap_tile(layer->tilemap, i)->motion)))
            return false;
    return true;
}

static const struct tile *find_tile(const struct layer *layer, const char *name)
{
    for (guint i = 0; name && i < tile_count(layer); i++)
        if (g_strcmp0(tilemap_tile(layer->tilemap, i)->name, name) == 0)
            return tilemap_tile(layer->tilemap, i);
    return NULL;
}

// A pattern that shifts stays where it is. One that does not is on the map's grid.
static void continue_tile(struct tile *tile, const struct layer *layer, const struct layer *old,
                          enum axis axis, int64_t tick)
{
    const struct motion *map = &layer->motion[axis];
    struct motion *motion = &tile->motion[axis];
    const struct tile *old_tile = find_tile(old, tile->name);
    if (old_tile && !ratio_equal(motion->velocity, map->velocity))
        motion_continue(motion, &old_tile->motion[axis], tick);
    else
        *motion = (struct motion){motion->velocity, map->since, map->base};
}

static void continue_along(struct layer *layer, const struct layer *old,
                           const struct instant *instant, enum axis axis)
{
    struct motion *motion = &layer->motion[axis];
    int64_t offset = layer_offset(old, instant, axis);
    motion_continue(motion, &old->motion[axis], instant->tick);
    motion->base += offset - layer_offset(layer, instant, axis); // its depth may have changed
    // The laps that it has made so far must not count under another period.
    const struct layout *was = &old->layout[axis], *is = &layer->layout[axis];
    int64_t travelled = offset - old->lap_start[axis];
    if (was->period == PERIOD_NEVER)
        travelled = 0;
    else if (layer->config == old->config) // new words, from the same column at the screen's edge
        travelled = floor_modulo(travelled - was->position, was->period) + is->position;
    else
        travelled = floor_modulo(travelled, was->period);
    layer->lap_start[axis] = was->period == is->period ? old->lap_start[axis] : offset - travelled;
}

void layer_continue(struct layer *layer, const struct layer *old, const struct instant *instant)
{
    for (int axis = X; axis < AXES; axis++) {
        if (motion_moves(&layer->motion[axis]))
            continue_along(layer, old, instant, axis);
        for (guint i = 0; i < tile_count(layer); i++)
            continue_tile(tilemap_tile(layer->tilemap, i), layer, old, axis, instant->tick);
    }
}

void layer_place(const struct layer *layer, const struct screen *screen,
                 const struct instant *instant, struct placement *placement,
                 struct placement *patterns)
{
    if (!layer->texture && !layer->tilemap)
        return;
    int64_t offset[AXES];
    struct axis_placement upright[AXES];
    for (int axis = X; axis < AXES; axis++) {
        const struct layout *layout = &layer->layout[axis];
        offset[axis] = layer_offset(layer, instant, axis);
        upright[axis] = (struct axis_placement){
            layer->clip.start[axis], layer->clip.end[axis],
            layer->origin[axis] + layout->position - offset[axis], layout->size, layout->period};
    }
    for (guint i = 0; i < tile_count(layer); i++) {
        const struct tile *tile = tilemap_tile(layer->tilemap, i);
        int64_t shift[AXES];
        for (int axis = X; axis < AXES; axis++)
            shift[axis] = motion_offset(&tile->motion[axis], instant->tick) +
                          dragged(layer, instant, axis, tile->follow) - offset[axis];
        patterns[i].bitmap = texture_bitmap(tile->texture, instant->tick);
        tile_place(tile, screen, upright, shift, &patterns[i]);
    }
    for (int axis = X; axis < AXES; axis++)
        upright[axis].position += layer->lap_start[axis];
    placement->bitmap =
        layer->tilemap ? layer->tilemap->bitmap : texture_bitmap(layer->texture, instant->tick);
    placement->patterns = layer->tilemap ? patterns : NULL;
    screen_place(screen, upright, placement);
}

bool layer_is_at(const struct layer *layer, const struct screen *screen,
                 const struct instant *instant, const int at[AXES])
{
    g_autofree struct placement *patterns = g_new0(struct placement, tile_count(layer) + 1);
    struct placement placement = {0};
    layer_place(layer, screen, instant, &placement, patterns);
    if (!layer->words)
        return placement_shows_at(&placement, at);
    for (int axis = X; axis < AXES; axis++) {
        const struct layout *layout = &layer->layout[screen->rotation.source[axis]];
        if (at[axis] < placement.start[axis] || at[axis] >= placement.end[axis] ||
            (at[axis] + placement.phase[axis]) % layout->period >= layout->size)
            return false;
    }
    return true;
}
