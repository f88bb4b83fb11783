// Draws a playlist's states, and only what has changed since it last drew into that buffer.
#pragma once

#include "play/render_pool.h"
#include "play/sequencer.h"

#define ALL_CORES INT_MAX

// Starts out all zero but for `max_threads`. It holds all that a frame needs, so each thread has
// its own.
struct renderer {
    int max_threads;
    struct playlist *playlist;
    struct render_pool *render_pool;
    GPtrArray *scene_states; // one for each scene
    int last_scene;          // NO_SCENE if the last frame is nothing to build on
    struct stale_buffer {
        const uint32_t *pixels;
        struct area area;
    } buffers[2]; // the most recent first
};

void renderer_set_playlist(struct renderer *renderer, struct playlist *playlist);
void renderer_finish(struct renderer *renderer);
// The target has the panel's size. Returns the area that was drawn.
struct area renderer_draw(struct renderer *renderer, const struct frame_state *state,
                          const struct surface *target);
// From now on, nothing is assumed about what any buffer holds.
void renderer_invalidate(struct renderer *renderer);
