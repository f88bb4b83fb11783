#include "play/layer_state.h"

#include <math.h>

static guint tile_count(const struct layer *layer)
{
    return layer->tilemap ? layer->tilemap->tiles->len : 0;
}

void layer_state_init(struct layer_state *state, const struct layer *layer, struct drag drag)
{
    *state = (struct layer_state){
        .layer = layer,
        .drag = drag,
        .tiles = g_new0(struct tile_state, tile_count(layer)),
    };
    for (int axis = X; axis < AXES; axis++) {
        state->motion[axis].velocity = layer->velocity[axis];
        for (guint i = 0; i < tile_count(layer); i++) {
            const struct tile *tile = tilemap_tile(layer->tilemap, i);
            state->tiles[i].motion[axis].velocity = ratio_add(
                tile->velocity[axis], ratio_multiply(tile->follow, layer->velocity[axis]));
        }
    }
}

void layer_state_finish(struct layer_state *state)
{
    g_free(state->tiles);
}

// A layer follows a drag only along an axis on which it comes round again.
static double dragged(const struct layer_state *state, enum axis axis)
{
    if (state->layer->layout[axis].period == PERIOD_NEVER)
        return 0;
    return motion_moves(&state->motion[axis]) ? state->drag.total[axis]
                                              : state->drag.unreturned[axis];
}

int64_t layer_state_offset(const struct layer_state *state, int64_t tick, enum axis axis)
{
    return motion_offset(&state->motion[axis], tick) + llround(dragged(state, axis));
}

static const struct tile_state *find_tile(const struct layer_state *state, const char *name)
{
    for (guint i = 0; name && i < tile_count(state->layer); i++)
        if (g_strcmp0(tilemap_tile(state->layer->tilemap, i)->name, name) == 0)
            return &state->tiles[i];
    return nullptr;
}

// A pattern that shifts stays where it is. One that does not is on the map's grid.
static void continue_tiles(struct layer_state *state, const struct layer_state *old, int64_t tick,
                           enum axis axis)
{
    const struct motion *map = &state->motion[axis];
    for (guint i = 0; i < tile_count(state->layer); i++) {
        struct motion *motion = &state->tiles[i].motion[axis];
        const struct tile_state *old_tile =
            find_tile(old, tilemap_tile(state->layer->tilemap, i)->name);
        if (old_tile && !ratio_equal(motion->velocity, map->velocity)) {
            motion_continue(motion, &old_tile->motion[axis], tick);
        } else {
            motion->since = map->since;
            motion->base = map->base;
        }
    }
}

// The laps that it has made so far must not count under another period.
static int64_t new_lap_start(const struct layer *layer, const struct layer_state *old,
                             int64_t offset, enum axis axis)
{
    const struct layout *was = &old->layer->layout[axis], *is = &layer->layout[axis];
    if (was->period == is->period)
        return old->lap_start[axis];
    if (was->period == PERIOD_NEVER)
        return offset;
    int64_t travelled = offset - old->lap_start[axis];
    // A successor goes on from the same column or row at the screen's edge.
    if (layer->config == old->layer->config)
        return offset - floor_modulo(travelled - was->position, was->period) - is->position;
    return offset - floor_modulo(travelled, was->period);
}

void layer_state_continue(struct layer_state *state, const struct layer_state *old, int64_t tick)
{
    for (int axis = X; axis < AXES; axis++) {
        struct motion *motion = &state->motion[axis];
        if (motion_moves(motion)) {
            int64_t offset = layer_state_offset(old, tick, axis);
            motion_continue(motion, &old->motion[axis], tick);
            // It may follow another part of its drag than it did.
            motion->base += offset - layer_state_offset(state, tick, axis);
            state->lap_start[axis] = new_lap_start(state->layer, old, offset, axis);
        }
        continue_tiles(state, old, tick, axis);
    }
}

void layer_state_place(const struct layer_state *state, const struct screen *screen, int64_t tick,
                       struct placement *placement, struct placement *patterns)
{
    const struct layer *layer = state->layer;
    if (!layer->texture && !layer->tilemap)
        return;
    int64_t offset[AXES];
    struct axis_placement upright[AXES];
    for (int axis = X; axis < AXES; axis++) {
        const struct layout *layout = &layer->layout[axis];
        offset[axis] = layer_state_offset(state, tick, axis);
        upright[axis] = (struct axis_placement){
            .start = layer->clip.start[axis],
            .end = layer->clip.end[axis],
            .position = layer->origin[axis] + layout->position - offset[axis],
            .size = layout->size,
            .period = layout->period,
        };
    }
    for (guint i = 0; i < tile_count(layer); i++) {
        const struct tile *tile = tilemap_tile(layer->tilemap, i);
        int64_t shift[AXES];
        for (int axis = X; axis < AXES; axis++)
            shift[axis] = motion_offset(&state->tiles[i].motion[axis], tick) +
                          llround(dragged(state, axis) * ratio_to_double(tile->follow)) -
                          offset[axis];
        patterns[i].bitmap = texture_bitmap(tile->texture, tick);
        tile_place(tile, screen, upright, shift, &patterns[i]);
    }
    for (int axis = X; axis < AXES; axis++)
        upright[axis].position += state->lap_start[axis];
    placement->bitmap =
        layer->tilemap ? layer->tilemap->bitmap : texture_bitmap(layer->texture, tick);
    placement->patterns = layer->tilemap ? patterns : nullptr;
    screen_place(screen, upright, placement);
}

bool layer_state_is_at(const struct layer_state *state, const struct screen *screen, int64_t tick,
                       const int at[AXES])
{
    const struct layer *layer = state->layer;
    g_autofree struct placement *patterns = g_new0(struct placement, tile_count(layer));
    struct placement placement = {};
    layer_state_place(state, screen, tick, &placement, patterns);
    if (!layer->tap_anywhere)
        return placement_shows_at(&placement, at);
    for (int axis = X; axis < AXES; axis++) {
        const struct layout *layout = &layer->layout[screen->rotation.source[axis]];
        if (at[axis] < placement.start[axis] || at[axis] >= placement.end[axis] ||
            (at[axis] + placement.phase[axis]) % layout->period >= layout->size)
            return false;
    }
    return true;
}
