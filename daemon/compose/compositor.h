// Planes and their offsets in, rows of pixels out. Drawing allocates nothing, and writes each
// pixel of the target once without reading it.
#pragma once

#include "compose/kernels.h"
#include "compose/plane.h"

// The period of a plane that does not come round again.
#define PERIOD_NEVER (1 << 30)

// The target's column x shows the plane's column (x + phase) mod period, if it has one and x is
// from `start` up to `end`. Rows alike.
struct placement {
    const struct plane *plane;
    const struct palette *palette;    // of an indexed plane
    const struct placement *patterns; // what the plane's windows show; `start` and `end` are unused
    bool anchored[AXES]; // of a pattern: it goes by the target's columns or rows, not the window's
    int start[AXES], end[AXES], phase[AXES], period[AXES];
};

struct frame {
    const struct placement *layers; // back to front; together they cover the target
    int layer_count;
    // A row is put together in 8 bits for as long as its layers use this opaque palette.
    const struct palette *shared_palette;
};

struct compositor;

struct compositor *compositor_create(const struct kernels *kernels, int width);
void compositor_destroy(struct compositor *compositor);
void compositor_draw(struct compositor *compositor, const struct frame *frame,
                     const struct surface *target);
