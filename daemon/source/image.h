// A section's picture at its own size, with its mask and its frames. Failures are reported.
#pragma once

#include "decode/decode.h"
#include "source/build_context.h"

// `hint` is about one frame.
struct image *source_picture(const struct build_context *context, const struct art_config *art,
                             const struct size_hint *hint);
struct image *source_charset(const struct build_context *context, const struct tile_config *tile);
// One pixel wide. A gradient is `height` tall.
struct image *source_fill(const struct colors *fill, int height, GError **error);
