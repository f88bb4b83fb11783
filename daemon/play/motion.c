#include "play/motion.h"

#include <math.h>

// Within this share of an even speed, a speed in px/s takes that speed. A hair more than 0.5%, so
// that rounding does not decide a case on the line.
#define SNAP_TOLERANCE 0.005000000001
#define MAX_PIXELS_A_FRAME (1 << 20)

static struct ratio snap_to_even_speed(struct ratio velocity)
{
    double speed = fabs(ratio_to_double(velocity));
    if (speed < 1e-9 || speed > MAX_PIXELS_A_FRAME)
        return velocity;
    struct ratio even = speed >= 1 ? ratio_of(llround(speed), 1) : ratio_of(1, llround(1 / speed));
    if (fabs(speed / ratio_to_double(even) - 1) > SNAP_TOLERANCE)
        return velocity;
    return ratio_times(even, velocity.numerator < 0 ? -1 : 1);
}

// On a wall, where displays differ, a frame counts as this part of a second.
#define WALL_FRAMES_A_SECOND 60

static struct ratio velocity_of(struct speed speed, const struct screen *screen)
{
    struct ratio pixels = ratio_multiply(speed.pixels, screen->scale);
    if (screen->on_wall)
        return ratio_divide(ratio_times(pixels, speed.per_frame ? WALL_FRAMES_A_SECOND : 1),
                            screen->ticks_per_second);
    return speed.per_frame ? pixels
                           : snap_to_even_speed(ratio_divide(pixels, screen->ticks_per_second));
}

bool motion_init(struct motion *motion, const struct art_config *art, enum axis axis,
                 const struct screen *screen, struct report *report)
{
    *motion = (struct motion){.velocity = velocity_of(art->speed[axis], screen)};
    double ticks =
        screen->on_wall ? ratio_to_double(screen->ticks_per_second) / WALL_FRAMES_A_SECOND : 1;
    if (fabs(ratio_to_double(motion->velocity)) * ticks <= MAX_PIXELS_A_FRAME)
        return true;
    report_error(report, section_place(&art->section, axis == X ? "speed" : "speed_y"),
                 "is past the limit of %d screen pixels a frame", MAX_PIXELS_A_FRAME);
    return false;
}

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
