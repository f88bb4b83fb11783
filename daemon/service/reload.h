// Owns the config that shows. It loads the file, or else a fallback, one load at a time and off the
// loop, and tries the file again while a fallback shows, once something in its way has changed.
#pragma once

#include <systemd/sd-event.h>

#include "scene/playlist.h"
#include "service/fallback.h"

struct reload_host {
    sd_event *loop;
    const char *path;
    enum role role;
    int64_t date_shift_ns;

    // Asks what to build a config for. The answer, at once or later, is reload_build. One of the
    // next two follows it.
    void (*prepare)(void *data, struct config *config, struct report *report);
    // If it fails, the targets were out of date, and are asked for again.
    bool (*commit)(void *data, const GPtrArray *playlists);
    void (*discard)(void *data);
    // Whether a file has been saved since the playlists read it.
    bool (*is_outdated)(void *data, const GPtrArray *playlists);
    // After each load, whatever its outcome. `requested` is for one that reload_request began.
    void (*on_loaded)(void *data, bool requested);
    void *data;
};

struct reload_status {
    enum origin origin;
    const char *sha256;  // of the INI text that shows; null for an error screen
    const char *error;   // why the last load was rejected, or null
    GPtrArray *problems; // likewise
    int64_t reloads;     // that were requested and accepted
};

struct reload *reload_create(const struct reload_host *host);
void reload_destroy(struct reload *reload);
const struct reload_status *reload_status(const struct reload *reload);

// Reads the file. `on_verdict`, which may be null, hears of a load that starts after this call.
// `error` is null if the file was accepted, and `warnings` may be.
void reload_request(struct reload *reload,
                    void (*on_verdict)(void *data, const char *error, const char *warnings),
                    void *data);
// Builds what shows again, for new panels.
void reload_rebuild(struct reload *reload);
// Takes the targets, and the playlists that are playing.
void reload_build(struct reload *reload, GArray *targets, GPtrArray *playing);
