// What is to be painted on one row of the target.
#pragma once

#include "compose/frame.h"
#include "compose/kernels.h"

// The part of a span that lies on the row.
struct stroke {
    int start, end;
    const struct span *span;
    const struct plane *plane;
    const struct palette *palette;
    ptrdiff_t offset; // in pixels: the row's column x shows the plane's stored pixel offset + x
    uint64_t lines;   // as the kernels take them
};

// Whether nothing behind the layer shows on row `y`, from column `start` up to `end`.
bool placement_hides_row(const struct placement *layer, int y, int start, int end);

// Appends a layer's strokes, at most one a pixel, and moves `next` past them. Returns for how many
// rows from `y` on the layer looks the same.
int strokes_gather(struct stroke **next, const struct placement *layer, int y, int start, int end);

// Cuts a stroke down to what is not `covered`, which has a bit for each pixel of the row, and adds
// what it covers itself. One that is hidden ends at its start.
void stroke_cull(struct stroke *stroke, uint64_t *covered, const struct kernels *kernels);

static inline const void *stroke_source(const struct stroke *stroke)
{
    return stroke->plane->pixels +
           (size_t)(stroke->offset + stroke->start) * plane_pixel_size(stroke->plane);
}
