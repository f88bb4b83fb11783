// What the parts of a scene are built with.
#pragma once

#include "scene/screen.h"

struct build_context {
    const struct config *config;
    const struct screen *screen;
    enum color_mode color_mode;
    uint32_t palette[PALETTE_CAPACITY]; // from the scene's `palette` key
    int palette_size;                   // 0 without one
    struct cache *cache;
    GHashTable *used_tiles;
    int64_t unix_ns; // what clocks show
    bool lenient;    // a text file that cannot be used is no reason to give up
    struct report *report;
};

// Reports and frees an error, as being about a key and the file that it names, if any. Is false.
bool build_reject(const struct build_context *context, const struct section *section,
                  const char *key, const char *path, GError **error);
