#include "play/render_pool.h"

#include "base/clock.h"
#include "base/thread.h"

// Shares of a frame's time, in the work of all threads together. The gap keeps it from dithering.
#define LOAD_TO_SHARE 0.6
#define LOAD_TO_STOP_SHARING 0.4
#define SMOOTHING_FRAMES 8
#define BANDS_A_THREAD 6
#define MAX_THREADS 8

struct render_thread {
    struct render_pool *pool;
    struct compositor *compositor;
    GThread *thread; // started when it is first needed; the first one is the caller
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
    struct render_pool *pool = render_thread->pool;
    while (pool->bands_taken < pool->band_count) {
        struct drawing band = *pool->drawing;
        int number = pool->bands_taken++, top = band.area.start[Y], height = band.area.end[Y] - top;
        band.area.start[Y] = top + height * number / pool->band_count;
        band.area.end[Y] = top + height * (number + 1) / pool->band_count;
        g_mutex_unlock(&pool->mutex);
        int64_t start_ns = monotonic_ns();
        compositor_draw(render_thread->compositor, &band);
        int64_t work_ns = monotonic_ns() - start_ns;
        g_mutex_lock(&pool->mutex);
        pool->work_ns += work_ns;
        if (++pool->bands_done == pool->band_count)
            g_cond_signal(&pool->work_done);
    }
}

static gpointer run_render_thread(gpointer data)
{
    struct render_thread *render_thread = data;
    struct render_pool *pool = render_thread->pool;
    g_mutex_lock(&pool->mutex);
    for (draw_bands(render_thread); !pool->stopping; draw_bands(render_thread))
        g_cond_wait(&pool->work_waiting, &pool->mutex);
    g_mutex_unlock(&pool->mutex);
    return nullptr;
}

struct render_pool *render_pool_create(const struct kernels *kernels, const struct panel *panel,
                                       int max_threads)
{
    struct render_pool *pool = g_new0(struct render_pool, 1);
    pool->kernels = kernels;
    pool->width = panel->width;
    pool->thread_count = MIN(thread_count_cores(), MIN(max_threads, MAX_THREADS));
    pool->frame_ns = 1000.0 * NS_PER_SECOND / panel->refresh_mhz;
    pool->threads[0] = (struct render_thread){
        .pool = pool,
        .compositor = compositor_create(kernels, panel->width),
    };
    g_mutex_init(&pool->mutex);
    g_cond_init(&pool->work_waiting);
    g_cond_init(&pool->work_done);
    return pool;
}

void render_pool_destroy(struct render_pool *pool)
{
    if (!pool)
        return;
    g_mutex_lock(&pool->mutex);
    pool->stopping = true;
    g_cond_broadcast(&pool->work_waiting);
    g_mutex_unlock(&pool->mutex);
    for (struct render_thread *render_thread = pool->threads;
         render_thread < pool->threads + pool->thread_count; render_thread++) {
        if (render_thread->thread)
            g_thread_join(render_thread->thread);
        compositor_destroy(render_thread->compositor);
    }
    g_mutex_clear(&pool->mutex);
    g_cond_clear(&pool->work_waiting);
    g_cond_clear(&pool->work_done);
    g_free(pool);
}

// Should a thread not start, the others draw its bands.
static void start_threads(struct render_pool *pool)
{
    for (struct render_thread *render_thread = pool->threads;
         render_thread < pool->threads + pool->thread_count; render_thread++)
        if (!render_thread->pool) {
            *render_thread = (struct render_thread){
                .pool = pool,
                .compositor = compositor_create(pool->kernels, pool->width),
            };
            render_thread->thread =
                g_thread_try_new("paint", run_render_thread, render_thread, nullptr);
        }
}

void render_pool_draw(struct render_pool *pool, const struct drawing *drawing)
{
    g_mutex_lock(&pool->mutex);
    pool->drawing = drawing;
    pool->band_count = pool->sharing ? pool->thread_count * BANDS_A_THREAD : 1;
    pool->bands_taken = pool->bands_done = 0;
    pool->work_ns = 0;
    if (pool->sharing) {
        start_threads(pool);
        g_cond_broadcast(&pool->work_waiting);
    }
    draw_bands(pool->threads);
    while (pool->bands_done < pool->band_count)
        g_cond_wait(&pool->work_done, &pool->mutex);
    // One long frame is the machine's doing, and not the scene's.
    pool->load += (MIN((double)pool->work_ns / pool->frame_ns, 2) - pool->load) / SMOOTHING_FRAMES;
    pool->sharing = pool->thread_count > 1 &&
                    pool->load > (pool->sharing ? LOAD_TO_STOP_SHARING : LOAD_TO_SHARE);
    g_mutex_unlock(&pool->mutex);
}

int render_pool_size(const struct render_pool *pool)
{
    return pool->sharing ? pool->thread_count : 1;
}
