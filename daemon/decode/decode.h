// Picture files to images.
#pragma once

#include "base/image.h"

// Tells a format that can decode at other sizes how large the picture will be shown.
struct size_hint {
    void (*choose)(const void *data, const int natural_size[AXES], int size[AXES]);
    const void *data;
};

// The format is recognised by the content. `hint` may be NULL.
struct image *decode_file(const char *path, const struct size_hint *hint, GError **error);
