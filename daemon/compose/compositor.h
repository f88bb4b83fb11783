// Planes and their offsets in, rows of pixels out. Drawing writes each pixel of the target once,
// and never reads it.
#pragma once

#include "compose/frame.h"
#include "compose/kernels.h"

#define FULL_WEIGHT 255

struct drawing {
    const struct frame *frame;
    const struct frame *fading; // what it takes over from, or null
    int weight;                 // of `frame` beside that, up to FULL_WEIGHT
    const struct surface *target;
    struct area area; // the rest of the target is left alone
};

struct compositor;

struct compositor *compositor_create(const struct kernels *kernels, int width);
void compositor_destroy(struct compositor *compositor);
void compositor_draw(struct compositor *compositor, const struct drawing *drawing);
