// One row of a frame, put together in scratch memory that stays in the cache: gather the layers'
// spans as strokes, cull what is hidden, and paint the rest back to front.
#pragma once

#include "compose/strokes.h"

struct scanline {
    const struct kernels *kernels;
    int width;
    void *scratch; // holds the four rows below
    uint8_t *indices;
    uint32_t *colors, *expanded;
    uint64_t *covered;
    struct stroke *strokes, *next_stroke; // room for two layers of a stroke a pixel

    const struct frame *frame;
    int start, end; // the columns that are wanted
    enum { ROW_EMPTY, ROW_INDEXED, ROW_RGB } state;

    const struct surface *target;
    int queued_start, queued_end; // its rows that the scratch row has yet to go to
};

void scanline_init(struct scanline *line, const struct kernels *kernels, int width);
void scanline_finish(struct scanline *line);

void scanline_begin(struct scanline *line, const struct frame *frame, const struct area *area);
// Returns the first row after `y` that may look different.
int scanline_paint(struct scanline *line, int y);
// From the first column that is wanted.
const uint32_t *scanline_colors(struct scanline *line);
// The row goes to the target while the next is painted, so that its stores drain as that one's
// loads are under way; or at a flush.
void scanline_queue(struct scanline *line, const struct surface *target, int start, int end);
void scanline_flush(struct scanline *line);
