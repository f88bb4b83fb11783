// What layers are built with.
#pragma once

#include "scene/screen.h"
#include "source/cache.h"
#include "source/shortfall.h"

struct build_context {
    struct cache *cache;
    struct file_set *files;
    struct shortfall *shortfall;
    struct report *report;
    int64_t unix_ns;   // what clocks show
    bool concurrent;   // other threads are building too, and what does not fit can wait
    bool is_successor; // the scene's palette is settled

    // Set for each playlist.
    const struct config *config;
    GHashTable *used_tiles; // the tile_configs that some map has used; may be null

    // Set for each scene.
    const struct scene_config *scene;
    const struct screen *screen;

    // Set for each layer, along with a report of its own.
    GArray *versions; // of the files that it has asked for
};

// It has an empty cache. The report stays the caller's.
void build_context_init(struct build_context *context, int64_t unix_ns, struct report *report);
// For another try: files are looked at anew, and the cache stays unless memory ran short.
void build_context_renew(struct build_context *context, struct report *report);
void build_context_finish(struct build_context *context);
#define BUILD_CONTEXT_SCOPED __attribute__((cleanup(build_context_finish)))

// Offers all that the playlist holds and knows of its files. It must outlive the context.
void build_context_add_playlist(const struct build_context *context,
                                const struct playlist *playlist);

// Options for a still picture on the context's screen.
struct texture_options build_texture_options(const struct build_context *context,
                                             struct ratio opacity);

// A file that the layer is made from.
GBytes *build_read(const struct build_context *context, const char *path, uint64_t limit,
                   GError **error);
char **build_read_lines(const struct build_context *context, const char *path, uint64_t limit,
                        GError **error);

// An error as a problem of a key, and of the file that it names, if any.
struct problem *build_problem(const struct section *section, const char *key, const char *path,
                              const GError *error);
// Reports that, and frees the error. Is false.
bool build_reject(struct report *report, const struct section *section, const char *key,
                  const char *path, GError **error);
