#include "scene/crew.h"

#include <sched.h>

#include "base/clock.h"

// Shares of a frame's time, in the work of all threads together. The gap keeps it from dithering.
#define LOAD_TO_SHARE 0.6
#define LOAD_TO_STOP_SHARING 0.4
#define SMOOTHING_FRAMES 8
#define BANDS_A_THREAD 6
#define MOST_THREADS 8

struct hand {
    struct crew *crew;
    struct compositor *compositor;
    GThread *thread; // started when it is first needed; the first hand is the caller
};

struct crew {
    const struct kernels *kernels;
    int width, hand_count;
    struct hand hands[MOST_THREADS];
    double frame_ns, load;
    bool sharing;

    GMutex mutex;
    GCond work_waiting, work_done;
    const struct drawing *drawing;
    int band_count, bands_taken, bands_done;
    int64_t work_ns;
    bool dismissed;
};

// Called, and returns, with the mutex held.
static void draw_bands(struct hand *hand)
{
    struct crew *crew = hand->crew;
    while (crew->bands_taken < crew->band_count) {
        struct drawing band = *crew->drawing;
        int number = crew->bands_taken++, top = band.area.start[Y], height = band.area.end[Y] - top;
        band.area.start[Y] = top + height * number / crew->band_count;
        band.area.end[Y] = top + height * (number + 1) / crew->band_count;
        g_mutex_unlock(&crew->mutex);
        int64_t start_ns = monotonic_ns();
        compositor_draw(hand->compositor, &band);
        int64_t work_ns = monotonic_ns() - start_ns;
        g_mutex_lock(&crew->mutex);
        crew->work_ns += work_ns;
        if (++crew->bands_done == crew->band_count)
            g_cond_signal(&crew->work_done);
    }
}

static gpointer run_hand(gpointer data)
{
    struct hand *hand = data;
    struct crew *crew = hand->crew;
    g_mutex_lock(&crew->mutex);
    for (draw_bands(hand); !crew->dismissed; draw_bands(hand))
        g_cond_wait(&crew->work_waiting, &crew->mutex);
    g_mutex_unlock(&crew->mutex);
    return NULL;
}

struct crew *crew_create(const struct kernels *kernels, const struct panel *panel, int most_threads)
{
    cpu_set_t cores;
    int core_count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    struct crew *crew = g_new0(struct crew, 1);
    crew->kernels = kernels;
    crew->width = panel->width;
    crew->hand_count = MIN(core_count, MIN(most_threads, MOST_THREADS));
    crew->frame_ns = 1000.0 * NS_PER_SECOND / panel->refresh_mhz;
    crew->hands[0] = (struct hand){crew, compositor_create(kernels, panel->width)};
    g_mutex_init(&crew->mutex);
    g_cond_init(&crew->work_waiting);
    g_cond_init(&crew->work_done);
    return crew;
}

void crew_destroy(struct crew *crew)
{
    if (!crew)
        return;
    g_mutex_lock(&crew->mutex);
    crew->dismissed = true;
    g_cond_broadcast(&crew->work_waiting);
    g_mutex_unlock(&crew->mutex);
    for (struct hand *hand = crew->hands; hand < crew->hands + crew->hand_count; hand++) {
        if (hand->thread)
            g_thread_join(hand->thread);
        compositor_destroy(hand->compositor);
    }
    g_mutex_clear(&crew->mutex);
    g_cond_clear(&crew->work_waiting);
    g_cond_clear(&crew->work_done);
    g_free(crew);
}

// Should a thread not start, the others draw its bands.
static void hire(struct crew *crew)
{
    for (struct hand *hand = crew->hands; hand < crew->hands + crew->hand_count; hand++)
        if (!hand->crew) {
            *hand = (struct hand){crew, compositor_create(crew->kernels, crew->width)};
            hand->thread = g_thread_try_new("paint", run_hand, hand, NULL);
        }
}

void crew_draw(struct crew *crew, const struct drawing *drawing)
{
    g_mutex_lock(&crew->mutex);
    crew->drawing = drawing;
    crew->band_count = crew->sharing ? crew->hand_count * BANDS_A_THREAD : 1;
    crew->bands_taken = crew->bands_done = 0;
    crew->work_ns = 0;
    if (crew->sharing) {
        hire(crew);
        g_cond_broadcast(&crew->work_waiting);
    }
    draw_bands(crew->hands);
    while (crew->bands_done < crew->band_count)
        g_cond_wait(&crew->work_done, &crew->mutex);
    // One long frame is the machine's doing, and not the scene's.
    crew->load += (MIN((double)crew->work_ns / crew->frame_ns, 2) - crew->load) / SMOOTHING_FRAMES;
    crew->sharing =
        crew->hand_count > 1 && crew->load > (crew->sharing ? LOAD_TO_STOP_SHARING : LOAD_TO_SHARE);
    g_mutex_unlock(&crew->mutex);
}

int crew_size(const struct crew *crew)
{
    return crew->sharing ? crew->hand_count : 1;
}
