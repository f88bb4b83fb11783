// The two clocks, in nanoseconds.
#pragma once

#include <glib.h>
#include <stdint.h>
#include <time.h>

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1'000'000)
#define NS_PER_SECOND INT64_C(1'000'000'000)
#define NS_PER_MINUTE (60 * NS_PER_SECOND)
#define US_PER_MINUTE (NS_PER_MINUTE / NS_PER_US)
#define TIME_NEVER INT64_MAX

int64_t monotonic_ns(void);
int64_t realtime_ns(void);

static inline struct tm local_time_at(int64_t time_ns)
{
    struct tm local = {.tm_mday = 1};
    localtime_r(&(time_t){(time_t)(time_ns / NS_PER_SECOND)}, &local);
    return local;
}

// A board with no battery starts in 1970, or on the day that its system was built.
static inline bool clock_was_set(const struct tm *local)
{
    return local->tm_year + 1900 >= 2025;
}
