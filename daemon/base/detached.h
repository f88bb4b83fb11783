// Calls that may never return, as on a dead mount. Each has a thread of its own, which is left
// behind if it takes too long.
#pragma once

#include <stdint.h>

#include "base/error.h"

#define DETACHED_PATIENCE_SECONDS 5

struct detached;

// While an earlier call about the same path is still stuck, this one is not made, and fails.
struct detached *detached_start(const char *path, void (*work)(void *data), GDestroyNotify destroy,
                                void *data);
// Gives the call a moment to end. Calls that are started with this in between run one after the
// other while all is well, and those that are stuck wait out their time together.
void detached_pause(struct detached *call);
// Waits for the call, and frees it. If this fails, `destroy` gets the data, now or later.
bool detached_finish(struct detached *call, GError **error);

// For when a path may have come to lead somewhere else. Each gets a new call, up to a limit.
void detached_forget_stuck_paths(void);

// For `work`, which gets its full time anew.
void detached_note_progress(void);
