// From the `image` of a layer or a tile to its texture, by way of the cache.
#pragma once

#include "source/image_loader.h"

// What is wrong with the scene's palette is reported.
struct image_request image_request_for(const struct art_config *art, struct ratio opacity,
                                       const struct build_context *context);
// Sets `layout` too. Failures are reported, and so is what the texture lacks.
struct texture *image_file_texture(const struct image_request *request,
                                   const struct layout_rule *rule, struct layout layout[AXES],
                                   const struct build_context *context);
// Only reports what is wrong with the section's image and mask, if it has them.
void image_file_check(const struct art_config *art, const struct build_context *context);
