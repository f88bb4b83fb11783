// Tells which files have changed: written in place, renamed over, made, removed, mounted, or
// reached through a link or a folder that has been replaced. It leaves the loop free, whatever
// becomes of a mount.
#pragma once

#include <glib.h>
#include <systemd/sd-event.h>

struct watcher_host {
    sd_event *loop;
    void (*on_change)(void *data, const GPtrArray *paths);
    // From now on no change is missed. It may be null.
    void (*on_ready)(void *data);
    void *data;
};

struct watcher *watcher_create(const struct watcher_host *host);
// No worker may be busy.
void watcher_destroy(struct watcher *watcher);
// Copies the paths. New ones are watched only once it is ready again.
void watcher_set(struct watcher *watcher, const GPtrArray *paths);
bool watcher_is_ready(const struct watcher *watcher);
