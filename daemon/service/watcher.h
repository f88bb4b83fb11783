// Tells when a file has changed: written in place, renamed over, made, removed, or reached through
// a link or a folder that has been replaced.
#pragma once

#include <systemd/sd-event.h>

struct watcher *watcher_create(sd_event *loop, void (*on_change)(void *data), void *data);
void watcher_destroy(struct watcher *watcher);
// Takes the list. A new one counts as a change, since there may have been one before now.
void watcher_set(struct watcher *watcher, char **paths);
