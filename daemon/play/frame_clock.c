#include "play/frame_clock.h"

#include <stdlib.h>

#include "base/clock.h"

#define TOLERATED_DRIFT_NS NS_PER_MS
#define MIN_CLOCK_STEP_NS (100 * NS_PER_MS)
#define SMOOTHING_FRAMES 128

void frame_clock_start(struct frame_clock *clock, int refresh_mhz, int64_t frame, int64_t now_ns)
{
    *clock = (struct frame_clock){
        .period_ns = (INT64_C(1'000'000'000'000) + refresh_mhz / 2) / refresh_mhz,
        .frame = frame,
        .time_ns = now_ns,
    };
}

int64_t frame_clock_next_frame(const struct frame_clock *clock, int64_t now_ns)
{
    // Drivers stamp a vblank with its end, which may still lie ahead when its event arrives.
    return clock->frame + 1 + MAX(now_ns - clock->time_ns, 0) / clock->period_ns;
}

int64_t frame_clock_time_of(const struct frame_clock *clock, int64_t frame)
{
    return clock->time_ns + (frame - clock->frame) * clock->period_ns;
}

int64_t frame_clock_advance(struct frame_clock *clock, int64_t vblank_ns)
{
    int64_t count = MAX((vblank_ns - clock->time_ns + clock->period_ns / 2) / clock->period_ns, 1);
    clock->frame += count;
    clock->time_ns = vblank_ns;
    return count;
}

int64_t frame_clock_unix_time_of(struct frame_clock *clock, int64_t frame, int64_t clock_offset_ns)
{
    int64_t frames = frame - clock->dated_frame;
    clock->dated_frame = frame;
    clock->dated_unix_ns += frames * clock->period_ns;
    int64_t error_ns = frame_clock_time_of(clock, frame) + clock_offset_ns - clock->dated_unix_ns;
    if (llabs(error_ns) > MIN_CLOCK_STEP_NS || frames > SMOOTHING_FRAMES) {
        clock->dated_unix_ns += error_ns;
        clock->drift_ns = 0;
        return clock->dated_unix_ns;
    }
    // Within the tolerance nothing is corrected, so jitter cannot push a layer to and fro. Beyond
    // it the time is slewed, as a jump would cost a long step and a short one.
    frames = MAX(frames, 0);
    clock->drift_ns += (error_ns - clock->drift_ns) * frames / SMOOTHING_FRAMES;
    int64_t excess_ns =
        clock->drift_ns - CLAMP(clock->drift_ns, -TOLERATED_DRIFT_NS, TOLERATED_DRIFT_NS);
    int64_t slew_ns = excess_ns * frames / SMOOTHING_FRAMES;
    clock->dated_unix_ns += slew_ns;
    clock->drift_ns -= slew_ns;
    return clock->dated_unix_ns;
}
