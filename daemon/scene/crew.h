// Draws on the calling thread, and on the other cores as well while one is too slow for the rate.
#pragma once

#include "compose/compositor.h"

struct crew;

// It never uses more than `most_threads`, nor more than the process has cores.
struct crew *crew_create(const struct kernels *kernels, const struct panel *panel,
                         int most_threads);
void crew_destroy(struct crew *crew);
void crew_draw(struct crew *crew, const struct drawing *drawing);
// How many threads the next frame gets.
int crew_size(const struct crew *crew);
