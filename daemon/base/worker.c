#include "base/worker.h"

#include <glib.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#define NICENESS 10

struct worker {
    void (*work)(void *data);
    void (*done)(void *data);
    void *data;
    int finished_fd;
    bool gives_way;
    pthread_t thread;
};

static int busy_count;
static bool lowered;

static void *run_thread(void *data)
{
    const struct worker *worker = data;
    // On Linux this is the thread's own priority.
    if (worker->gives_way)
        setpriority(PRIO_PROCESS, (id_t)gettid(), NICENESS);
    worker->work(worker->data);
    eventfd_write(worker->finished_fd, 1);
    return NULL;
}

static int on_finished(sd_event_source *source, int fd, G_GNUC_UNUSED uint32_t events, void *data)
{
    g_autofree struct worker *worker = data;
    pthread_join(worker->thread, NULL);
    sd_event_source_disable_unref(source);
    close(fd);
    busy_count--;
    if (worker->done)
        worker->done(worker->data);
    return 0;
}

void worker_run(sd_event *loop, void (*work)(void *data), void (*done)(void *data), void *data)
{
    struct worker *worker = g_new(struct worker, 1);
    *worker = (struct worker){work, done, data, .finished_fd = eventfd(0, EFD_CLOEXEC),
                              .gives_way = lowered};
    sd_event_source *source;
    if (sd_event_add_io(loop, &source, worker->finished_fd, EPOLLIN, on_finished, worker) < 0 ||
        pthread_create(&worker->thread, NULL, run_thread, worker) != 0)
        g_error("cannot start a thread");
    busy_count++;
}

bool worker_any_busy(void)
{
    return busy_count > 0;
}

void worker_lower_priority(void)
{
    lowered = true;
}
