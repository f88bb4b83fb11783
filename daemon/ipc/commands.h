// What each control request does.
#pragma once

#include "ipc/server.h"

// `data` is the daemon.
void commands_handle(void *data, struct client *client, json_object *members);
