#include "base/worker.h"

#include <errno.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/thread.h"

#define MAX_IDLE_THREADS 2
#define NICENESS 10

struct job {
    void (*work)(void *data);
    void (*done)(void *data);
    void *data;
    bool gives_way;
};

// Not a GThreadPool, which aborts where it may not undo a thread's lowered priority.
static struct {
    // The loop's own.
    sd_event_source *source;
    int unfinished_jobs;
    bool lowered;

    pthread_mutex_t mutex; // guards the rest
    pthread_cond_t job_queued, thread_ended;
    GQueue queued, finished;
    int finished_fd;
    guint threads, idle_threads;
    bool stopping;
} pool = {
    .mutex = PTHREAD_MUTEX_INITIALIZER,
    .job_queued = PTHREAD_COND_INITIALIZER,
    .thread_ended = PTHREAD_COND_INITIALIZER,
};

// Called with the mutex held. Returns null if the thread is to end.
static struct job *wait_for_job(void)
{
    while (g_queue_is_empty(&pool.queued) && !pool.stopping &&
           pool.idle_threads < MAX_IDLE_THREADS) {
        pool.idle_threads++;
        pthread_cond_wait(&pool.job_queued, &pool.mutex);
        pool.idle_threads--;
    }
    return g_queue_pop_head(&pool.queued);
}

static void *run_thread([[maybe_unused]] void *unused)
{
    thread_role = THREAD_WORKER;
    pthread_mutex_lock(&pool.mutex);
    for (struct job *job = wait_for_job(); job; job = wait_for_job()) {
        pthread_mutex_unlock(&pool.mutex);
        // On Linux this is the thread's own priority.
        if (job->gives_way)
            setpriority(PRIO_PROCESS, (id_t)gettid(), NICENESS);
        job->work(job->data);
        pthread_mutex_lock(&pool.mutex);
        g_queue_push_tail(&pool.finished, job);
        eventfd_write(pool.finished_fd, 1);
    }
    pool.threads--;
    pthread_cond_signal(&pool.thread_ended);
    pthread_mutex_unlock(&pool.mutex);
    return nullptr;
}

// One job at a time, so that a frame which is due goes in between.
static int on_finished([[maybe_unused]] sd_event_source *source, int fd,
                       [[maybe_unused]] uint32_t events, [[maybe_unused]] void *data)
{
    eventfd_t one;
    if (eventfd_read(fd, &one) != 0)
        return 0;
    pthread_mutex_lock(&pool.mutex);
    g_autofree struct job *job = g_queue_pop_head(&pool.finished);
    pthread_mutex_unlock(&pool.mutex);
    pool.unfinished_jobs--;
    if (job->done)
        job->done(job->data);
    return 0;
}

bool workers_init(sd_event *loop, GError **error)
{
    g_assert(!pool.source);
    thread_role = THREAD_LOOP;
    pool.stopping = false;
    pool.finished_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK | EFD_SEMAPHORE);
    int result = pool.finished_fd < 0 ? -errno
                                      : sd_event_add_io(loop, &pool.source, pool.finished_fd,
                                                        EPOLLIN, on_finished, nullptr);
    if (result < 0)
        return fail(error, "cannot set up the worker threads: %s", g_strerror(-result));
    sd_event_source_set_io_fd_own(pool.source, true);
    return true;
}

void workers_finish(void)
{
    g_assert(!workers_are_busy());
    pthread_mutex_lock(&pool.mutex);
    pool.stopping = true;
    pthread_cond_broadcast(&pool.job_queued);
    while (pool.threads > 0)
        pthread_cond_wait(&pool.thread_ended, &pool.mutex);
    pthread_mutex_unlock(&pool.mutex);
    pool.source = sd_event_source_disable_unref(pool.source);
    thread_role = THREAD_MAIN;
}

bool workers_are_busy(void)
{
    return pool.unfinished_jobs > 0;
}

void workers_lower_priority(void)
{
    pool.lowered = true;
}

// Called with the mutex held. Without a new thread, the job waits for an old one.
static void start_thread(void)
{
    pthread_t thread;
    int cause = pthread_create(&thread, nullptr, run_thread, nullptr);
    if (cause == 0) {
        pthread_detach(thread);
        pool.threads++;
    } else if (pool.threads == 0) {
        g_error("cannot start a thread: %s", g_strerror(cause));
    }
}

void worker_run(void (*work)(void *data), void (*done)(void *data), void *data)
{
    g_assert(thread_role == THREAD_LOOP);
    struct job *job = g_new(struct job, 1);
    *job = (struct job){.work = work, .done = done, .data = data, .gives_way = pool.lowered};
    pool.unfinished_jobs++;
    pthread_mutex_lock(&pool.mutex);
    g_queue_push_tail(&pool.queued, job);
    if (pool.queued.length > pool.idle_threads && pool.threads < MAX_WORKERS)
        start_thread();
    pthread_cond_signal(&pool.job_queued);
    pthread_mutex_unlock(&pool.mutex);
}
