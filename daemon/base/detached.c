#include "base/detached.h"

#include <pthread.h>

#include "base/clock.h"

#define PAUSE_US 20000
#define MAX_ABANDONED 256
#define STACK_BYTES ((size_t)256 << 10)

struct detached {
    char *path;
    unsigned generation; // in which it began
    void (*work)(void *data);
    GDestroyNotify destroy;
    void *data;

    pthread_t thread;
    pthread_cond_t ended;
    enum { CALL_NOT_MADE, CALL_RUNNING, CALL_DONE, CALL_ABANDONED } state;
    int failure;         // the errno, if there is no thread for it
    int64_t progress_us; // when it last got anywhere
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; // guards these, states and progress
static GSList *abandoned;
static unsigned generation; // calls of earlier ones stand in nobody's way
static thread_local struct detached *own_call;

static void detached_destroy(struct detached *call)
{
    if (call->state != CALL_DONE)
        call->destroy(call->data);
    pthread_cond_destroy(&call->ended);
    g_free(call->path);
    g_free(call);
}

static void *run_thread(void *data)
{
    struct detached *call = data;
    own_call = call;
    call->work(call->data);
    pthread_mutex_lock(&mutex);
    bool is_awaited = call->state == CALL_RUNNING;
    if (is_awaited) {
        call->state = CALL_DONE;
        pthread_cond_signal(&call->ended);
    } else {
        abandoned = g_slist_remove(abandoned, call);
    }
    pthread_mutex_unlock(&mutex);
    if (!is_awaited)
        detached_destroy(call);
    return nullptr;
}

static bool is_path_stuck(const char *path)
{
    for (const GSList *each = abandoned; each; each = each->next) {
        const struct detached *call = each->data;
        if (call->generation == generation && g_str_equal(call->path, path))
            return true;
    }
    return false;
}

static void start_thread(struct detached *call)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    call->failure = pthread_create(&call->thread, &attributes, run_thread, call);
    pthread_attr_destroy(&attributes);
    if (call->failure == 0)
        call->state = CALL_RUNNING;
}

struct detached *detached_start(const char *path, void (*work)(void *data), GDestroyNotify destroy,
                                void *data)
{
    struct detached *call = g_new(struct detached, 1);
    *call = (struct detached){
        .path = g_strdup(path),
        .work = work,
        .destroy = destroy,
        .data = data,
        .progress_us = g_get_monotonic_time(),
    };
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&call->ended, &attributes);
    pthread_condattr_destroy(&attributes);

    pthread_mutex_lock(&mutex);
    call->generation = generation;
    if (!is_path_stuck(path))
        start_thread(call);
    pthread_mutex_unlock(&mutex);
    return call;
}

// Called with the mutex held. Returns once the call has ended, or got nowhere for so long.
static void wait_for(struct detached *call, int64_t patience_us)
{
    while (call->state == CALL_RUNNING) {
        int64_t until_us = call->progress_us + patience_us;
        if (g_get_monotonic_time() >= until_us)
            return;
        const struct timespec until = {
            .tv_sec = (time_t)(until_us / G_USEC_PER_SEC),
            .tv_nsec = (long)(until_us % G_USEC_PER_SEC * NS_PER_US),
        };
        pthread_cond_timedwait(&call->ended, &mutex, &until);
    }
}

void detached_pause(struct detached *call)
{
    pthread_mutex_lock(&mutex);
    wait_for(call, PAUSE_US);
    pthread_mutex_unlock(&mutex);
}

static bool fail_as_stuck(GError **error)
{
    return fail(error, "does not answer within %d seconds; is its disk or server there?",
                DETACHED_PATIENCE_SECONDS);
}

bool detached_finish(struct detached *call, GError **error)
{
    pthread_mutex_lock(&mutex);
    wait_for(call, (int64_t)DETACHED_PATIENCE_SECONDS * G_USEC_PER_SEC);
    bool is_stuck = call->state == CALL_RUNNING;
    if (is_stuck) {
        call->state = CALL_ABANDONED;
        abandoned = g_slist_prepend(abandoned, call);
        pthread_detach(call->thread);
    }
    pthread_mutex_unlock(&mutex);
    if (is_stuck)
        return fail_as_stuck(error);

    bool done = call->state == CALL_DONE;
    if (done)
        pthread_join(call->thread, nullptr);
    else if (call->failure)
        error_set(error, "cannot be read without a thread: %s", g_strerror(call->failure));
    else
        fail_as_stuck(error);
    detached_destroy(call);
    return done;
}

void detached_forget_stuck_paths(void)
{
    pthread_mutex_lock(&mutex);
    if (g_slist_length(abandoned) < MAX_ABANDONED)
        generation++;
    pthread_mutex_unlock(&mutex);
}

void detached_note_progress(void)
{
    g_assert(own_call);
    pthread_mutex_lock(&mutex);
    own_call->progress_us = g_get_monotonic_time();
    pthread_mutex_unlock(&mutex);
}
