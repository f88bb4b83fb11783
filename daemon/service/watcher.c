#include "service/watcher.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/detached.h"
#include "base/log.h"
#include "base/timer.h"
#include "base/worker.h"
#include "service/path_walk.h"

// An editor's save is several changes.
#define SETTLING_NS (50 * NS_PER_MS)
// For a path that could not be watched, or got no answer.
#define RETRY_NS (10 * NS_PER_SECOND)

struct watch {
    char *path;
    struct path_walk *walk; // the last that ended, or null
    bool needs_walk;
    bool changed;  // for certain, wherever the next walk ends
    bool is_stuck; // its last walk did not end
    bool is_lost;  // that, or it could not watch all of the way
};

// Not sd_event_add_inotify, which can spin for ever on an event that no source wants any more.
struct watcher {
    struct watcher_host host;
    int fd;
    sd_event_source *events, *mounts; // either may be null
    GHashTable *watches;              // by path
    GHashTable *descriptors;          // all that inotify has been given
    struct timer settling, retry;
    bool has_new_paths;

    // While a worker walks. A walk that got stuck becomes null.
    GPtrArray *paths, *walks;
};

static void watch_destroy(gpointer data)
{
    struct watch *watch = data;
    path_walk_destroy(watch->walk);
    g_free(watch->path);
    g_free(watch);
}

static bool goes_through(const struct watch *watch, int descriptor, const char *name)
{
    return watch->walk && path_walk_goes_through(watch->walk, descriptor, name);
}

static void take_event(struct watcher *watcher, const GList *watches,
                       const struct inotify_event *event)
{
    // A folder's new rights may let a file be read. Its new times mean nothing.
    bool folder_attributes = event->mask & IN_ATTRIB && event->len == 0;
    for (const GList *each = watches; each; each = each->next) {
        struct watch *watch = each->data;
        if (folder_attributes && watch->walk && watch->walk->readable)
            continue;
        if (event->mask & IN_Q_OVERFLOW ||
            goes_through(watch, event->wd, event->len ? event->name : nullptr)) {
            watch->changed = true;
            watch->needs_walk = true;
            timer_set_within(&watcher->settling, SETTLING_NS);
        }
    }
}

static int on_events([[maybe_unused]] sd_event_source *source, int fd,
                     [[maybe_unused]] uint32_t events, void *data)
{
    struct watcher *watcher = data;
    g_autoptr(GList) watches = g_hash_table_get_values(watcher->watches);
    alignas(struct inotify_event) char buffer[4096];
    for (ssize_t at = 0, size = read(fd, buffer, sizeof buffer); at < size;) {
        const struct inotify_event *event = (const struct inotify_event *)(buffer + at);
        take_event(watcher, watches, event);
        at += (ssize_t)(sizeof *event + event->len);
    }
    return 0;
}

// inotify says nothing when a folder is mounted over.
static int on_mounts([[maybe_unused]] sd_event_source *source, [[maybe_unused]] int fd,
                     [[maybe_unused]] uint32_t events, void *data)
{
    struct watcher *watcher = data;
    detached_forget_stuck_paths();
    g_autoptr(GList) watches = g_hash_table_get_values(watcher->watches);
    for (GList *each = watches; each; each = each->next) {
        ((struct watch *)each->data)->needs_walk = true;
        timer_set_within(&watcher->settling, SETTLING_NS);
    }
    return 0;
}

static void remove_unused_descriptors(struct watcher *watcher)
{
    GHashTable *used = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GList) watches = g_hash_table_get_values(watcher->watches);
    for (GList *each = watches; each; each = each->next) {
        const struct path_walk *walk = ((const struct watch *)each->data)->walk;
        for (guint i = 0; walk && i < walk->steps->len; i++)
            g_hash_table_add(
                used, GINT_TO_POINTER(g_array_index(walk->steps, struct path_step, i).descriptor));
    }
    g_autoptr(GList) known = g_hash_table_get_keys(watcher->descriptors);
    for (GList *each = known; each; each = each->next)
        if (!g_hash_table_contains(used, each->data))
            inotify_rm_watch(watcher->fd, GPOINTER_TO_INT(each->data));
    g_hash_table_unref(watcher->descriptors);
    watcher->descriptors = used;
}

static void run_walks(void *data)
{
    struct watcher *watcher = data;
    GPtrArray *walks = watcher->walks;
    g_autofree struct detached **calls = g_new(struct detached *, walks->len);
    for (guint i = 0; i < walks->len; i++) {
        calls[i] = detached_start(watcher->paths->pdata[i], path_walk_run, path_walk_destroy,
                                  walks->pdata[i]);
        detached_pause(calls[i]);
    }
    for (guint i = 0; i < walks->len; i++)
        if (!detached_finish(calls[i], nullptr))
            walks->pdata[i] = nullptr;
}

// Takes the walk, which may be null. Returns whether the file may have changed.
static bool take_walk(struct watcher *watcher, struct watch *watch, struct path_walk *walk)
{
    bool was_stuck = watch->is_stuck, was_lost = watch->is_lost, changed = watch->changed;
    watch->is_stuck = !walk;
    watch->is_lost = !walk || walk->failure;
    watch->changed = false;
    if (watch->is_lost)
        timer_set_within(&watcher->retry, RETRY_NS);
    if (walk && walk->failure && !was_lost)
        log_event(LOG_WARNING, "%s", walk->failure);
    if (!walk)
        return changed || (watch->walk && !was_stuck);
    changed |= was_stuck || (watch->walk && !path_walk_ends_alike(watch->walk, walk));
    path_walk_destroy(watch->walk);
    watch->walk = walk;
    return changed;
}

static void walk_if_needed(void *data);

