// The listening end of the control socket. It never waits for a client.
#pragma once

#include <systemd/sd-event.h>

#include "ipc/protocol.h"

struct server;
struct client;

// `on_request` must see to it that the client gets one answer, at once or later.
struct server *server_create(sd_event *loop, const char *path,
                             void (*on_request)(void *data, struct client *client,
                                                json_object *request),
                             void *data, GError **error);
void server_destroy(struct server *server);

// Takes the reply, or null for an empty one, and the pixels, if any. The client is gone afterwards.
void client_reply(struct client *client, json_object *reply, GBytes *pixels);
void client_fail(struct client *client, const char *format, ...) G_GNUC_PRINTF(2, 3);
