#include "play/render_pool.h"

#include <sched.h>

#include "base/clock.h"

// Shares of a frame's time, in the work of all threads together. The gap keeps it from dithering.
#define LOAD_TO_SHARE 0.6
#define LOAD_TO_STOP_SHARING 0.4
#define SMOOTHING_FRAMES 8
#define BANDS_A_THREAD 6
#define MAX_THREADS 8

struct render_thread {
    struct render_pool *render_pool;
    struct compositor *compositor;
    GThread *thread; // started when it is first needed; the first hand is the caller
};

struct render_pool {
    const struct kernels *kernels;
    int width, thread_count;
    struct render_thread threads[MAX_THREADS];
    double frame_ns, load;
    bool sharing;

    GMutex mutex;
    GCond work_waiting, work_done;
    const struct drawing *drawing;
    int band_count, bands_taken, bands_done;
    int64_t work_ns;
    bool stopping;
};

// Called, and returns, with the mutex held.
static void draw_bands(struct render_thread *render_thread)
{
    struct render_pool *render_pool = render_thread->render_pool;
    while (render_pool->bands_taken < render_pool->band_count) {
        struct drawing band = *render_pool->drawing;
        int number = render_pool->bands_taken++, top = band.area.start[Y],
            height = band.area.end[Y] - top;
        band.area.start[Y] = top + height * number / render_pool->band_count;
        band.area.end[Y] = top + height * (number + 1) / render_pool->band_count;
        g_mutex_unlock(&render_pool->mutex);
        int64_t start_ns = monotonic_ns();
        compositor_draw(render_thread->compositor, &band);
        int64_t work_ns = monotonic_ns() - start_ns;
        g_mutex_lock(&render_pool->mutex);
        render_pool->work_ns += work_ns;
        if (++render_pool->bands_done == render_pool->band_count)
            g_cond_signal(&render_pool->work_done);
    }
}

static gpointer run_render_thread(gpointer data)
{
    struct render_thread *render_thread = data;
    struct render_pool *render_pool = render_thread->render_pool;
    g_mutex_lock(&render_pool->mutex);
    for (draw_bands(render_thread); !render_pool->stopping; draw_bands(render_thread))
        g_cond_wait(&render_pool->work_waiting, &render_pool->mutex);
    g_mutex_unlock(&render_pool->mutex);
    return NULL;
}

struct render_pool *render_pool_create(const struct kernels *kernels, const struct panel *panel,
                                       int max_threads)
{
    cpu_set_t cores;
    int core_count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    struct render_pool *render_pool = g_new0(struct render_pool, 1);
    render_pool->kernels = kernels;
    render_pool->width = panel->width;
    render_pool->thread_count = MIN(core_count, MIN(max_threads, MAX_THREADS));
    render_pool->frame_ns = 1000.0 * NS_PER_SECOND / panel->refresh_mhz;
    render_pool->threads[0] =
        (struct render_thread){render_pool, compositor_create(kernels, panel->width)};
    g_mutex_init(&render_pool->mutex);
    g_cond_init(&render_pool->work_waiting);
    g_cond_init(&render_pool->work_done);
    return render_pool;
}

void render_pool_destroy(struct render_pool *render_pool)
{
    if (!render_pool)
        return;
    g_mutex_lock(&render_pool->mutex);
    render_pool->stopping = true;
    g_cond_broadcast(&render_pool->work_waiting);
    g_mutex_unlock(&render_pool->mutex);
    for (struct render_thread *render_thread = render_pool->threads;
         render_thread < render_pool->threads + render_pool->thread_count; render_thread++) {
        if (render_thread->thread)
            g_thread_join(render_thread->thread);
        compositor_destroy(render_thread->compositor);
    }
    g_mutex_clear(&render_pool->mutex);
    g_cond_clear(&render_pool->work_waiting);
    g_cond_clear(&render_pool->work_done);
    g_free(render_pool);
}

// Should a thread not start, the others draw its bands.
static void start_threads(struct render_pool *render_pool)
{
    for (struct render_thread *render_thread = render_pool->threads;
         render_thread < render_pool->threads + render_pool->thread_count; render_thread++)
        if (!render_thread->render_pool) {
            *render_thread = (struct render_thread){
                render_pool, compositor_create(render_pool->kernels, render_pool->width)};
            render_thread->thread =
                g_thread_try_new("paint", run_render_thread, render_thread, NULL);
        }
}

void render_pool_draw(struct render_pool *render_pool, const struct drawing *drawing)
{
    g_mutex_lock(&render_pool->mutex);
    render_pool->drawing = drawing;
    render_pool->band_count = render_pool->sharing ? render_pool->thread_count * BANDS_A_THREAD : 1;
    render_pool->bands_taken = render_pool->bands_done = 0;
    render_pool->work_ns = 0;
    if (render_pool->sharing) {
        start_threads(render_pool);
        g_cond_broadcast(&render_pool->work_waiting);
    }
    draw_bands(render_pool->threads);
    while (render_pool->bands_done < render_pool->band_count)
        g_cond_wait(&render_pool->work_done, &render_pool->mutex);
    // One long frame is the machine's doing, and not the scene's.
    render_pool->load +=
        (MIN((double)render_pool->work_ns / render_pool->frame_ns, 2) - render_pool->load) /
        SMOOTHING_FRAMES;
    render_pool->sharing =
        render_pool->thread_count > 1 &&
        render_pool->load > (render_pool->sharing ? LOAD_TO_STOP_SHARING : LOAD_TO_SHARE);
    g_mutex_unlock(&render_pool->mutex);
}

int render_pool_size(const struct render_pool *render_pool)
{
    return render_pool->sharing ? render_pool->thread_count : 1;
}
