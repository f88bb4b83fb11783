// Draws a show's cues, and only what has changed since it last drew into that buffer.
#pragma once

#include "scene/crew.h"
#include "scene/director.h"

#define ALL_CORES INT_MAX

// Starts out all zero but for `most_threads`. It holds all that a frame needs, so each thread has
// its own.
struct painter {
    int most_threads;
    struct show *show;
    struct crew *crew;
    GPtrArray *arrangements; // one for each scene
    int last_scene;          // NO_SCENE if the last frame is nothing to build on
    struct stale_buffer {
        const uint32_t *pixels;
        struct area area;
    } buffers[2]; // the most recent first
};

void painter_set_show(struct painter *painter, struct show *show);
void painter_finish(struct painter *painter);
// The target has the panel's size. Returns the area that was drawn.
struct area painter_draw(struct painter *painter, const struct cue *cue,
                         const struct surface *target);
// From now on, nothing is assumed about what any buffer holds.
void painter_forget(struct painter *painter);
