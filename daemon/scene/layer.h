// A layer that is ready to be shown: its pixels, where it lies, and how fast it moves.
#pragma once

#include "scene/tilemap.h"

// What makes a layer out of date.
struct next_change {
    int64_t unix_ns;  // from then on; or TIME_NEVER
    const char *file; // when it is saved; or NULL. It belongs to the config
};

// Immutable once it is built, and reference-counted. One that changes gets a successor.
struct layer {
    // Both are NULL for the backdrops that a scene adds by itself. Only source/ knows the kinds.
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
    char *text;     // what it says, or NULL
    char *problem;  // why it does not follow its source, or NULL
    char **remarks; // on what it lacks, such as a font; or NULL

    int64_t built_ns; // its files were read after this, on CLOCK_MONOTONIC
    int64_t unix_ns;  // the time that it shows
    struct next_change next_change;
};

// A reason to look for layers that are out of date: a file, or else the time.
struct change_event {
    const char *file;
    int64_t unix_ns;    // the present
    int64_t changed_ns; // when the file was last saved or the clock set, on CLOCK_MONOTONIC
};

// It shares the pixels, and may be written to until it is handed on.
struct layer *layer_copy(const struct layer *layer);
struct layer *layer_ref(struct layer *layer);
void layer_unref(gpointer layer);

bool layer_is_outdated(const struct layer *layer, const struct change_event *change);
// Whether it looks the same at every tick.
bool layer_is_still(const struct layer *layer);

// A tile map has a texture for each of its tiles.
guint layer_texture_count(const struct layer *layer);
struct texture *layer_texture(const struct layer *layer, guint number);

static inline const char *layer_name(const struct layer *layer)
{
    return layer->config ? layer->config->art.section.name : NULL;
}
