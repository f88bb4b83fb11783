// Answers with a player's picture. It is drawn anew on a worker thread, since reading a card's
// buffers is slow; and the client writes the file, with its own rights.
#pragma once

#include "ipc/server.h"
#include "play/player.h"

void screenshot_send(struct client *client, const struct player *player, bool upright);
