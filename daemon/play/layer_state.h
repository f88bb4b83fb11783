// Where a layer is at an instant.
#pragma once

#include "scene/layer.h"

int64_t layer_offset(const struct layer *layer, const struct instant *instant, enum axis axis);
// Whether it looks the same at every tick.
bool layer_is_still(struct layer *layer);
// Before it is shown: takes over the place of the layer that it replaces.
void layer_continue(struct layer *layer, const struct layer *old, const struct instant *instant);
// Fills in all but the palettes. `patterns` has room for each tile.
void layer_place(const struct layer *layer, const struct screen *screen,
                 const struct instant *instant, struct placement *placement,
                 struct placement *patterns);
// Whether a tap there, on the panel, is on a visible pixel of the layer or in the box of a text.
bool layer_is_at(const struct layer *layer, const struct screen *screen,
                 const struct instant *instant, const int at[AXES]);
