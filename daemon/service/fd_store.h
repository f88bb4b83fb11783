// Leaves the cards' buffers with systemd's store of descriptors, so that the last frame stays on
// the screen when this process dies.
#pragma once

#include <glib.h>

// The store keeps its own copies, until they are replaced.
void fd_store_close_inherited(void);
// Call it once the new cards have their picture. `before` may be null.
void fd_store_update(const GPtrArray *before, const GPtrArray *cards);
