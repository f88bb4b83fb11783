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
#include "source/playlist_builder.h"

#define ZONE_FILE "/etc/localtime"
// This leaves a worker each for the clocks, a load and a probe.
#define MAX_FILE_JOBS (MAX_WORKERS - 3)
// No event tells that a server is back, or that another machine has made a file.
#define POLL_NS (10 * NS_PER_SECOND)

// A file that layers follow, or else the time.
struct trigger {
    char *file;
    int64_t changed_ns, saved_ns; // as in a change_event
    bool followed;                // by a layer; if not, the trigger goes as soon as its job is done
    bool busy;
    bool is_due;        // it has outdated some layer
    bool was_unwatched; // when a layer read it, so it may have changed unnoticed
    bool is_unreadable; // for some layer
    bool runs_alone;    // as its last job lacked memory that others may have held
};

struct refresh {
    struct refresh_host host;
    struct config *expected; // that is being loaded, or null
    bool owes_answer;        // to refresh_expect
    struct trigger time;
    GHashTable *files; // triggers, by their files
    int file_jobs;
    bool file_jobs_overlap; // since none was running
    bool has_lone_job;
    struct timer timer, poll;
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

static bool lacks_memory(const struct refresh_job *job)
{
    g_autoptr(GList) successors = g_hash_table_get_values(job->successors);
    for (GList *each = successors; each; each = each->next)
        if (layer_lacks_memory(each->data))
            return true;
    return false;
}

static void take_successors(const struct refresh_job *job)
{
    const struct refresh *refresh = job->refresh;
    const struct trigger *trigger = job->trigger;
    g_autofree char *warnings = report_text(job->report);
    if (warnings)
        log_event(LOG_WARNING, "%s", warnings);
    log_debug("%u layers have followed %s", g_hash_table_size(job->successors),
              trigger->file ? trigger->file : "the time");
    for (guint i = 0; i < refresh->host.players->len; i++)
        player_replace_layers(refresh->host.players->pdata[i], job->successors);
}

static void on_built(void *data)
{
    struct refresh_job *job = data;
    struct refresh *refresh = job->refresh;
    struct trigger *trigger = job->trigger;
    trigger->runs_alone = trigger->file && refresh->file_jobs_overlap && lacks_memory(job);
    if (!trigger->runs_alone)
        take_successors(job);
    worker_run(destroy_job, nullptr, job);

    trigger->busy = false;
    if (!trigger->file) {
        check_trigger(refresh, trigger);
        return;
    }
    refresh->file_jobs--;
    refresh->has_lone_job = false;
    if (!trigger->followed)
        g_hash_table_remove(refresh->files, trigger->file);
    refresh_update(refresh);
    refresh->host.on_changed(refresh->host.data);
}

// Clocks do not tick in the dark.
static GPtrArray *list_playlists(const struct refresh *refresh, const struct trigger *trigger)
{
    GPtrArray *playlists = g_ptr_array_new_with_free_func(playlist_unref);
    for (guint i = 0; i < refresh->host.players->len; i++) {
        const struct player *player = refresh->host.players->pdata[i];
        if (trigger->file || player->state != PLAYER_DARK)
            g_ptr_array_add(playlists, playlist_ref(player_playlist(player)));
    }
    return playlists;
}

static struct change_event change_of(const struct refresh *refresh, const struct trigger *trigger)
{
    return (struct change_event){
        .file = trigger->file,
        .unix_ns = realtime_ns() + refresh->host.date_shift_ns,
        .changed_ns = trigger->changed_ns,
        .saved_ns = trigger->saved_ns,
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
            next_ns = MIN(next_ns, each.layer->next_unix_ns);
    }
    return next_ns == TIME_NEVER ? TIME_NEVER : next_ns - unix_ns;
}

static bool has_room_for_job(const struct refresh *refresh, const struct trigger *trigger)
{
    int limit = trigger->runs_alone || refresh->has_lone_job ? 1 : MAX_FILE_JOBS;
    return !trigger->file || refresh->file_jobs < limit;
}

// Starts a job if the trigger has outdated any layer. Otherwise the time is checked again when due.
static void check_trigger(struct refresh *refresh, struct trigger *trigger)
{
    if (trigger->busy || !has_room_for_job(refresh, trigger))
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
    if (trigger->file) {
        refresh->file_jobs_overlap = refresh->file_jobs > 0;
        refresh->has_lone_job = trigger->runs_alone;
        refresh->file_jobs++;
    }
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
        trigger->saved_ns = trigger->changed_ns;
    }
    refresh_update(refresh);
}

static void poll_unreadable_files(void *data)
{
    struct refresh *refresh = data;
    g_autoptr(GList) triggers = g_hash_table_get_values(refresh->files);
    for (GList *each = triggers; each; each = each->next) {
        struct trigger *trigger = each->data;
        if (trigger->is_unreadable)
            trigger->changed_ns = monotonic_ns();
    }
    refresh_update(refresh);
}

static void answer_if_watching(struct refresh *refresh)
{
    if (refresh->owes_answer && watcher_is_ready(refresh->watcher)) {
        refresh->owes_answer = false;
        refresh->host.on_watching(refresh->host.data);
    }
}

static void on_watcher_ready(void *data)
{
    struct refresh *refresh = data;
    g_autoptr(GList) triggers = g_hash_table_get_values(refresh->files);
    for (GList *each = triggers; each; each = each->next) {
        struct trigger *trigger = each->data;
        if (trigger->was_unwatched)
            trigger->changed_ns = monotonic_ns();
        trigger->was_unwatched = false;
    }
    refresh_update(refresh);
    answer_if_watching(refresh);
}

