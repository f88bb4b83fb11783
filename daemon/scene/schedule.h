// What `when` and `hours` ask for at a time. Sets of scenes have a bit for each.
#pragma once

#include "scene/playlist.h"

struct schedule {
    uint64_t due;       // the scenes that take turns; never none
    uint64_t reachable; // those that input may step to: all but the ones whose time it is not
    bool powered;
    bool gap; // no scene was due, so one stands in
};

// A scene's time slot, among those that are due.
struct turn {
    int scene;
    int64_t start_us;
};

struct fade {
    int from; // NO_SCENE if there is none
    int64_t elapsed_us;
};

static inline bool scenes_have(uint64_t scenes, int scene)
{
    return scene != NO_SCENE && scenes >> scene & 1;
}

static inline bool scenes_are_several(uint64_t scenes)
{
    return (scenes & (scenes - 1)) != 0;
}

// The next scene of the set in that direction, going round; `from` if the set is empty.
int scenes_step(uint64_t scenes, int from, int direction);
int scenes_first(uint64_t scenes);

struct schedule schedule_at(const struct playlist *playlist, int64_t unix_ns);
// The turn that is under way at a later time, if the same scenes stay due.
struct turn schedule_turn_at(const struct playlist *playlist, uint64_t due, struct turn turn,
                             int64_t now_us);
// The fade into that scene which a player that had been running would be in. Off a wall it cannot
// be known whose turn it was, so that is taken to be the first scene that was due.
struct fade schedule_fade_at(const struct playlist *playlist, int scene, int64_t unix_ns);
// The scenes that are not `never`.
uint64_t schedule_regular_scenes(const struct playlist *playlist);
// Those whose dates are all past, as long as another can show in their place.
uint64_t schedule_expired_scenes(const struct playlist *playlist, int64_t unix_ns);
// False if missing layers leave nothing to show then.
bool schedule_has_content(const struct playlist *playlist, int64_t unix_ns);
bool schedule_has_windows(const struct playlist *playlist);
// When to look again, given what is being acted on.
int64_t schedule_next_change(const struct playlist *playlist, const struct schedule *now,
                             int64_t unix_ns);
void schedule_warn_of_hours(const struct playlist *playlist, int64_t unix_ns,
                            struct report *report);
// Of times at which no scene is due, and of hours that never come again.
void schedule_warn(const struct playlist *playlist, int64_t unix_ns, struct report *report);
