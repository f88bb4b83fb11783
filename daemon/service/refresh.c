// Whether a layer is outdated follows from when it was built. So a successor that comes too late,
// for a playlist that has been replaced, is simply dropped, and the new playlist gets its own.
#include "service/refresh.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "base/log.h"
#include "base/worker.h"
#include "play/player.h"
#include "service/watcher.h"
#include "source/layer_builder.h"
#include "source/playlist_builder.h"

#define ZONE_FILE "/etc/localtime"
// This leaves a worker each for the clocks, a load and a probe.
#define MAX_FILE_JOBS (MAX_WORKERS - 3)

// A file that layers follow, or else the time.
struct trigger {
    char *file;
    int64_t changed_ns;
    bool followed; // by a layer; if not, the trigger goes as soon as its job is done
    bool busy;
};

struct refresh {
    const GPtrArray *players;
    int64_t date_shift_ns;
    struct config *expected; // that is being loaded, or NULL
    struct trigger time;
    GHashTable *files; // triggers, by their files
    int file_jobs;
    struct timer timer;
    struct watcher *watcher, *zone_watcher;
    sd_event_source *clock_steps;
};

struct refresh_job {
    struct refresh *refresh;
    struct trigger *trigger;
    struct change_event change;
    GPtrArray *playlists;
    struct report *report;
    GHashTable *successors;
};

static void check_trigger(struct refresh *refresh, struct trigger *trigger);

static void build_successors(void *data)
{
    struct refresh_job *job = data;
    job->successors = playlists_build_successors(job->playlists, &job->change, job->report);
}

// It may hold the last reference to much memory.
static void destroy_job(void *data)
{
    struct refresh_job *job = data;
    g_hash_table_unref(job->successors);
    g_ptr_array_unref(job->playlists);
    report_destroy(job->report);
    g_free(job);
}

static void on_built(void *data)
{
    struct refresh_job *job = data;
    struct refresh *refresh = job->refresh;
    struct trigger *trigger = job->trigger;
    g_autofree char *warnings = report_text(job->report);
    if (warnings)
        log_event(LOG_WARNING, "%s", warnings);
    log_debug("%u layers have followed %s", g_hash_table_size(job->successors),
              trigger->file ? trigger->file : "the time");
    for (guint i = 0; i < refresh->players->len; i++)
        player_replace_layers(refresh->players->pdata[i], job->successors);
    worker_run(destroy_job, NULL, job);

    trigger->busy = false;
    if (!trigger->file) {
        check_trigger(refresh, trigger);
        return;
    }
    refresh->file_jobs--;
    if (!trigger->followed)
        g_hash_table_remove(refresh->files, trigger->file);
    refresh_update(refresh);
}

// Clocks do not tick in the dark.
static GPtrArray *list_playlists(const struct refresh *refresh, const struct trigger *trigger)
{
    GPtrArray *playlists = g_ptr_array_new_with_free_func(playlist_unref);
    for (guint i = 0; i < refresh->players->len; i++) {
        const struct player *player = refresh->players->pdata[i];
        if (trigger->file || player->state != PLAYER_DARK)
            g_ptr_array_add(playlists, playlist_ref(player_playlist(player)));
    }
    return playlists;
}

static struct change_event change_of(const struct refresh *refresh, const struct trigger *trigger)
{
    return (struct change_event){
        .file = trigger->file,
        .unix_ns = realtime_ns() + refresh->date_shift_ns,
        .changed_ns = trigger->changed_ns,
    };
}

static bool any_outdated(const GPtrArray *playlists, const struct change_event *change)
{
    for (guint i = 0; i < playlists->len; i++) {
        struct layer_iterator each = {.playlist = playlists->pdata[i]};
        while (playlist_next_layer(&each))
            if (layer_is_outdated(each.layer, change))
                return true;
    }
    return false;
}

static int64_t time_to_next_change_ns(const GPtrArray *playlists, int64_t unix_ns)
{
    int64_t next_ns = TIME_NEVER;
    for (guint i = 0; i < playlists->len; i++) {
        struct layer_iterator each = {.playlist = playlists->pdata[i]};
        while (playlist_next_layer(&each))
            next_ns = MIN(next_ns, each.layer->next_change.unix_ns);
    }
    return next_ns == TIME_NEVER ? TIME_NEVER : next_ns - unix_ns;
}

// Starts a job if the trigger has outdated any layer. Otherwise the time is checked again when due.
static void check_trigger(struct refresh *refresh, struct trigger *trigger)
{
    if (trigger->busy || (trigger->file && refresh->file_jobs == MAX_FILE_JOBS))
        return;
    const struct change_event change = change_of(refresh, trigger);
    g_autoptr(GPtrArray) playlists = list_playlists(refresh, trigger);
    if (!any_outdated(playlists, &change)) {
        if (!trigger->file)
            timer_set_after(&refresh->timer, time_to_next_change_ns(playlists, change.unix_ns));
        return;
    }
    struct refresh_job *job = g_new(struct refresh_job, 1);
    *job = (struct refresh_job){
        .refresh = refresh,
        .trigger = trigger,
        .change = change,
        .playlists = g_steal_pointer(&playlists),
        .report = report_create(),
    };
    trigger->busy = true;
    if (trigger->file)
        refresh->file_jobs++;
    worker_run(build_successors, on_built, job);
}

static void on_time(void *data)
{
    struct refresh *refresh = data;
    check_trigger(refresh, &refresh->time);
}

