// The running daemon: it keeps a player on each display, and loads off the frame loop.
#pragma once

#include <systemd/sd-device.h>

#include "service/control.h"
#include "service/load.h"
#include "service/player.h"

struct daemon_options {
    const char *config_path, *socket_path;
    const struct panel *headless; // NULL for real displays
    const struct kernels *kernels;
};

struct daemon {
    const struct daemon_options *options;
    sd_event *loop;
    struct control *control;
    sd_device_monitor *card_events;
    struct timer watchdog, next_search;

    struct lineup lineup;
    GPtrArray *players; // one for each entry of the lineup, in its order
    char *error;        // why the last load was rejected
    int64_t reloads;    // that were accepted

    struct load load;
    bool loading, ready;
    bool wants_reread, wants_search;                    // for the next load
    GPtrArray *awaiting_this_load, *awaiting_next_load; // clients
    int searches_while_settling;
};

// Returns the exit status.
int daemon_run(const struct daemon_options *options);
// `client` gets the verdict of a load that starts after this call. It may be NULL.
void daemon_reload(struct daemon *daemon, struct client *client);
