// Counts a display's vblanks by the clock, so that a missed frame does not slow the scene, and a
// driver's counter may wrap or stand still.
#pragma once

#include <stdint.h>

struct frame_clock {
    int64_t period_ns;
    int64_t frame, time_ns; // the last vblank that is known

    int64_t dated_frame, dated_unix_ns; // the last that frame_clock_unix_time_of was asked for
    int64_t drift_ns;                   // by how much its answers are behind the clock, on average
};

// Frame `frame` is being seen now.
void frame_clock_start(struct frame_clock *clock, int refresh_mhz, int64_t frame, int64_t now_ns);
// The frame that the next vblank shows.
int64_t frame_clock_next_frame(const struct frame_clock *clock, int64_t now_ns);
int64_t frame_clock_time_of(const struct frame_clock *clock, int64_t frame);
// Takes note of a vblank, and returns how many there have been since the last that was noted.
int64_t frame_clock_advance(struct frame_clock *clock, int64_t vblank_ns);
// The Unix time at which a frame is seen, given how far that clock is ahead of the monotonic one.
// It goes up by one period a frame, whatever the jitter, and is slewed when it has drifted.
int64_t frame_clock_unix_time_of(struct frame_clock *clock, int64_t frame, int64_t clock_offset_ns);
