#include "service/watcher.h"

#include <errno.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/log.h"
#include "base/timer.h"

// An editor's save is several changes.
#define SETTLING_NS (50 * NS_PER_MS)
#define MAX_LINKS 40
#define SELF_EVENTS (IN_MOVE_SELF | IN_DELETE_SELF)
#define ENTRY_EVENTS                                                                               \
    (IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVED_FROM | IN_CREATE | IN_DELETE | IN_ATTRIB)

// A folder on the way to a file.
struct step {
    int descriptor; // inotify's, which other steps may have too
    char *name;     // of its entry that matters, or NULL
};

struct watch {
    char *path;
    GArray *steps;
    bool changed;
    bool readable; // when it was last looked at
};

// Not sd_event_add_inotify, which can spin for ever on an event that no source wants any more.
struct watcher {
    int fd;
    int failure; // the errno, if there is no `events`
    sd_event_source *events;
    GPtrArray *watches;
    GHashTable *descriptors; // all that inotify has been given
    struct timer settling;
    void (*on_change)(void *data, const GPtrArray *paths);
    void *data;
};

static void step_finish(gpointer step)
{
    g_free(((struct step *)step)->name);
}

static struct watch *watch_create(const char *path)
{
    struct watch *watch = g_new(struct watch, 1);
    *watch = (struct watch){
        .path = g_strdup(path),
        .steps = g_array_new(FALSE, FALSE, sizeof(struct step)),
    };
    g_array_set_clear_func(watch->steps, step_finish);
    return watch;
}

static void watch_destroy(gpointer data)
{
    struct watch *watch = data;
    g_array_unref(watch->steps);
    g_free(watch->path);
    g_free(watch);
}

// Without a name, it asks about the folder itself.
static bool goes_through(const struct watch *watch, int descriptor, const char *name)
{
    for (guint i = 0; i < watch->steps->len; i++) {
        const struct step *step = &g_array_index(watch->steps, struct step, i);
        if (step->descriptor == descriptor && (!name || g_strcmp0(name, step->name) == 0))
            return true;
    }
    return false;
}

static void take_event(struct watcher *watcher, const struct inotify_event *event)
{
    // A folder's new rights may let a file be read. Its new times mean nothing.
    bool folder_attributes = event->mask & IN_ATTRIB && event->len == 0;
    for (guint i = 0; i < watcher->watches->len; i++) {
        struct watch *watch = watcher->watches->pdata[i];
        if (folder_attributes && watch->readable)
            continue;
        if (event->mask & IN_Q_OVERFLOW ||
            goes_through(watch, event->wd, event->len ? event->name : NULL)) {
            watch->changed = true;
            timer_set_within(&watcher->settling, SETTLING_NS);
        }
    }
}

static int on_events(G_GNUC_UNUSED sd_event_source *source, int fd, G_GNUC_UNUSED uint32_t events,
                     void *data)
{
    _Alignas(struct inotify_event) char buffer[4096];
    for (ssize_t at = 0, size = read(fd, buffer, sizeof buffer); at < size;) {
        const struct inotify_event *event = (const struct inotify_event *)(buffer + at);
        take_event(data, event);
        at += (ssize_t)(sizeof *event + event->len);
    }
    return 0;
}

// Without a name, what goes on inside the folder wakes nobody.
static void add_step(struct watcher *watcher, struct watch *watch, const char *folder,
                     const char *name)
{
    uint32_t mask = IN_MASK_ADD | SELF_EVENTS | (name ? ENTRY_EVENTS : 0);
    int descriptor = watcher->events ? inotify_add_watch(watcher->fd, folder, mask) : -1;
    if (descriptor >= 0) {
        struct step step = {.descriptor = descriptor, .name = g_strdup(name)};
        g_array_append_val(watch->steps, step);
        g_hash_table_add(watcher->descriptors, GINT_TO_POINTER(descriptor));
    } else if (name) {
        const char *cause = g_strerror(watcher->events ? errno : watcher->failure);
        log_event(LOG_WARNING, "cannot watch %s for changes: %s", folder, cause);
    }
}

