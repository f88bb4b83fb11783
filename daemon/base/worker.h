// The thread pool for slow work, which must stay off the event loop.
#pragma once

#include <systemd/sd-event.h>

#include "base/error.h"

// Further jobs wait.
#define MAX_WORKERS 8

// Makes the calling thread the loop's.
bool workers_init(sd_event *loop, GError **error);
// Ends the threads. None may be busy.
void workers_finish(void);
bool workers_are_busy(void);
// From now on, workers give way to the frames. Until there are any, the sooner the better.
void workers_lower_priority(void);

// Runs `work` on a worker, and then `done`, which may be null, on the loop. Jobs run side by side.
// Until `done`, the loop leaves alone what `work` uses.
void worker_run(void (*work)(void *data), void (*done)(void *data), void *data);
