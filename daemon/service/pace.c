#include "service/pace.h"

#include <stdlib.h>

#include "base/clock.h"

#define TOLERATED_DRIFT_NS NS_PER_MS
#define SMALLEST_CLOCK_STEP_NS (100 * NS_PER_MS)
#define SMOOTHING_FRAMES 128

void pace_start(struct pace *pace, int refresh_mhz, int64_t frame, int64_t now_ns)
{
    *pace = (struct pace){(INT64_C(1000000000000) + refresh_mhz / 2) / refresh_mhz, frame, now_ns};
}

int64_t pace_next_frame(const struct pace *pace, int64_t now_ns)
{
    // Drivers stamp a vblank with its end, which may still lie ahead when its event arrives.
    return pace->frame + 1 + MAX(now_ns - pace->time_ns, 0) / pace->period_ns;
}

int64_t pace_time_of(const struct pace *pace, int64_t frame)
{
    return pace->time_ns + (frame - pace->frame) * pace->period_ns;
}

int64_t pace_advance(struct pace *pace, int64_t vblank_ns)
{
    int64_t count = MAX((vblank_ns - pace->time_ns + pace->period_ns / 2) / pace->period_ns, 1);
    pace->frame += count;
    pace->time_ns = vblank_ns;
    return count;
}

int64_t pace_unix_time_of(struct pace *pace, int64_t frame, int64_t clock_offset_ns)
{
    int64_t frames = frame - pace->dated_frame;
    pace->dated_frame = frame;
    pace->dated_unix_ns += frames * pace->period_ns;
    int64_t error_ns = pace_time_of(pace, frame) + clock_offset_ns - pace->dated_unix_ns;
    bool afresh = llabs(error_ns) > SMALLEST_CLOCK_STEP_NS || frames > SMOOTHING_FRAMES;
    pace->drift_ns += (error_ns - pace->drift_ns) / (afresh ? 1 : SMOOTHING_FRAMES);
    if (afresh || llabs(pace->drift_ns) > TOLERATED_DRIFT_NS) {
        pace->dated_unix_ns += pace->drift_ns;
        pace->drift_ns = 0;
    }
    return pace->dated_unix_ns;
}
