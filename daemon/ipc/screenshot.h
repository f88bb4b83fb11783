// Answers with a player's picture. The client writes the file, with its own rights.
//
// From an output in memory, it is the buffer that was last flipped. A card's buffers are slow to
// read, so there the same frame is drawn again, on a worker.
#pragma once

#include "ipc/server.h"
#include "play/player.h"

void screenshot_send(struct client *client, struct player *player, bool upright);
