// Preloaded, it puts the system clock ahead by the nanoseconds that the link $CLOCK_SHIFT points
// to. libfaketime would shift the event loop's monotonic timers as well.
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define NS_PER_SECOND 1000000000LL

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved
int clock_gettime(clockid_t clock, struct timespec *time)
{
    int result = (int)syscall(SYS_clock_gettime, clock, time);
    const char *link = clock == CLOCK_REALTIME ? getenv("CLOCK_SHIFT") : nullptr;
    char shift[32] = "";
    if (link && readlink(link, shift, sizeof shift - 1) > 0) {
        long long ns = time->tv_sec * NS_PER_SECOND + time->tv_nsec + strtoll(shift, nullptr, 10);
        *time = (struct timespec){ns / NS_PER_SECOND, ns % NS_PER_SECOND};
    }
    return result;
}

int gettimeofday(struct timeval *time, [[maybe_unused]] void *zone)
{
    struct timespec now;
    int result = clock_gettime(CLOCK_REALTIME, &now);
    *time = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    return result;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
