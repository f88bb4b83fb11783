// Keeps layers up to date that change by themselves: with the time, or with a file. Broken layers
// follow their files too. Each change has a job of its own, so a slow one holds up no other, and it
// touches only the layers that follow it.
#pragma once

#include <systemd/sd-event.h>

#include "config/config.h"

struct refresh_host {
    sd_event *loop;
    const GPtrArray *players; // may change
    int64_t date_shift_ns;

    // Answers refresh_expect, at once or later.
    void (*on_watching)(void *data);
    // Some layers have been replaced, because of a file.
    void (*on_changed)(void *data);
    void *data;
};

struct refresh *refresh_create(const struct refresh_host *host);
void refresh_destroy(struct refresh *refresh);
// Watches a config's files from before a load reads them, so that no save is missed and none has to
// be guessed at. Call it with null, which gets no answer, once the load is over.
void refresh_expect(struct refresh *refresh, struct config *config);
// Whether a file has been saved since a layer of these playlists read it.
bool refresh_has_newer_files(const struct refresh *refresh, const GPtrArray *playlists);
// Call it when a player has a new playlist, or has lit up.
void refresh_update(struct refresh *refresh);
