#include "play/frame_stats.h"

#include "base/clock.h"

#define FRAMES_AVERAGED 16

void frame_stats_add_draw(struct frame_stats *stats, int64_t duration_ns)
{
    double ms = (double)duration_ns / NS_PER_MS;
    stats->draw_ms += stats->draw_ms == 0 ? ms : (ms - stats->draw_ms) / FRAMES_AVERAGED;
}

void frame_stats_count(struct frame_stats *stats, int64_t now_ns, int64_t shown, int64_t missed)
{
    int64_t second = now_ns / NS_PER_SECOND;
    struct frame_counts *counts = &stats->seconds[second % FRAME_STATS_SECONDS];
    if (counts->second != second)
        *counts = (struct frame_counts){.second = second};
    counts->shown += shown;
    counts->missed += missed;
}

double frame_stats_share_missed(const struct frame_stats *stats, int64_t now_ns)
{
    int64_t due = 0, missed = 0;
    for (int i = 0; i < FRAME_STATS_SECONDS; i++) {
        const struct frame_counts *counts = &stats->seconds[i];
        if (now_ns / NS_PER_SECOND - counts->second >= FRAME_STATS_SECONDS)
            continue;
        due += counts->shown + counts->missed;
        missed += counts->missed;
    }
    return due > 0 ? (double)missed / (double)due : 0;
}
