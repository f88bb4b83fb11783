// Chooses between the 8-bit and the true-colour path, and brings a scene's bitmaps onto it.
#pragma once

#include "compose/kernels.h"
#include "scene/layer.h"
#include "source/build_context.h"

// On the 8-bit path, the layers with hard edges get one palette. Layers with
// translucent pixels are blended over them in true colour. Returns whether it is the 8-bit path.
bool color_path_apply(GPtrArray *layers, const struct kernels *kernels,
                      const struct build_context *context);
// For a successor, which comes too late for the scene's palette.
void color_path_leave_palette(struct layer *layer, struct cache *cache);
