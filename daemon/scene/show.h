// All the scenes of one display.
#pragma once

#include "scene/scene.h"

struct venue {
    const struct display_config *display; // NULL for a whole wall
    struct panel panel;
    const struct kernels *kernels;
};

// Immutable once it is shown, and reference-counted.
struct show {
    struct config *config;
    struct venue venue;
    GPtrArray *scenes;       // in the file's order
    int64_t clock_period_ns; // how often its clocks may change, or TIME_NEVER
    int64_t unix_ns;         // the time that they show
};

// NULL if the report has errors, including any that it came with. With `lenient`, a text file that
// cannot be used is a warning.
struct show *show_create(struct config *config, const struct venue *venue, struct stock *stock,
                         int64_t unix_ns, bool lenient, struct report *report);
// With the clocks, and perhaps the text files, as they are now; the same show if none has changed.
struct show *show_refresh(struct show *show, int64_t unix_ns, bool read_files,
                          struct report *report);
struct show *show_ref(struct show *show);
void show_unref(struct show *show);

// Offers all that the show holds to the next load.
void show_fill_stock(const struct show *show, struct stock *stock);
// Before it is shown: lets each moving layer carry on from where its namesake is.
void show_continue(struct show *show, const struct show *old, const struct instant *instant);
// The scene's position, or -1.
int show_find_scene(const struct show *show, const char *name);

static inline const struct scene *show_scene(const struct show *show, int number)
{
    return show->scenes->pdata[number];
}

// Its turn and margin, which are the same in every scene.
static inline const struct screen *show_screen(const struct show *show)
{
    return &show_scene(show, 0)->screen;
}