// Goes along the path as the kernel would, watching each step that could come to lead elsewhere.
static void add_steps(struct watcher *watcher, struct watch *watch, const char *path,
                      int links_left)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    g_autofree char *folder = g_strdup(g_path_is_absolute(path) ? "/" : ".");
    for (char **name = names; *name; name++) {
        g_autofree char *entry = g_build_filename(folder, *name, NULL);
        g_autofree char *target = **name ? g_file_read_link(entry, NULL) : NULL;
        bool is_folder = g_file_test(entry, G_FILE_TEST_IS_DIR);
        add_step(watcher, watch, folder, target || !is_folder ? *name : NULL);
        if (target && links_left > 0) {
            g_autofree char *rest = g_strjoinv("/", name + 1);
            g_autofree char *next =
                g_build_filename(g_path_is_absolute(target) ? "" : folder, target, rest, NULL);
            add_steps(watcher, watch, next, links_left - 1);
        }
        if (target || !is_folder)
            return;
        g_free(folder);
        folder = g_steal_pointer(&entry);
    }
}

static void arm(struct watcher *watcher, struct watch *watch)
{
    g_array_set_size(watch->steps, 0);
    add_steps(watcher, watch, watch->path, MAX_LINKS);
    watch->readable = access(watch->path, R_OK) == 0;
}

static gboolean remove_if_unused(gpointer descriptor, G_GNUC_UNUSED gpointer value, gpointer data)
{
    const struct watcher *watcher = data;
    for (guint i = 0; i < watcher->watches->len; i++)
        if (goes_through(watcher->watches->pdata[i], GPOINTER_TO_INT(descriptor), NULL))
            return FALSE;
    inotify_rm_watch(watcher->fd, GPOINTER_TO_INT(descriptor));
    return TRUE;
}

static void on_settled(void *data)
{
    struct watcher *watcher = data;
    g_autoptr(GPtrArray) changed = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < watcher->watches->len; i++) {
        struct watch *watch = watcher->watches->pdata[i];
        if (!watch->changed)
            continue;
        watch->changed = false;
        arm(watcher, watch);
        g_ptr_array_add(changed, g_strdup(watch->path));
    }
    g_hash_table_foreach_remove(watcher->descriptors, remove_if_unused, watcher);
    if (changed->len > 0)
        watcher->on_change(watcher->data, changed);
}

struct watcher *watcher_create(sd_event *loop,
                               void (*on_change)(void *data, const GPtrArray *paths), void *data)
{
    struct watcher *watcher = g_new(struct watcher, 1);
    *watcher = (struct watcher){
        .watches = g_ptr_array_new_with_free_func(watch_destroy),
        .descriptors = g_hash_table_new(NULL, NULL),
        .on_change = on_change,
        .data = data,
    };
    watcher->fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    if (watcher->fd < 0)
        watcher->failure = errno;
    else
        watcher->failure =
            -sd_event_add_io(loop, &watcher->events, watcher->fd, EPOLLIN, on_events, watcher);
    timer_init(&watcher->settling, loop, on_settled, watcher);
    return watcher;
}

void watcher_destroy(struct watcher *watcher)
{
    timer_finish(&watcher->settling);
    sd_event_source_disable_unref(watcher->events);
    if (watcher->fd >= 0)
        close(watcher->fd);
    g_ptr_array_unref(watcher->watches);
    g_hash_table_unref(watcher->descriptors);
    g_free(watcher);
}

static gboolean has_path(gconstpointer watch, gconstpointer path)
{
    return g_str_equal(((const struct watch *)watch)->path, path);
}

void watcher_set(struct watcher *watcher, const GPtrArray *paths)
{
    g_autoptr(GPtrArray) old = watcher->watches;
    watcher->watches = g_ptr_array_new_with_free_func(watch_destroy);
    for (guint i = 0; i < paths->len; i++) {
        guint position;
        if (g_ptr_array_find_with_equal_func(old, paths->pdata[i], has_path, &position)) {
            g_ptr_array_add(watcher->watches, g_ptr_array_steal_index(old, position));
        } else {
            struct watch *watch = watch_create(paths->pdata[i]);
            arm(watcher, watch);
            g_ptr_array_add(watcher->watches, watch);
        }
    }
    if (old->len > 0)
        g_hash_table_foreach_remove(watcher->descriptors, remove_if_unused, watcher);
}
