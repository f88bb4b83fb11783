// Scales premultiplied pixels. Smoothly, it averages when shrinking and interpolates when
// enlarging; otherwise it takes the nearest pixel.
#pragma once

#include "base/image.h"

struct resample_axis {
    int scaled_size;  // of the whole picture
    int first, count; // the part of that which is wanted
    bool wraps;
};

struct image *resample(const struct image *source, const struct resample_axis axes[AXES],
                       bool smooth, GError **error);

// The source's pixel that lies under the middle of a scaled one.
static inline int resample_nearest(int64_t scaled, int scaled_size, int source_size)
{
    return (int)((2 * scaled + 1) * source_size / (2LL * scaled_size));
}
