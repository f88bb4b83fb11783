// Decides what one display shows from frame to frame: by the schedule, by commands and by input.
// It reads no clock, so `render` gets what the daemon would show.
#pragma once

#include "scene/gesture.h"
#include "scene/schedule.h"

#define NO_SCENE (-1)

// All that one frame depends on.
struct cue {
    int scene, fading; // positions in the show; `fading` is NO_SCENE outside a fade
    int weight;        // of `scene`, up to FULL_WEIGHT
    struct instant instant;
};

enum power { POWER_BY_HOURS, POWER_ON, POWER_OFF };

// Starts out all zero.
struct director {
    struct show *show;
    struct cue cue;
    int64_t frame, unix_ns;
    int64_t now_us;                // counted in frames, so that no step of the clock disturbs it
    int64_t epoch_frame, epoch_us; // since when frames have had their present length

    struct agenda agenda;
    int64_t agenda_minute;
    int turn; // the scene whose turn it is
    int64_t turn_start_us, fade_start_us;

    int held, visited; // by a command, until `resume`; and by input, until `visit_end_us`
    int64_t visit_end_us, last_input_us;
    enum power power;
    struct gesture gesture;
    double rest[AXES]; // the pan from which layers with no speed have returned
};

void director_set_show(struct director *director, struct show *show);
void director_finish(struct director *director);

// Brings the cue up to a frame. Call it again, with the same frame, after any command below.
void director_advance(struct director *director, int64_t frame, int64_t unix_ns);
// Comes to a frame as if all since frame 0 had been shown, in far fewer steps.
void director_seek(struct director *director, int64_t frame, int64_t start_unix_ns);
bool director_is_powered(const struct director *director);
// How long the picture stays as it is: 0 if it moves, and TIME_NEVER if nothing is in sight.
int64_t director_stillness_ns(const struct director *director);

// Whether the time of day has a say in that.
bool director_minds_clock(const struct director *director);

void director_hold(struct director *director, int scene);
void director_skip(struct director *director);
void director_resume(struct director *director);
// Any input puts off the return to the schedule. `action` may be NULL.
void director_act(struct director *director, const struct action *action);
// What a tap does at that place on the upright panel.
const struct action *director_action_at(const struct director *director, const double at[AXES]);

static inline const struct scene *director_scene(const struct director *director)
{
    return show_scene(director->show, director->cue.scene);
}
