// The pixels of a `fill`, which a scene's background has too.
#pragma once

#include "source/build_context.h"

struct texture *fill_texture(const struct colors *fill, struct ratio opacity,
                             const struct layout layout[AXES], const struct build_context *context,
                             GError **error);
