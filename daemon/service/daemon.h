// The running daemon: it keeps a player on each display, and loads off the frame loop.
#pragma once

#include "ipc/server.h"
#include "play/player.h"
#include "service/load.h"

struct daemon_options {
    const char *config_path;
    const char *socket_path;       // may be NULL
    const struct backend *backend; // NULL for real displays
    const struct kernels *kernels;
    enum role role;
    enum power first_power; // as if by a command
    int64_t date_shift_ns;  // added to the system's clock
};

struct daemon {
    const struct daemon_options *options;
    sd_event *loop;
    struct server *server;
    struct timer watchdog;
    struct loader *loader;
    struct upkeep *upkeep;
    struct seat *seat;

    struct output_config output_config;
    struct player_host host;
    GPtrArray *players; // one for each entry of the output config, in its order
    char *error;        // why the last load was rejected
    int64_t reloads;    // that were accepted
};

// Call it before any thread starts. Exits on failure.
void daemon_init(struct daemon *daemon, const struct daemon_options *options);
// Runs the loop, finishes the daemon, and returns the exit status.
int daemon_run(struct daemon *daemon);

static inline struct player *daemon_player(const struct daemon *daemon, guint number)
{
    return daemon->players->pdata[number];
}
