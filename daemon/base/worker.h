// Slow work, off the frame loop.
#pragma once

#include <stdbool.h>
#include <systemd/sd-event.h>

// Runs `work` on a thread of its own, and then `done`, which may be NULL, on the loop.
void worker_run(sd_event *loop, void (*work)(void *data), void (*done)(void *data), void *data);
bool worker_any_busy(void);
// From now on, workers give way to the frames. Until there are any, the sooner the better.
void worker_lower_priority(void);
