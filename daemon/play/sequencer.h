// Decides what one display shows from frame to frame: by the schedule, by commands and by input.
// It reads no clock, so `render` gets what the daemon would show.
#pragma once

#include "play/gesture.h"
#include "scene/schedule.h"

#define NO_SCENE (-1)

// All that one frame depends on.
struct frame_state {
    int scene, fading; // positions in the playlist; `fading` is NO_SCENE outside a fade
    int weight;        // of `scene`, up to FULL_WEIGHT
    struct instant instant;
};

enum power { POWER_BY_HOURS, POWER_ON, POWER_OFF };

// Starts out all zero.
struct sequencer {
    struct playlist *playlist;
    struct frame_state state;
    int64_t frame, unix_ns;
    int64_t now_us;                // counted in frames, so that no step of the clock disturbs it
    int64_t epoch_frame, epoch_us; // since when frames have had their present length

    struct schedule schedule;
    int64_t schedule_minute;
    int turn; // the scene whose turn it is
    int64_t turn_start_us, fade_start_us;

    int held, visited; // by a command, until `resume`; and by input, until `visit_end_us`
    int64_t visit_end_us, last_input_us;
    enum power power;
    struct gesture gesture;
    double rest[AXES]; // the pan from which layers with no speed have returned
};

void sequencer_set_playlist(struct sequencer *sequencer, struct playlist *playlist);
void sequencer_finish(struct sequencer *sequencer);

// Brings the state up to a frame. Call it again, with the same frame, after any command below.
void sequencer_advance(struct sequencer *sequencer, int64_t frame, int64_t unix_ns);
// Comes to a frame as if all since frame 0 had been shown, in far fewer steps.
void sequencer_seek(struct sequencer *sequencer, int64_t frame, int64_t start_unix_ns);
bool sequencer_is_powered(const struct sequencer *sequencer);
// How long the picture stays as it is: 0 if it moves, and TIME_NEVER if nothing is in sight.
int64_t sequencer_stillness_ns(const struct sequencer *sequencer);

// Whether the time of day has a say in that.
bool sequencer_minds_clock(const struct sequencer *sequencer);

void sequencer_hold(struct sequencer *sequencer, int scene);
void sequencer_skip(struct sequencer *sequencer);
void sequencer_resume(struct sequencer *sequencer);
// Any input puts off the return to the schedule. `action` may be NULL.
void sequencer_act(struct sequencer *sequencer, const struct action *action);
// What a tap does at that place on the upright panel.
const struct action *sequencer_action_at(const struct sequencer *sequencer, const double at[AXES]);

static inline const struct scene *sequencer_scene(const struct sequencer *sequencer)
{
    return playlist_scene(sequencer->playlist, sequencer->state.scene);
}
