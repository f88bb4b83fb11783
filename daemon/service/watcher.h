// Tells which files have changed: written in place, renamed over, made, removed, or reached through
// a link or a folder that has been replaced.
#pragma once

#include <glib.h>
#include <systemd/sd-event.h>

struct watcher *watcher_create(sd_event *loop,
                               void (*on_change)(void *data, const GPtrArray *paths), void *data);
void watcher_destroy(struct watcher *watcher);
// Copies the paths. Call it before the files are read, so that no change falls in between.
void watcher_set(struct watcher *watcher, const GPtrArray *paths);
