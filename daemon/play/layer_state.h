// Where one layer of a scene is, as time passes.
#pragma once

#include "play/drags.h"
#include "play/motion.h"

struct tile_state {
    struct motion motion[AXES]; // of its pattern, across the screen
};

struct layer_state {
    const struct layer *layer; // belongs to the scene
    struct motion motion[AXES];
    int64_t lap_start[AXES]; // the offset at which a copy was at its stated place
    struct drag drag;
    struct tile_state *tiles;
};

// It is at its stated place at tick 0.
void layer_state_init(struct layer_state *state, const struct layer *layer, struct drag drag);
void layer_state_finish(struct layer_state *state);
// Takes over the place that another layer has at that tick.
void layer_state_continue(struct layer_state *state, const struct layer_state *old, int64_t tick);

int64_t layer_state_offset(const struct layer_state *state, int64_t tick, enum axis axis);
// Fills in all but the palettes. `patterns` has room for each tile.
void layer_state_place(const struct layer_state *state, const struct screen *screen, int64_t tick,
                       struct placement *placement, struct placement *patterns);
// Whether a tap there, on the panel, is on the layer.
bool layer_state_is_at(const struct layer_state *state, const struct screen *screen, int64_t tick,
                       const int at[AXES]);
