#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/thread.h"

#define MAX_THREADS 8

struct loop {
    int count;
    _Atomic int next;
    bool (*work)(void *data, int number);
    void *data;
};

static void take_numbers(struct loop *loop)
{
    int number = atomic_fetch_add(&loop->next, 1);
    while (number < loop->count && loop->work(loop->data, number))
        number = atomic_fetch_add(&loop->next, 1);
}

static void *run_thread(void *loop)
{
    thread_role = THREAD_WORKER;
    take_numbers(loop);
    return nullptr;
}

void parallel_for(int count, bool (*work)(void *data, int number), void *data)
{
    assert_off_loop();
    struct loop loop = {.count = count, .work = work, .data = data};
    pthread_t threads[MAX_THREADS];
    // Beside this one, so one more than there are cores: it fills the gaps in which others wait.
    int wanted = MIN(MIN(count - 1, thread_count_cores()), MAX_THREADS), started = 0;
    while (started < wanted && pthread_create(&threads[started], nullptr, run_thread, &loop) == 0)
        started++;
    take_numbers(&loop);
    for (int i = 0; i < started; i++)
        pthread_join(threads[i], nullptr);
}
