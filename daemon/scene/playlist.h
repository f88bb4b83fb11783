// All the scenes of one display.
#pragma once

#include "scene/scene.h"

struct target {
    const struct display_config *display; // NULL for a whole wall
    struct panel panel;
    const struct kernels *kernels;
};

// Immutable once it is shown, and reference-counted.
struct playlist {
    struct config *config;
    struct target target;
    GPtrArray *scenes;       // in the file's order
    int64_t clock_period_ns; // how often its clocks may change, or TIME_NEVER
    int64_t unix_ns;         // the time that they show
};

// NULL if the report has errors, including any that it came with. With `lenient`, a text file that
// cannot be used is a warning.
struct playlist *playlist_create(struct config *config, const struct target *target,
                                 struct cache *cache, int64_t unix_ns, bool lenient,
                                 struct report *report);
// With the clocks, and perhaps the text files, as they are now; the same playlist if none has
// changed.
struct playlist *playlist_refresh(struct playlist *playlist, int64_t unix_ns, bool read_files,
                                  struct report *report);
struct playlist *playlist_ref(struct playlist *playlist);
void playlist_unref(struct playlist *playlist);

// Offers all that the playlist holds to the next load.
void playlist_fill_cache(const struct playlist *playlist, struct cache *cache);
// Before it is shown: lets each moving layer carry on from where its namesake is.
void playlist_continue(struct playlist *playlist, const struct playlist *old,
                       const struct instant *instant);
// The scene's position, or -1.
int playlist_find_scene(const struct playlist *playlist, const char *name);

static inline const struct scene *playlist_scene(const struct playlist *playlist, int number)
{
    return playlist->scenes->pdata[number];
}

// Its turn and margin, which are the same in every scene.
static inline const struct screen *playlist_screen(const struct playlist *playlist)
{
    return &playlist_scene(playlist, 0)->screen;
}
