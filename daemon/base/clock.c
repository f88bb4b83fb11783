// In a file of their own, so that a test can link another clock in their place.
#include "base/clock.h"

int64_t monotonic_ns(void)
{
    return g_get_monotonic_time() * NS_PER_US;
}

int64_t realtime_ns(void)
{
    return g_get_real_time() * NS_PER_US;
}
