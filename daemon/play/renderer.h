// Draws frames, and of each only what has changed since it last drew into that buffer.
#pragma once

#include "play/playback.h"
#include "play/render_pool.h"

#define ALL_CORES INT_MAX

// The scene states that it draws are drawn by no other, as they keep track of its last frame. A new
// one damages the whole frame by itself.
struct renderer {
    struct render_pool *pool;
    const struct scene_state *last_scene; // null if the last frame is nothing to build on
    struct stale_buffer {
        const uint32_t *pixels;
        struct area area;
    } buffers[2]; // the most recent first
};

void renderer_init(struct renderer *renderer, const struct target *target, int max_threads);
// It may also be all zero.
void renderer_finish(struct renderer *renderer);
// The buffer has the panel's size. Returns the area that was drawn.
struct area renderer_draw(struct renderer *renderer, const struct frame_state *state,
                          const struct surface *buffer);
// From now on, nothing is assumed about what any buffer holds.
void renderer_invalidate(struct renderer *renderer);
