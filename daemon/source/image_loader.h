// Decodes and retouches the picture of a layer or a tile. An animation that is shown smaller is
// shrunk frame by frame, so it is never held at its full size.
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
    GArray *cycles; // or null
    struct image_options image;
    struct texture_options texture;
    const struct section *section; // for messages only
};

// How the layout follows from the size that the file states.
struct layout_rule {
    bool (*apply)(const void *data, const double natural_size[AXES], struct layout layout[AXES],
                  GError **error);
    const void *data;
};

// A texture with notes and no key. Sets `layout` too. Failures are reported.
struct texture *image_load_texture(const struct image_request *request,
                                   const struct layout_rule *rule, struct layout layout[AXES],
                                   const struct build_context *context);
