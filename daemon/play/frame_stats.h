// How one display's frames have fared lately.
#pragma once

#include <stdint.h>

#define FRAME_STATS_SECONDS 60

// Starts out all zero. Times are on CLOCK_MONOTONIC.
struct frame_stats {
    double draw_ms; // an average, of which the last frame is a sixteenth
    struct frame_counts {
        int64_t second;
        int64_t shown, missed;
    } seconds[FRAME_STATS_SECONDS];
};

void frame_stats_add_draw(struct frame_stats *stats, int64_t duration_ns);
void frame_stats_count(struct frame_stats *stats, int64_t now_ns, int64_t shown, int64_t missed);
// Of the frames that were due in the last minute, from 0 to 1.
double frame_stats_share_missed(const struct frame_stats *stats, int64_t now_ns);
