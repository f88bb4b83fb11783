// The one thing that is needed of a file's EXIF data.
#pragma once

#include <stddef.h>
#include <stdint.h>

// As base/orientation.h takes it, and 0 if there is none. The data may begin with "Exif", or not.
int exif_orientation(const uint8_t *data, size_t size);