// A player that is at rest has worked out how long for by the old time.
static void follow_local_time(struct refresh *refresh)
{
    tzset();
    refresh->time.changed_ns = monotonic_ns();
    for (guint i = 0; i < refresh->host.players->len; i++) {
        struct player *player = refresh->host.players->pdata[i];
        if (sequencer_minds_clock(&player->playback.sequencer))
            player_wake(player);
    }
    check_trigger(refresh, &refresh->time);
}

static void on_zone_changed(void *data, [[maybe_unused]] const GPtrArray *paths)
{
    follow_local_time(data);
}

static int on_clock_step([[maybe_unused]] sd_event_source *source, int fd,
                         [[maybe_unused]] uint32_t events, void *data)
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
        timerfd_settime(fd, TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &long_ago, nullptr) != 0)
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

struct refresh *refresh_create(const struct refresh_host *host)
{
    sd_event *loop = host->loop;
    struct refresh *refresh = g_new(struct refresh, 1);
    *refresh = (struct refresh){
        .host = *host,
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, destroy_trigger),
        .watcher = watcher_create(&(struct watcher_host){
            .loop = loop,
            .on_change = on_files_changed,
            .on_ready = on_watcher_ready,
            .data = refresh,
        }),
        .zone_watcher = watcher_create(
            &(struct watcher_host){.loop = loop, .on_change = on_zone_changed, .data = refresh}),
    };
    timer_init(&refresh->timer, loop, on_time, refresh);
    timer_init(&refresh->poll, loop, poll_unreadable_files, refresh);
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
    timer_finish(&refresh->poll);
    config_unref(refresh->expected);
    g_hash_table_unref(refresh->files);
    g_free(refresh);
}

static struct trigger *follow_file(struct refresh *refresh, const char *file, bool has_been_read)
{
    struct trigger *trigger = g_hash_table_lookup(refresh->files, file);
    if (!trigger) {
        trigger = g_new(struct trigger, 1);
        *trigger = (struct trigger){.file = g_strdup(file), .was_unwatched = has_been_read};
        g_hash_table_insert(refresh->files, trigger->file, trigger);
    }
    trigger->followed = true;
    return trigger;
}

static void expect_file(void *refresh, [[maybe_unused]] struct place place, const char *path)
{
    follow_file(refresh, path, false);
}

static void follow_config(struct refresh *refresh, const struct config *config)
{
    for (guint i = 0; i < config->layers->len; i++) {
        const struct layer_config *layer = config->layers->pdata[i];
        if (layer_config_follows_files(layer))
            section_visit_files(&layer->art.section, expect_file, refresh);
    }
}

static void follow_playlist(struct refresh *refresh, const struct playlist *playlist)
{
    for (struct layer_iterator each = {.playlist = playlist}; playlist_next_layer(&each);) {
        const struct layer *layer = each.layer;
        for (guint i = 0; layer_follows_files(layer) && i < layer->files->len; i++) {
            const struct file_version *file = &g_array_index(layer->files, struct file_version, i);
            struct trigger *trigger = follow_file(refresh, file->path, true);
            trigger->is_due |= layer->built_ns < trigger->changed_ns;
            trigger->is_unreadable |= !file->readable;
        }
    }
}

static void update_triggers(struct refresh *refresh)
{
    g_autoptr(GList) triggers = g_hash_table_get_values(refresh->files);
    for (GList *each = triggers; each; each = each->next) {
        struct trigger *trigger = each->data;
        trigger->followed = false;
        trigger->is_due = false;
        trigger->is_unreadable = false;
    }
    if (refresh->expected)
        follow_config(refresh, refresh->expected);
    for (guint i = 0; i < refresh->host.players->len; i++)
        follow_playlist(refresh, player_playlist(refresh->host.players->pdata[i]));
}

void refresh_update(struct refresh *refresh)
{
    update_triggers(refresh);
    g_autoptr(GList) triggers = g_hash_table_get_values(refresh->files);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    bool needs_poll = false;
    for (GList *each = triggers; each; each = each->next) {
        struct trigger *trigger = each->data;
        needs_poll |= trigger->is_unreadable;
        if (trigger->is_due)
            check_trigger(refresh, trigger);
        if (trigger->followed)
            g_ptr_array_add(paths, trigger->file);
        else if (!trigger->busy)
            g_hash_table_remove(refresh->files, trigger->file);
    }
    watcher_set(refresh->watcher, paths);
    timer_set_within(&refresh->poll, needs_poll ? POLL_NS : TIME_NEVER);
    check_trigger(refresh, &refresh->time);
}

void refresh_expect(struct refresh *refresh, struct config *config)
{
    config_unref(refresh->expected);
    refresh->expected = config_ref(config);
    refresh->owes_answer = config != nullptr;
    refresh_update(refresh);
    answer_if_watching(refresh);
}

bool refresh_has_newer_files(const struct refresh *refresh, const GPtrArray *playlists)
{
    g_autoptr(GList) triggers = g_hash_table_get_values(refresh->files);
    for (GList *each = triggers; each; each = each->next) {
        const struct trigger *trigger = each->data;
        const struct change_event change = change_of(refresh, trigger);
        if (trigger->changed_ns > 0 && !trigger->is_unreadable && any_outdated(playlists, &change))
            return true;
    }
    return false;
}
