// What one frame is made of.
#pragma once

#include "compose/bitmap.h"
#include "compose/palette.h"

// The period of a bitmap that does not come round again.
#define PERIOD_NEVER (1 << 30)

// The target's column x shows the bitmap's column (x + phase) mod period, if it has one and x is
// from `start` up to `end`. Rows alike.
struct placement {
    const struct bitmap *bitmap;
    const struct palette *palette; // of an indexed bitmap
    const struct placement
        *patterns;       // what the bitmap's tile spans show; `start` and `end` are unused
    bool anchored[AXES]; // of a pattern: it goes by the target's columns or rows, not the tile
                         // span's
    int start[AXES], end[AXES], phase[AXES], period[AXES];
};

struct frame {
    const struct placement *layers; // back to front; together they cover the target
    int layer_count;
    // A row is put together in 8 bits for as long as its layers use this opaque palette.
    const struct palette *shared_palette;
};

// Whether a pixel of the layer that is not clear lies there.
bool placement_shows_at(const struct placement *layer, const int at[AXES]);
// Widens the area to all that the layer can touch.
void placement_extend(const struct placement *layer, struct area *area);
