// Decides which scene one display shows from frame to frame: by the schedule, by commands and by
// input. It reads no clock, so `render` gets what the daemon would show.
#pragma once

#include "scene/schedule.h"

enum power { POWER_BY_HOURS, POWER_ON, POWER_OFF };

// Starts out all zero. Scenes are positions in the playlist, or NO_SCENE.
struct sequencer {
    struct playlist *playlist;
    int64_t frame, unix_ns;
    int64_t now_us;                // counted in frames, so that no step of the clock disturbs it
    int64_t epoch_frame, epoch_us; // since when frames have had their present length

    int scene, fading; // what shows, and what that is taking over from
    int weight;        // of `scene`, up to FULL_WEIGHT
    int64_t fade_start_us;

    struct schedule schedule;
    int64_t schedule_minute;
    struct turn turn;

    int held, visited; // by a command, until `resume`; and by input, until `visit_end_us`
    int64_t visit_end_us;
    bool touched; // no visit ends under a finger
    enum power power;
};

// Scenes go on under their names.
void sequencer_set_playlist(struct sequencer *sequencer, struct playlist *playlist);
// Takes a playlist from playlist_replace_layers. Returns whether other scenes may be due now.
bool sequencer_replace_layers(struct sequencer *sequencer, struct playlist *playlist);
void sequencer_finish(struct sequencer *sequencer);

// Call it again, with the same frame, after any command below.
void sequencer_advance(struct sequencer *sequencer, int64_t frame, int64_t unix_ns);
// Forgets what it has shown. The next advance is like a first one, but the turns go on.
void sequencer_rejoin(struct sequencer *sequencer);

bool sequencer_is_powered(const struct sequencer *sequencer);
// Until the turn that is under way ends; TIME_NEVER if no other scene is waiting for that.
int64_t sequencer_turn_left_us(const struct sequencer *sequencer);
// Until the scene or the power may change: 0 in a fade, and TIME_NEVER if nothing is in sight.
int64_t sequencer_time_to_change_ns(const struct sequencer *sequencer);
// Whether the time of day has a say in that.
bool sequencer_minds_clock(const struct sequencer *sequencer);

void sequencer_hold(struct sequencer *sequencer, int scene);
void sequencer_skip(struct sequencer *sequencer);
void sequencer_resume(struct sequencer *sequencer);
// Any input puts off the return to the schedule. `action` may be null.
void sequencer_act(struct sequencer *sequencer, const struct action *action);

// What layers move by: the frame, or on a wall the Unix time.
static inline int64_t sequencer_tick(const struct sequencer *sequencer)
{
    return playlist_screen(sequencer->playlist)->on_wall ? sequencer->unix_ns : sequencer->frame;
}
