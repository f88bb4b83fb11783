// Draws a row from left to right, in segments within which no layer changes. Each is a stack of
// what shows there, down to the first opaque layer; what lies behind that is never looked at.
#pragma once

#include "compose/span_iterator.h"

// Segments get shorter with each layer, so those behind so many are drawn first, by themselves.
#define SCANLINE_DEPTH 16

struct scanline {
    const struct kernels *kernels;
    void *scratch; // holds the three rows below, which stay in the cache
    uint8_t *indices;
    uint32_t *colors, *expanded;
    struct run of_indices, of_colors, of_expanded;

    const struct frame *frame;
    int start, end; // the columns that are wanted
    int width;
    struct scanline *behind; // for the layers that do not fit; or null

    int y, repeats;
    int unopened; // the layers below this one have no iterator yet
    struct span_iterator iterators[SCANLINE_DEPTH], *last_iterator; // front to back
    const struct run *runs[SCANLINE_DEPTH];                         // filled from the end
    int looked_up; // from this column on, what has been drawn is only in `indices`
    int written;   // from this column on, it is not in the target
};

struct scanline *scanline_create(const struct kernels *kernels, int width);
void scanline_destroy(struct scanline *scanline);

// Allocates if the frame has more layers than any before it.
void scanline_begin(struct scanline *scanline, const struct frame *frame, const struct area *area);
// Draws row `y` of the target, and the rows before `limit` that are like it. Returns the next.
int scanline_draw(struct scanline *scanline, const struct surface *target, int y, int limit);
// Draws row `y` into `colors`. Returns the first row after it that may look different.
int scanline_paint(struct scanline *scanline, int y);
// Writes a stack into the wanted columns of a row of the target.
void scanline_write(const struct scanline *scanline, uint32_t *row, struct stack stack);
