// Shuts a decoder in before it looks at its file.
#pragma once

#include "base/error.h"

// It dies with its parent, is the first that the kernel kills for memory, and leaves no core.
void sandbox_tie_to_parent(void);

// From now on the process can compute, use the descriptors that it has, and read what is in these
// folders. With none, it can open nothing at all. There must be no other thread yet.
bool sandbox_enter(const GPtrArray *folders, GError **error);
