// A layer that is ready to be shown: its pixels, where it lies, and how fast it moves.
#pragma once

#include "scene/tilemap.h"

// Immutable once it is built, and reference-counted. One that changes gets a successor.
struct layer {
    // Both are null for the backdrops that a scene adds by itself, and the kind for a layer whose
    // keys are wrong. Only source/ knows the kinds.
    const struct layer_kind *kind;
    const struct layer_config *config;

    struct layout layout[AXES];
    int origin[AXES]; // of the screen, on the upright panel
    struct area clip;
    struct ratio velocity[AXES]; // screen pixels a tick
    double depth;                // its share of a drag
    bool tap_anywhere;           // in its box, and not only on its pixels

    // One of these, or neither if it shows nothing.
    struct texture *texture;
    struct tilemap *tilemap;
    char *text; // what it says, or null

    GPtrArray *problems;  // all that is wrong with it now
    GArray *files;        // the file_versions that it was made from, or failed to be
    int64_t built_ns;     // they were read after this, on CLOCK_MONOTONIC
    int64_t unix_ns;      // the time that it shows
    int64_t next_unix_ns; // from when that is out of date; or TIME_NEVER
};

// A reason to look for layers that are out of date: a file, or else the time.
struct change_event {
    const char *file;
    int64_t unix_ns;    // the present
    int64_t changed_ns; // when the file was last saved or the clock set, on CLOCK_MONOTONIC
    int64_t saved_ns;   // as that, but only for a save that was seen, and not just suspected
};

// It shows nothing and stands still, and may be written to until it is handed on.
struct layer *layer_create(const struct layer_config *config);
// It shares the pixels, problems and files, and may be written to until it is handed on.
struct layer *layer_copy(const struct layer *layer);
struct layer *layer_ref(struct layer *layer);
void layer_unref(gpointer layer);

// Makes it show nothing.
void layer_clear(struct layer *layer);
// Takes the problem, and makes it this layer's alone.
void layer_add_problem(struct layer *layer, struct problem *problem);

// Whether something other than a warning is wrong with it. It may still have its last picture.
bool layer_is_broken(const struct layer *layer);
// Broken, and with nothing to show.
bool layer_is_missing(const struct layer *layer);
bool layer_lacks_memory(const struct layer *layer);
// For a list of what a scene shows. A text that waits for its file is in it, as an empty one.
bool layer_is_listed(const struct layer *layer);
// Whether a change of one of its files outdates it.
bool layer_follows_files(const struct layer *layer);
bool layer_is_outdated(const struct layer *layer, const struct change_event *change);
// Whether it looks the same at every tick.
bool layer_is_still(const struct layer *layer);

// A tile map has a texture for each of its tiles.
guint layer_texture_count(const struct layer *layer);
struct texture *layer_texture(const struct layer *layer, guint number);

static inline const char *layer_name(const struct layer *layer)
{
    return layer->config ? layer->config->art.section.name : nullptr;
}
