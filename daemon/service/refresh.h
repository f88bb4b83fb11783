// Keeps layers up to date that change by themselves: with the time, or with a file. Each change has
// a job of its own, so a slow one holds up no other, and it touches only the layers that follow it.
#pragma once

#include <systemd/sd-event.h>

#include "config/config.h"

// The list of players is not its own, and may change.
struct refresh *refresh_create(sd_event *loop, const GPtrArray *players, int64_t date_shift_ns);
void refresh_destroy(struct refresh *refresh);
// Watches a config's files from before a load reads them, so that no save is missed and none has to
// be guessed at. Call it with NULL once the load is over.
void refresh_expect(struct refresh *refresh, struct config *config);
// Whether a file has been saved since a layer of these playlists read it.
bool refresh_has_newer_files(const struct refresh *refresh, const GPtrArray *playlists);
// Call it when a player has a new playlist, or has lit up.
void refresh_update(struct refresh *refresh);
