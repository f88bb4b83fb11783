// Linked in, this takes the place of base/clock.c and base/timer.c. Time passes only when a test
// says so, and stands still while workers are busy.
#pragma once

#include "base/timer.h"

// 2027-03-01T09:00:00Z, the time at the start.
#define FAKE_EPOCH_NS (1803891600 * NS_PER_SECOND)

// Fires the timers that fall due, in order. After each, it runs `loop` until no worker is busy.
void fake_clock_run(sd_event *loop, int64_t duration_ns);
// As if the process had been stopped for that long.
void fake_clock_jump(int64_t duration_ns);
// How many timers have fired, and how many are set.
int fake_clock_wakeups(void);
int fake_clock_timers(void);
