// Leaves the cards' buffers with systemd's store of descriptors, so that the last frame stays on
// the screen when this process dies.
#pragma once

#include "service/output_config.h"

// The store keeps its own copies, until they are replaced.
void fd_store_close_inherited(void);
// Call it once the new output config is on the screen.
void fd_store_update(const struct output_config *before, const struct output_config *after);
