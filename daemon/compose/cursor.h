// Goes along one layer's row from left to right, and tells what lies at a column, and how far.
#pragma once

#include "compose/frame.h"
#include "compose/kernels.h"

// A row of a bitmap, as it comes round again and again.
struct track {
    const struct placement *layer;
    const struct span *first, *span, *last;
    int bitmap_y; // of the bitmap
    int origin;   // the column at which the copy that `span` is in begins
    uint32_t row_bytes;
};

struct cursor {
    int end; // of what follows here
    bool clear;
    struct coat coat;

    struct track track;
    int y;
};

// Both of these lower `repeats` to how many rows, from this one on, are known to be alike.

// Returns false if the layer has nothing on row `y`, from column `x` on.
bool cursor_open(struct cursor *cursor, const struct placement *layer, int x, int y, int *repeats);
// To a column that is not before its `end`.
void cursor_seek(struct cursor *cursor, int x, int *repeats);
