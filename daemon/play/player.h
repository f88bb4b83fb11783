// Plays a playlist on one output: a frame for each vblank, and a new start when the flips stop.
#pragma once

#include "base/timer.h"
#include "output/output.h"
#include "play/frame_clock.h"
#include "play/renderer.h"

enum player_state {
    PLAYER_DARK,     // no output, or it is powered down
    PLAYER_IDLE,     // the picture stands still
    PLAYER_FLIPPING, // until the flip's event
    PLAYER_PACING,   // until the time of a vblank, on a display that has none
    PLAYER_RETRYING, // until a flip that was refused is tried again
};

// What players share.
struct player_host {
    sd_event *loop;
    int64_t date_shift_ns; // added to the system's clock
    enum power first_power;
    // Called when the output would not start, and has been dropped.
    void (*on_lost)(void *data, const char *name);
    // Called when a display with clocks lights up, as they do not tick in the dark.
    void (*on_clocks_stale)(void *data);
    void *data;
};

struct player {
    const struct player_host *host;
    char *name; // of its [display] section; may be NULL
    struct output *output;
    struct sequencer sequencer;
    int64_t frames, missed; // shown, and due but not shown

    struct renderer renderer;
    sd_event_source *events;
    struct timer timer;
    struct frame_clock clock;
    enum player_state state;
    bool stale;               // the picture may have changed since it was drawn
    bool unbroken;            // the frame under way follows directly on the last
    bool stalled;             // the log has been told, and no flip has been done since
    int64_t due_since_ns;     // how long a frame has been owed, or 0
    int64_t restart_after_ns; // when to stop waiting for it
};

struct player *player_create(const struct player_host *host, const char *name);
void player_destroy(gpointer data);

// Takes effect with the next frame. `output` may be NULL; the playlist is one for its panel.
void player_set(struct player *player, struct output *output, struct playlist *playlist);
// The sequencer, brought up to the present. Call player_wake after telling it anything.
struct sequencer *player_direct(struct player *player);
void player_wake(struct player *player);
// Whether the frames that are due get shown.
bool player_is_healthy(const struct player *player);
// Its section's name, or else its output's.
const char *player_label(const struct player *player);
