// What each control request does.
#pragma once

#include "service/server.h"

// `data` is the daemon.
void commands_handle(void *data, struct client *client, json_object *members);
