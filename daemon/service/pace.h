// Counts a display's vblanks by the clock, so that a missed frame does not slow the scene, and a
// driver's counter may wrap or stand still.
#pragma once

#include <stdint.h>

struct pace {
    int64_t period_ns;
    int64_t frame, time_ns; // the last vblank that is known
};

// Frame `frame` is being seen now.
void pace_start(struct pace *pace, int refresh_mhz, int64_t frame, int64_t now_ns);
// The frame that the next vblank shows.
int64_t pace_next_frame(const struct pace *pace, int64_t now_ns);
int64_t pace_time_of(const struct pace *pace, int64_t frame);
// Takes note of a vblank, and returns how many there have been since the last that was noted.
int64_t pace_advance(struct pace *pace, int64_t vblank_ns);
