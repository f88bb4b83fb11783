// What `when` and `hours` ask for at a time. Sets of scenes have a bit for each.
#pragma once

#include "scene/playlist.h"

struct schedule {
    uint64_t due;       // the scenes that take turns; never none
    uint64_t reachable; // those that input may step to: all but the ones whose time it is not
    bool powered;
    bool gap; // no scene was due, so one stands in
};

struct schedule schedule_at(const struct playlist *playlist, int64_t unix_ns);
// The scenes that are not `never`.
uint64_t schedule_regular_scenes(const struct playlist *playlist);
bool schedule_has_windows(const struct playlist *playlist);
// When to look again, given what is being acted on.
int64_t schedule_next_change(const struct playlist *playlist, const struct schedule *now,
                             int64_t unix_ns);
void schedule_warn_of_gap(const struct playlist *playlist, struct report *report);
