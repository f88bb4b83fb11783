#include "service/watcher.h"

#include <errno.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/log.h"
#include "base/timer.h"

// An editor's save is several changes.
#define SETTLING_NS (50 * NS_PER_MS)
#define MAX_LINKS 40
#define ENTRY_EVENTS                                                                               \
    (IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVED_FROM | IN_CREATE | IN_DELETE | IN_ATTRIB)

// Not sd_event_add_inotify, which can spin for ever on an event that no source wants any more.
struct watcher {
    int fd;
    sd_event_source *events;
    char **paths;
    GArray *watches;
    struct timer settling;
    void (*on_change)(void *data);
    void *data;
};

struct watch {
    int descriptor; // of a folder
    char *name;     // of its entry that matters, or NULL
};

static void watch_finish(gpointer watch)
{
    g_free(((struct watch *)watch)->name);
}

static GArray *create_watches(void)
{
    GArray *watches = g_array_new(FALSE, FALSE, sizeof(struct watch));
    g_array_set_clear_func(watches, watch_finish);
    return watches;
}

// Without a name, it asks about the folder itself.
static bool is_watched(const struct watcher *watcher, int descriptor, const char *name)
{
    for (guint i = 0; i < watcher->watches->len; i++) {
        const struct watch *watch = &g_array_index(watcher->watches, struct watch, i);
        if (watch->descriptor == descriptor && (!name || g_strcmp0(name, watch->name) == 0))
            return true;
    }
    return false;
}

static int on_events(G_GNUC_UNUSED sd_event_source *source, int fd, G_GNUC_UNUSED uint32_t events,
                     void *data)
{
    struct watcher *watcher = data;
    _Alignas(struct inotify_event) char buffer[4096];
    for (ssize_t at = 0, size = read(fd, buffer, sizeof buffer); at < size;) {
        const struct inotify_event *event = (const struct inotify_event *)(buffer + at);
        if (event->mask & IN_Q_OVERFLOW ||
            is_watched(watcher, event->wd, event->len ? event->name : NULL))
            timer_set_within(&watcher->settling, SETTLING_NS);
        at += (ssize_t)(sizeof *event + event->len);
    }
    return 0;
}

// Without a name, what goes on inside the folder wakes nobody.
static void watch_folder(struct watcher *watcher, const char *folder, const char *name)
{
    int descriptor =
        inotify_add_watch(watcher->fd, folder,
                          IN_MASK_ADD | IN_MOVE_SELF | IN_DELETE_SELF | (name ? ENTRY_EVENTS : 0));
    if (descriptor >= 0)
        g_array_append_vals(watcher->watches, &(struct watch){descriptor, g_strdup(name)}, 1);
    else if (name)
        log_event(LOG_WARNING, "cannot watch %s for changes: %s", folder, g_strerror(errno));
}

// Goes along the path as the kernel would, watching each step that could come to lead elsewhere.
static void watch_path(struct watcher *watcher, const char *path, int links_left)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    g_autofree char *folder = g_strdup(g_path_is_absolute(path) ? "/" : ".");
    for (char **name = names; *name; name++) {
        g_autofree char *entry = g_build_filename(folder, *name, NULL);
        g_autofree char *target = **name ? g_file_read_link(entry, NULL) : NULL;
        bool is_folder = g_file_test(entry, G_FILE_TEST_IS_DIR);
        watch_folder(watcher, folder, target || !is_folder ? *name : NULL);
        if (target && links_left > 0) {
            g_autofree char *rest = g_strjoinv("/", name + 1);
            g_autofree char *next =
                g_build_filename(g_path_is_absolute(target) ? "" : folder, target, rest, NULL);
            watch_path(watcher, next, links_left - 1);
        }
        if (target || !is_folder)
            return;
        g_free(folder);
        folder = g_steal_pointer(&entry);
    }
}

static void on_settled(void *data)
{
    struct watcher *watcher = data;
    g_autoptr(GArray) old = watcher->watches;
    watcher->watches = create_watches();
    for (char **path = watcher->paths; *path; path++)
        watch_path(watcher, *path, MAX_LINKS);
    for (guint i = 0; i < old->len; i++)
        if (!is_watched(watcher, g_array_index(old, struct watch, i).descriptor, NULL))
            inotify_rm_watch(watcher->fd, g_array_index(old, struct watch, i).descriptor);
    watcher->on_change(watcher->data);
}

struct watcher *watcher_create(sd_event *loop, void (*on_change)(void *data), void *data)
{
    struct watcher *watcher = g_new(struct watcher, 1);
    *watcher = (struct watcher){inotify_init1(IN_CLOEXEC | IN_NONBLOCK),
                                NULL,
                                g_new0(char *, 1),
                                create_watches(),
                                .on_change = on_change,
                                .data = data};
    // Should this fail, each watch says so.
    if (watcher->fd >= 0 &&
        sd_event_add_io(loop, &watcher->events, watcher->fd, EPOLLIN, on_events, watcher) >= 0)
        sd_event_source_set_io_fd_own(watcher->events, true);
    timer_init(&watcher->settling, loop, on_settled, watcher);
    return watcher;
}

void watcher_destroy(struct watcher *watcher)
{
    timer_finish(&watcher->settling);
    sd_event_source_disable_unref(watcher->events);
    g_array_unref(watcher->watches);
    g_strfreev(watcher->paths);
    g_free(watcher);
}

void watcher_set(struct watcher *watcher, char **paths)
{
    if (!g_strv_equal((const char *const *)paths, (const char *const *)watcher->paths))
        timer_set_after(&watcher->settling, 0);
    g_strfreev(watcher->paths);
    watcher->paths = paths;
}
