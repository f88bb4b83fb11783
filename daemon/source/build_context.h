// What layers are built with.
#pragma once

#include "scene/screen.h"
#include "source/cache.h"

struct build_context {
    struct cache *cache;
    struct report *report;
    int64_t began_ns; // on CLOCK_MONOTONIC
    int64_t unix_ns;  // what clocks show
    bool lenient;     // a text file that cannot be used is no reason to give up

    // Set for each playlist.
    const struct config *config;
    GHashTable *used_tiles; // the tile_configs that some map has used

    // Set for each scene.
    const struct screen *screen;
    enum color_mode color_mode;
    uint32_t palette[PALETTE_CAPACITY]; // from the scene's `palette` key
    int palette_size;                   // 0 without one
};

// It has an empty cache. The report stays the caller's.
void build_context_init(struct build_context *context, int64_t unix_ns, struct report *report);
void build_context_finish(struct build_context *context);
#define BUILD_CONTEXT_SCOPED __attribute__((cleanup(build_context_finish)))

// Options for a still picture on the context's screen.
struct texture_options build_texture_options(const struct build_context *context,
                                             struct ratio opacity);

// Reports and frees an error, as being about a key and the file that it names, if any. Is false.
bool build_reject(struct report *report, const struct section *section, const char *key,
                  const char *path, GError **error);
