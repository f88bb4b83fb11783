// Leaves the cards' buffers with systemd's store of descriptors, so that the last frame stays on
// the screen when this process dies.
#pragma once

#include "service/lineup.h"

// The store keeps its own copies, until they are replaced.
void keeper_close_inherited(void);
// Call it once the new lineup is on the screen.
void keeper_update(const struct lineup *before, const struct lineup *after);
