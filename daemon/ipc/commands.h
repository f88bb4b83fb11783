// What each request on the control socket does.
#pragma once

#include "ipc/server.h"
#include "ipc/status.h"

// What the commands need of the daemon.
struct command_host {
    struct status (*describe)(void *data);
    // It must end in commands_answer_reload.
    void (*reload)(void *data, struct client *client);
    void *data;
};

// `data` is the host.
void commands_handle(void *data, struct client *client, json_object *members);
// `error` is null if the file was accepted, and `warnings` may be.
void commands_answer_reload(void *client, const char *error, const char *warnings);
