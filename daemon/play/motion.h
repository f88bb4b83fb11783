// Steady movement along one axis, in exact screen pixels. Time is counted in the screen's ticks.
#pragma once

#include "base/ratio.h"

struct motion {
    struct ratio velocity; // screen pixels a tick
    int64_t since, base;   // it was at `base` at tick `since`
};

int64_t motion_offset(const struct motion *motion, int64_t tick);
// Carries on from where `old` is at `tick`.
void motion_continue(struct motion *motion, const struct motion *old, int64_t tick);

static inline bool motion_moves(const struct motion *motion)
{
    return motion->velocity.numerator != 0;
}
