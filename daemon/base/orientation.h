// The eight ways in which EXIF says that a picture was stored. Other numbers mean upright.
#pragma once

#include "base/image.h"

bool orientation_is_sideways(int orientation);
// Turns an image of one frame upright. Its natural size is left as it is.
bool orientation_apply(struct image *image, int orientation, GError **error);
