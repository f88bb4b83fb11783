// Plays a scene on one output: a frame for each vblank, and a new start when the flips stop.
#pragma once

#include "output/output.h"
#include "scene/painter.h"
#include "service/pace.h"
#include "service/timer.h"

enum player_state {
    PLAYER_STOPPED,  // no output, or it is lent to the console
    PLAYER_IDLE,     // the picture stands still
    PLAYER_FLIPPING, // until the flip's event
    PLAYER_PACING,   // until the time of a vblank, on a display that has none
    PLAYER_RETRYING, // until a flip that was refused is tried again
};

struct player {
    char *name; // of its [display] section; may be NULL
    struct output *output;
    struct scene *scene;
    int64_t tick;           // of the last frame that was drawn
    int64_t frames, missed; // shown, and due but not shown

    sd_event *loop;
    struct painter *painter;
    sd_event_source *events;
    struct timer timer;
    struct pace pace;
    enum player_state state;
    bool suspended;
    bool stale;               // the picture has changed since it was drawn
    bool unbroken;            // the frame under way follows directly on the last
    int64_t due_since_ns;     // how long a frame has been owed, or 0
    int64_t restart_after_ns; // when to stop waiting for it

    // Called when the output would not start, and has been dropped.
    void (*on_lost)(void *data, struct player *player);
    void *data;
};

struct player *player_create(sd_event *loop, const char *name,
                             void (*on_lost)(void *data, struct player *player), void *data);
void player_destroy(gpointer data);

// Takes effect with the next frame. `output` may be NULL; the scene is one for its panel.
void player_set(struct player *player, struct output *output, struct scene *scene);
void player_suspend(struct player *player, bool suspended);
// Whether the frames that are due get shown.
bool player_is_healthy(const struct player *player);
// Its section's name, or else its output's.
const char *player_label(const struct player *player);
