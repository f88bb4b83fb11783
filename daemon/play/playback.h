// All that moves on one display: which scene shows, where its layers are, and what a finger does to
// them. Like its sequencer, it reads no clock.
#pragma once

#include "play/gesture.h"
#include "play/scene_state.h"
#include "play/sequencer.h"

// All that one frame depends on.
struct frame_state {
    struct scene_state *scene;
    struct scene_state *fading; // null outside a fade
    int weight;                 // of `scene`, up to FULL_WEIGHT
    int64_t tick;
};

struct playback {
    struct sequencer sequencer; // holds the playlist
    GPtrArray *scenes;          // the state of each of its scenes
    struct gesture gesture;
    struct drags *drags;
    double followed_pan[AXES]; // how much of the gesture's the layers have had
    int64_t last_input_us;
};

// It needs a playlist before anything else.
void playback_init(struct playback *playback, enum power power);
void playback_finish(struct playback *playback);

// Each moving layer carries on from where its namesake is.
void playback_set_playlist(struct playback *playback, struct playlist *playlist);
// Takes a table for playlist_replace_layers. Returns whether what is on the screen looks different.
bool playback_replace_layers(struct playback *playback, GHashTable *successors);

// Call it again, with the same frame, after any command to the sequencer or any input.
void playback_advance(struct playback *playback, int64_t frame, int64_t unix_ns);
// Valid until the playlist is replaced.
struct frame_state playback_frame(const struct playback *playback);
// How long the picture stays as it is: 0 if it moves, and TIME_NEVER if nothing is in sight.
int64_t playback_still_for_ns(const struct playback *playback);

// For any input. `action` may be null.
void playback_act(struct playback *playback, const struct action *action);
// What a tap does at that place on the upright panel.
const struct action *playback_action_at(const struct playback *playback, const double at[AXES]);
