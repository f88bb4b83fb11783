// Plays a playlist on one output: a frame for each vblank, and a new start when the flips stop. All
// of it is for the loop's thread.
#pragma once

#include "base/timer.h"
#include "output/output.h"
#include "play/frame_clock.h"
#include "play/frame_stats.h"
#include "play/renderer.h"

enum player_state {
    PLAYER_DARK,     // no output, or it is powered down
    PLAYER_IDLE,     // the picture stands still
    PLAYER_FLIPPING, // until the flip's event
    PLAYER_PACING,   // until the time of a vblank, on a display that has none
    PLAYER_RETRYING, // until a flip that was refused is tried again
};

struct player;

// What players share.
struct player_host {
    sd_event *loop;
    int64_t date_shift_ns; // added to the system's clock
    enum power first_power;
    // The output would not start, and the player has let go of it.
    void (*on_output_refused)(void *data, struct player *player, const struct output *output);
    // The screen was dark, and is not any more.
    void (*on_lit)(void *data);
    void *data;
};

struct player {
    const struct player_host *host;
    char *name; // of its [display] section; may be null
    struct output *output;
    char *remark; // why there is no output, or how it differs from what was asked for; or null
    struct playback playback;
    int64_t frames, missed; // shown, and due but not shown
    struct frame_stats stats;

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
    GQueue waiters;
};

struct player *player_create(const struct player_host *host, const char *name);
void player_destroy(gpointer data);

// Takes effect with the next frame. `output` may be null; the playlist is one for its panel.
void player_set(struct player *player, struct output *output, struct playlist *playlist);
void player_set_remark(struct player *player, const char *remark);
// Takes a table for playlist_replace_layers. Only a change on the screen costs a frame.
void player_replace_layers(struct player *player, GHashTable *successors);

// The playback, brought up to the present. Call player_wake after telling it anything.
struct playback *player_sync(struct player *player);
void player_wake(struct player *player);
// Calls back once all that the player has been told is in the front buffer, or cannot get there.
void player_when_drawn(struct player *player, void (*callback)(void *data, struct player *player),
                       void *data);

// The time that its schedule goes by.
int64_t player_unix_ns(const struct player *player);
// Whether its screen should be on now.
bool player_is_due(const struct player *player);
// Whether the frames that are due get shown.
bool player_is_healthy(const struct player *player);
// Its section's name, or else its output's.
const char *player_label(const struct player *player);

static inline struct playlist *player_playlist(const struct player *player)
{
    return player->playback.sequencer.playlist;
}

// A new list of the players' playlists, which a worker may use.
GPtrArray *players_list_playlists(const GPtrArray *players);