static void on_walked(void *data)
{
    struct watcher *watcher = data;
    g_autoptr(GPtrArray) paths = g_steal_pointer(&watcher->paths);
    g_autoptr(GPtrArray) walks = g_steal_pointer(&watcher->walks);
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    for (guint i = 0; i < paths->len; i++) {
        struct watch *watch = g_hash_table_lookup(watcher->watches, paths->pdata[i]);
        struct path_walk *walk = walks->pdata[i];
        for (guint j = 0; walk && j < walk->steps->len; j++)
            g_hash_table_add(
                watcher->descriptors,
                GINT_TO_POINTER(g_array_index(walk->steps, struct path_step, j).descriptor));
        if (!watch)
            path_walk_destroy(walk);
        else if (take_walk(watcher, watch, walk))
            g_ptr_array_add(changed, paths->pdata[i]);
    }
    remove_unused_descriptors(watcher);
    if (watcher->events)
        sd_event_source_set_enabled(watcher->events, SD_EVENT_ON);
    walk_if_needed(watcher);
    if (changed->len > 0)
        watcher->host.on_change(watcher->host.data, changed);
    if (watcher->host.on_ready && watcher_is_ready(watcher))
        watcher->host.on_ready(watcher->host.data);
}

static void walk_if_needed(void *data)
{
    struct watcher *watcher = data;
    if (watcher->walks)
        return;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) walks = g_ptr_array_new();
    g_autoptr(GList) watches = g_hash_table_get_values(watcher->watches);
    watcher->has_new_paths = false;
    for (GList *each = watches; each; each = each->next) {
        struct watch *watch = each->data;
        if (!watch->needs_walk)
            continue;
        watch->needs_walk = false;
        watcher->has_new_paths |= !watch->walk && !watch->is_lost;
        g_ptr_array_add(paths, g_strdup(watch->path));
        g_ptr_array_add(walks, path_walk_create(watch->path, watcher->fd));
    }
    if (paths->len == 0)
        return;
    watcher->paths = g_steal_pointer(&paths);
    watcher->walks = g_steal_pointer(&walks);
    // Events wait in the kernel until it is known which folders they are about.
    if (watcher->events)
        sd_event_source_set_enabled(watcher->events, SD_EVENT_OFF);
    worker_run(run_walks, on_walked, watcher);
}

static void retry_lost_watches(void *data)
{
    struct watcher *watcher = data;
    g_autoptr(GList) watches = g_hash_table_get_values(watcher->watches);
    for (GList *each = watches; each; each = each->next) {
        struct watch *watch = each->data;
        watch->needs_walk |= watch->is_lost;
    }
    walk_if_needed(watcher);
}

// Takes the descriptor, which is -1 if it could not be had.
static sd_event_source *add_source(struct watcher *watcher, int fd, uint32_t events,
                                   sd_event_io_handler_t handler, const char *subject)
{
    sd_event_source *source = nullptr;
    int result = fd < 0
                     ? -errno
                     : sd_event_add_io(watcher->host.loop, &source, fd, events, handler, watcher);
    if (result >= 0) {
        sd_event_source_set_io_fd_own(source, true);
        return source;
    }
    log_event(LOG_WARNING, "cannot watch for %s: %s", subject, g_strerror(-result));
    if (fd >= 0)
        close(fd);
    return nullptr;
}

struct watcher *watcher_create(const struct watcher_host *host)
{
    struct watcher *watcher = g_new(struct watcher, 1);
    *watcher = (struct watcher){
        .host = *host,
        .watches = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, watch_destroy),
        .descriptors = g_hash_table_new(nullptr, nullptr),
    };
    watcher->events = add_source(watcher, inotify_init1(IN_CLOEXEC | IN_NONBLOCK), EPOLLIN,
                                 on_events, "changed files");
    watcher->fd = watcher->events ? sd_event_source_get_io_fd(watcher->events) : -1;
    watcher->mounts = add_source(watcher, open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC),
                                 EPOLLPRI, on_mounts, "mounts");
    timer_init(&watcher->settling, host->loop, walk_if_needed, watcher);
    timer_init(&watcher->retry, host->loop, retry_lost_watches, watcher);
    return watcher;
}

void watcher_destroy(struct watcher *watcher)
{
    g_assert(!watcher->walks);
    timer_finish(&watcher->settling);
    timer_finish(&watcher->retry);
    sd_event_source_disable_unref(watcher->events);
    sd_event_source_disable_unref(watcher->mounts);
    g_hash_table_unref(watcher->watches);
    g_hash_table_unref(watcher->descriptors);
    g_free(watcher);
}

void watcher_set(struct watcher *watcher, const GPtrArray *paths)
{
    g_autoptr(GHashTable) old = watcher->watches;
    watcher->watches = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, watch_destroy);
    bool has_new_paths = false;
    for (guint i = 0; i < paths->len; i++) {
        gpointer watch = nullptr;
        if (g_hash_table_contains(watcher->watches, paths->pdata[i]))
            continue;
        if (!g_hash_table_steal_extended(old, paths->pdata[i], nullptr, &watch)) {
            const struct watch fresh = {.path = g_strdup(paths->pdata[i]), .needs_walk = true};
            watch = g_memdup2(&fresh, sizeof fresh);
            has_new_paths = true;
        }
        g_hash_table_insert(watcher->watches, ((struct watch *)watch)->path, watch);
    }
    // A walk under way may have been given one of those descriptors.
    if (g_hash_table_size(old) > 0 && !watcher->walks)
        remove_unused_descriptors(watcher);
    watcher->has_new_paths |= has_new_paths;
    if (has_new_paths)
        walk_if_needed(watcher);
}

bool watcher_is_ready(const struct watcher *watcher)
{
    return !watcher->has_new_paths;
}
