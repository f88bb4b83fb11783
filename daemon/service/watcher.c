#include "service/watcher.h"

#include <string.h>
#include <sys/stat.h>

#include "service/log.h"
#include "service/timer.h"

// An editor's save is several changes.
#define SETTLING_NS (50 * NS_PER_MS)
#define MOST_LINKS 40
#define ENTRY_EVENTS                                                                               \
    (IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVED_FROM | IN_CREATE | IN_DELETE | IN_ATTRIB)

struct watcher {
    sd_event *loop;
    char **paths;
    GPtrArray *watches;
    struct timer settling;
    void (*on_change)(void *data);
    void *data;
};

struct watch {
    struct watcher *watcher;
    sd_event_source *source;
    char *name; // of the folder's entry that matters, or NULL
};

static void watch_destroy(gpointer data)
{
    struct watch *watch = data;
    sd_event_source_disable_unref(watch->source);
    g_free(watch->name);
    g_free(watch);
}

static int on_event(G_GNUC_UNUSED sd_event_source *source, const struct inotify_event *event,
                    void *data)
{
    const struct watch *watch = data;
    if (event->len == 0 || g_strcmp0(event->name, watch->name) == 0)
        timer_set_within(&watch->watcher->settling, SETTLING_NS);
    return 0;
}

// Without a name, what goes on inside the folder wakes nobody.
static void watch_folder(struct watcher *watcher, const char *folder, const char *name)
{
    struct watch *watch = g_new(struct watch, 1);
    *watch = (struct watch){watcher, .name = g_strdup(name)};
    g_ptr_array_add(watcher->watches, watch);
    int result = sd_event_add_inotify(watcher->loop, &watch->source, folder,
                                      IN_MOVE_SELF | IN_DELETE_SELF | (name ? ENTRY_EVENTS : 0),
                                      on_event, watch);
    if (result < 0 && name)
        log_event(LOG_WARNING, "cannot watch %s for changes: %s", folder, g_strerror(-result));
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

// The old watches go last: closing the last one takes the kernel longer than a frame.
static void on_settled(void *data)
{
    struct watcher *watcher = data;
    G_GNUC_UNUSED g_autoptr(GPtrArray) old = watcher->watches;
    watcher->watches = g_ptr_array_new_with_free_func(watch_destroy);
    for (char **path = watcher->paths; *path; path++)
        watch_path(watcher, *path, MOST_LINKS);
    watcher->on_change(watcher->data);
}

struct watcher *watcher_create(sd_event *loop, void (*on_change)(void *data), void *data)
{
    struct watcher *watcher = g_new(struct watcher, 1);
    *watcher = (struct watcher){loop, g_new0(char *, 1), g_ptr_array_new(), .on_change = on_change,
                                .data = data};
    timer_init(&watcher->settling, loop, on_settled, watcher);
    return watcher;
}

void watcher_destroy(struct watcher *watcher)
{
    timer_finish(&watcher->settling);
    g_ptr_array_unref(watcher->watches);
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
