// Goes along one layer's row from left to right, and tells what lies at a column, and how far.
#pragma once

#include "compose/frame.h"
#include "compose/kernels.h"

// A row of a bitmap, as it comes round again and again.
struct row_position {
    const struct placement *layer;
    const struct span *first, *span, *last;
    int bitmap_y;
    int origin; // the column at which the copy that `span` is in begins
    uint32_t row_bytes;
};

struct span_iterator {
    int end; // of what follows here
    bool clear;
    struct run run;

    struct row_position position;
    int y;
};

// Both of these lower `repeats` to how many rows, from this one on, are known to be alike.

// Returns false if the layer has nothing on row `y`, from column `x` on.
bool span_iterator_open(struct span_iterator *iterator, const struct placement *layer, int x, int y,
                        int *repeats);
// To a column that is not before its `end`.
void span_iterator_seek(struct span_iterator *iterator, int x, int *repeats);
