// Steady movement along one axis, in exact screen pixels. Time is counted in the screen's ticks.
#pragma once

#include "scene/screen.h"

// All that the place of a scene's layers depends on.
struct instant {
    int64_t tick;
    double pan[AXES];    // how far it has been dragged, in screen pixels at depth 1
    double unrest[AXES]; // the part of that which layers with no speed have yet to return from
};

struct motion {
    struct ratio velocity; // screen pixels a tick
    int64_t since, base;   // it was at `base` at tick `since`
};

// Fails, with a report, on a speed that no screen could show.
bool motion_init(struct motion *motion, const struct art_config *art, enum axis axis,
                 const struct screen *screen, struct report *report);
int64_t motion_offset(const struct motion *motion, int64_t tick);
// Carries on from where `old` is at `tick`.
void motion_continue(struct motion *motion, const struct motion *old, int64_t tick);

static inline bool motion_moves(const struct motion *motion)
{
    return motion->velocity.numerator != 0;
}
