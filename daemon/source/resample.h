// Smooth scaling of premultiplied pixels: it averages when shrinking, and interpolates when
// enlarging.
#pragma once

#include "base/image.h"

struct resample_axis {
    int scaled_size;  // of the whole picture
    int first, count; // the part of that which is wanted
    bool wraps;
};

struct image *resample(const struct image *source, const struct resample_axis axes[AXES],
                       GError **error);
