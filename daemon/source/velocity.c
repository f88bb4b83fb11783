#include "source/velocity.h"

#include <math.h>

// Within this share of an even speed, one in px/s is rounded to that. A hair more than 0.5%, so
// that rounding does not decide a borderline case.
#define SNAP_TOLERANCE 0.005000000001
#define MAX_PIXELS_A_FRAME (1 << 20)
// On a wall, where displays differ, a frame counts as this part of a second.
#define WALL_FRAMES_A_SECOND 60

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

static struct ratio velocity_of(struct speed speed, const struct screen *screen)
{
    struct ratio pixels = ratio_multiply(speed.pixels, screen->scale);
    if (screen->on_wall)
        return ratio_divide(ratio_times(pixels, speed.per_frame ? WALL_FRAMES_A_SECOND : 1),
                            screen->ticks_per_second);
    if (speed.per_frame)
        return pixels;
    return snap_to_even_speed(ratio_divide(pixels, screen->ticks_per_second));
}

bool velocity_from_speed(struct ratio velocity[AXES], const struct art_config *art,
                         const struct screen *screen, struct report *report)
{
    double ticks_a_frame =
        screen->on_wall ? ratio_to_double(screen->ticks_per_second) / WALL_FRAMES_A_SECOND : 1;
    for (int axis = X; axis < AXES; axis++) {
        velocity[axis] = velocity_of(art->speed[axis], screen);
        if (fabs(ratio_to_double(velocity[axis])) * ticks_a_frame > MAX_PIXELS_A_FRAME) {
            report_error(report, section_place(&art->section, axis == X ? "speed" : "speed_y"),
                         "is past the limit of %d screen pixels a frame", MAX_PIXELS_A_FRAME);
            return false;
        }
    }
    return true;
}
