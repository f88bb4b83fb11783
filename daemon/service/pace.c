#include "service/pace.h"

#include <glib.h>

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
