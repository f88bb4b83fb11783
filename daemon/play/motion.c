#include "play/motion.h"

#include <glib.h>

int64_t motion_offset(const struct motion *motion, int64_t tick)
{
    return motion->base + ratio_floor_times(motion->velocity, MAX(tick - motion->since, 0));
}

void motion_continue(struct motion *motion, const struct motion *old, int64_t tick)
{
    // At the same speed, the fraction of a pixel that it has gathered is kept as well.
    bool same = ratio_equal(motion->velocity, old->velocity);
    motion->base = same ? old->base : motion_offset(old, tick);
    motion->since = same ? old->since : tick;
}
