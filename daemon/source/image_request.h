// From a section's picture to its texture, by way of the cache. Failures are reported.
#pragma once

#include "scene/texture.h"
#include "text/text.h"

// How a picture is wanted. Its layout follows from its natural size.
struct image_request {
    struct texture_options options;
    bool (*lay_out)(const void *data, const int natural_size[AXES], struct layout layout[AXES],
                    GError **error);
    const void *data;
};

struct texture *picture_from_file(const struct build_context *context, const struct art_config *art,
                                  const struct image_request *request, struct layout layout[AXES]);
struct texture *picture_from_charset(const struct build_context *context,
                                     const struct tile_config *tile,
                                     const struct image_request *request,
                                     struct layout layout[AXES]);
struct texture *picture_from_fill(const struct build_context *context, const struct colors *fill,
                                  struct ratio opacity, const struct layout layout[AXES],
                                  GError **error);
// Only what the layout's box shows is drawn, and the layout is changed to suit that.
struct texture *picture_from_text(const struct build_context *context, const struct text *text,
                                  const struct texture_options *options, struct layout layout[AXES],
                                  GError **error);
