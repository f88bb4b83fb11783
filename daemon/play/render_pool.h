// The thread pool for drawing. It uses the calling thread, and the other cores as well while one is
// too slow for the rate.
#pragma once

#include "compose/compositor.h"

struct render_pool;

// It never uses more than `max_threads`, nor more than the process has cores.
struct render_pool *render_pool_create(const struct kernels *kernels, const struct panel *panel,
                                       int max_threads);
void render_pool_destroy(struct render_pool *pool);
void render_pool_draw(struct render_pool *pool, const struct drawing *drawing);
// How many threads the next frame gets.
int render_pool_size(const struct render_pool *pool);
