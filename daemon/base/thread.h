// Which thread may do what. In a program with no event loop, the main thread may do everything.
#pragma once

#include <glib.h>

enum thread_role { THREAD_MAIN, THREAD_LOOP, THREAD_WORKER };

extern thread_local enum thread_role thread_role;

// Those that this thread may run on.
int thread_count_cores(void);

// For what changes the state of the loop, which has no locks.
#define assert_on_loop() g_assert(thread_role != THREAD_WORKER)
// For what may take longer than a frame.
#define assert_off_loop() g_assert(thread_role != THREAD_LOOP)
