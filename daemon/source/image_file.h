// From the `image` of a layer or a tile to its texture, by way of the cache.
#pragma once

#include "source/build_context.h"

BEGIN_KEY_STRUCT
// What is done to a picture at its own size.
struct image_options {
    struct transparent transparent;
    int frames;
    enum filter filter;
    int palette_size; // 0 to keep its own
    uint32_t palette[PALETTE_CAPACITY];
};
END_KEY_STRUCT

// All that the texture depends on, but for its layout.
struct image_request {
    const char *path, *mask_path;
    GArray *cycles; // or NULL
    struct image_options image;
    struct texture_options texture;
    const struct section *section; // for messages only
};

// How the layout follows from the size that the file states.
struct layout_rule {
    bool (*apply)(const void *data, const int natural_size[AXES], struct layout layout[AXES],
                  GError **error);
    const void *data;
};

struct image_request image_request_for(const struct art_config *art, struct ratio opacity,
                                       const struct build_context *context);
// Sets `layout` too. Failures are reported.
struct texture *image_file_texture(const struct image_request *request,
                                   const struct layout_rule *rule, struct layout layout[AXES],
                                   const struct build_context *context);
// Only reports what is wrong with the section's image and mask, if it has them.
void image_file_check(const struct art_config *art, struct report *report);
