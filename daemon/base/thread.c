#include "base/thread.h"

#include <sched.h>

thread_local enum thread_role thread_role;

int thread_count_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}
