// The running daemon. It has the event loop, and passes word between three owners that do not know
// of each other: reload, displays and refresh.
#pragma once

#include "ipc/commands.h"
#include "service/displays.h"
#include "service/reload.h"

struct daemon_options {
    const char *config_path;
    const char *socket_path; // may be null
    const struct backend *backend;
    const struct kernels *kernels;
    enum role role;
    enum power first_power; // as if by a command
    int64_t date_shift_ns;  // added to the system's clock
};

struct daemon {
    const struct daemon_options *options;
    sd_event *loop;
    struct timer watchdog;
    struct server *server;
    struct command_host commands;

    struct reload *reload;
    struct displays *displays;
    struct refresh *refresh;
    const GPtrArray *players; // the displays'
    struct {
        struct config *config;
        struct report *report;
    } preparing; // a load's, on their way from refresh to the displays
    int64_t started_ns;
    char *summary; // as systemd was last told
};

// Call it before any thread starts. Exits on failure.
void daemon_init(struct daemon *daemon, const struct daemon_options *options);
// No worker may be busy.
void daemon_finish(struct daemon *daemon);
// Runs the loop, finishes the daemon, and returns the exit status.
int daemon_run(struct daemon *daemon);
