// Draws a scene at any tick. It holds all that a frame needs, so each thread has its own.
#pragma once

#include "scene/scene.h"

struct painter;

struct painter *painter_create(struct scene *scene);
void painter_destroy(struct painter *painter);
// The target has the panel's size.
void painter_draw(struct painter *painter, int64_t tick, const struct surface *target);
