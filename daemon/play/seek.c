// The scene changes only where a minute or a turn ends. So it is enough to stop on each side of
// those, and the ends of turns matter only for as long as their fades last.
#include "play/seek.h"

#include "base/clock.h"

// Windows come round every week, so what lies further back has next to no bearing.
#define HISTORY_NS (NS_PER_MINUTE * 60 * 24 * 8)

struct seek {
    struct sequencer *sequencer;
    int64_t start_unix_ns;
    struct ratio frame_ns;
};

// How many whole frames surely fit into that time.
static int64_t frames_within(const struct seek *seek, int64_t time_ns)
{
    return time_ns / ratio_ceil_times(seek->frame_ns, 1);
}

static void advance(const struct seek *seek, int64_t frame)
{
    // Nanoseconds run out in the year 2262, which a frame number can lie beyond.
    int64_t last_dated = MAX(frames_within(seek, TIME_NEVER / 2 - seek->start_unix_ns), 0);
    int64_t elapsed_ns = ratio_ceil_times(seek->frame_ns, MIN(frame, last_dated));
    sequencer_advance(seek->sequencer, frame, seek->start_unix_ns + elapsed_ns);
}

// The last frame before the scene may change; or the next frame, if this is that one.
static int64_t next_stop(const struct seek *seek, bool minds_turns)
{
    const struct sequencer *sequencer = seek->sequencer;
    int64_t wait_ns = NS_PER_MINUTE - floor_modulo(sequencer->unix_ns, NS_PER_MINUTE);
    int64_t turn_left_us = sequencer_turn_left_us(sequencer);
    if (minds_turns && turn_left_us != TIME_NEVER)
        wait_ns = MIN(wait_ns, turn_left_us * NS_PER_US);
    // Turns are rounded to microseconds.
    return sequencer->frame + MAX(frames_within(seek, wait_ns - NS_PER_US), 1);
}

static void step_to(const struct seek *seek, int64_t frame, bool minds_turns)
{
    while (seek->sequencer->frame < frame)
        advance(seek, MIN(next_stop(seek, minds_turns), frame));
}

static int64_t longest_fade_ns(const struct playlist *playlist)
{
    int64_t longest_us = 0;
    for (int i = 0; i < (int)playlist->scenes->len; i++)
        longest_us = MAX(longest_us, playlist_scene(playlist, i)->config->fade_us);
    return longest_us * NS_PER_US;
}

void sequencer_seek(struct sequencer *sequencer, int64_t frame, int64_t start_unix_ns)
{
    const struct playlist *playlist = sequencer->playlist;
    const struct seek seek = {
        .sequencer = sequencer,
        .start_unix_ns = start_unix_ns,
        .frame_ns = ratio_of(1000 * NS_PER_SECOND, playlist->target.panel.refresh_mhz),
    };
    if (sequencer->scene == NO_SCENE)
        advance(&seek, 0);
    if (playlist->scenes->len == 1) {
        advance(&seek, frame);
        return;
    }
    int64_t history_start = frame - frames_within(&seek, HISTORY_NS);
    if (sequencer->frame < history_start) {
        sequencer_rejoin(sequencer);
        advance(&seek, history_start);
    }
    // A fade that shows at that frame may have cut short another, which began a fade before it.
    int64_t fades_start = frame - frames_within(&seek, 2 * longest_fade_ns(playlist)) - 2;
    step_to(&seek, fades_start, false);
    step_to(&seek, frame, true);
}