static void on_files_changed(void *data, const GPtrArray *paths)
{
    struct refresh *refresh = data;
    for (guint i = 0; i < paths->len; i++) {
        struct trigger *trigger = g_hash_table_lookup(refresh->files, paths->pdata[i]);
        trigger->changed_ns = monotonic_ns();
        check_trigger(refresh, trigger);
    }
}

// A player that is at rest has worked out how long for by the old time.
static void follow_local_time(struct refresh *refresh)
{
    tzset();
    refresh->time.changed_ns = monotonic_ns();
    for (guint i = 0; i < refresh->players->len; i++) {
        struct player *player = refresh->players->pdata[i];
        if (sequencer_minds_clock(&player->playback.sequencer))
            player_wake(player);
    }
    check_trigger(refresh, &refresh->time);
}

static void on_zone_changed(void *data, G_GNUC_UNUSED const GPtrArray *paths)
{
    follow_local_time(data);
}

static int on_clock_step(G_GNUC_UNUSED sd_event_source *source, int fd,
                         G_GNUC_UNUSED uint32_t events, void *data)
{
    uint64_t count;
    if (read(fd, &count, sizeof count) < 0 && errno == ECANCELED)
        follow_local_time(data);
    return 0;
}

// The timer is only there to be cancelled, which it goes on being after it has expired.
static void watch_clock(struct refresh *refresh, sd_event *loop)
{
    const struct itimerspec long_ago = {.it_value.tv_sec = 1};
    int fd = timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK);
    int result;
    if (fd < 0 ||
        timerfd_settime(fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &long_ago, NULL) != 0)
        result = -errno;
    else
        result = sd_event_add_io(loop, &refresh->clock_steps, fd, EPOLLIN, on_clock_step, refresh);
    if (result >= 0) {
        sd_event_source_set_io_fd_own(refresh->clock_steps, true);
        return;
    }
    log_message(LOG_WARNING, "cannot watch for the clock being set: %s", g_strerror(-result));
    if (fd >= 0)
        close(fd);
}

static void destroy_trigger(gpointer data)
{
    struct trigger *trigger = data;
    g_free(trigger->file);
    g_free(trigger);
}

struct refresh *refresh_create(sd_event *loop, const GPtrArray *players, int64_t date_shift_ns)
{
    struct refresh *refresh = g_new(struct refresh, 1);
    *refresh = (struct refresh){
        .players = players,
        .date_shift_ns = date_shift_ns,
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, destroy_trigger),
        .watcher = watcher_create(loop, on_files_changed, refresh),
        .zone_watcher = watcher_create(loop, on_zone_changed, refresh),
    };
    timer_init(&refresh->timer, loop, on_time, refresh);
    watch_clock(refresh, loop);
    g_autoptr(GPtrArray) zone = g_ptr_array_new();
    g_ptr_array_add(zone, (gpointer)ZONE_FILE);
    watcher_set(refresh->zone_watcher, zone);
    return refresh;
}

void refresh_destroy(struct refresh *refresh)
{
    sd_event_source_disable_unref(refresh->clock_steps);
    watcher_destroy(refresh->watcher);
    watcher_destroy(refresh->zone_watcher);
    timer_finish(&refresh->timer);
    config_unref(refresh->expected);
    g_hash_table_unref(refresh->files);
    g_free(refresh);
}

// The config may be NULL.
static void follow_files(struct refresh *refresh, const struct config *config)
{
    for (guint i = 0; config && i < config->layers->len; i++) {
        const char *file = layer_config_followed_file(config->layers->pdata[i]);
        if (!file)
            continue;
        struct trigger *trigger = g_hash_table_lookup(refresh->files, file);
        if (!trigger) {
            trigger = g_new(struct trigger, 1);
            *trigger = (struct trigger){.file = g_strdup(file)};
            g_hash_table_insert(refresh->files, trigger->file, trigger);
        }
        trigger->followed = true;
    }
}

static void update_watches(struct refresh *refresh)
{
    g_autoptr(GList) before = g_hash_table_get_values(refresh->files);
    for (GList *each = before; each; each = each->next)
        ((struct trigger *)each->data)->followed = false;
    follow_files(refresh, refresh->expected);
    if (refresh->players->len > 0)
        follow_files(refresh, player_playlist(refresh->players->pdata[0])->config);

    g_autoptr(GList) triggers = g_hash_table_get_values(refresh->files);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (GList *each = triggers; each; each = each->next) {
        struct trigger *trigger = each->data;
        if (trigger->followed)
            g_ptr_array_add(paths, trigger->file);
        else if (!trigger->busy)
            g_hash_table_remove(refresh->files, trigger->file);
    }
    watcher_set(refresh->watcher, paths);
}

void refresh_expect(struct refresh *refresh, struct config *config)
{
    config_unref(refresh->expected);
    refresh->expected = config_ref(config);
    update_watches(refresh);
}

bool refresh_has_newer_files(const struct refresh *refresh, const GPtrArray *playlists)
{
    g_autoptr(GList) triggers = g_hash_table_get_values(refresh->files);
    for (GList *each = triggers; each; each = each->next) {
        const struct change_event change = change_of(refresh, each->data);
        if (any_outdated(playlists, &change))
            return true;
    }
    return false;
}

void refresh_update(struct refresh *refresh)
{
    g_autoptr(GList) triggers = g_hash_table_get_values(refresh->files);
    for (GList *each = triggers; each; each = each->next)
        check_trigger(refresh, each->data);
    check_trigger(refresh, &refresh->time);
}
