#include "service/path_walk.h"

#include <errno.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_LINKS 40
#define SELF_EVENTS (IN_MOVE_SELF | IN_DELETE_SELF)
#define ENTRY_EVENTS                                                                               \
    (IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVED_FROM | IN_CREATE | IN_DELETE | IN_ATTRIB)

static void step_finish(gpointer step)
{
    g_free(((struct path_step *)step)->name);
}

struct path_walk *path_walk_create(const char *path, int inotify_fd)
{
    struct path_walk *walk = g_new(struct path_walk, 1);
    *walk = (struct path_walk){
        .path = g_strdup(path),
        .inotify_fd = inotify_fd,
        .steps = g_array_new(FALSE, FALSE, sizeof(struct path_step)),
    };
    g_array_set_clear_func(walk->steps, step_finish);
    return walk;
}

void path_walk_destroy(gpointer data)
{
    struct path_walk *walk = data;
    if (!walk)
        return;
    g_array_unref(walk->steps);
    g_free(walk->path);
    g_free(walk->failure);
    g_free(walk);
}

// Without a name, what goes on inside the folder wakes nobody.
static void add_step(struct path_walk *walk, const char *folder, const char *name)
{
    uint32_t mask = IN_MASK_ADD | SELF_EVENTS | (name ? ENTRY_EVENTS : 0);
    int descriptor = inotify_add_watch(walk->inotify_fd, folder, mask);
    if (descriptor >= 0) {
        struct path_step step = {.descriptor = descriptor, .name = g_strdup(name)};
        g_array_append_val(walk->steps, step);
    } else if (name && !walk->failure) {
        walk->failure =
            g_strdup_printf("cannot watch %s for changes: %s", folder, g_strerror(errno));
    }
}

static bool is_folder(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static void add_steps(struct path_walk *walk, const char *path, int links_left)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    g_autofree char *folder = g_strdup(g_path_is_absolute(path) ? "/" : ".");
    for (char **name = names; *name; name++) {
        g_autofree char *entry = g_build_filename(folder, *name, nullptr);
        bool is_plain_folder = is_folder(entry);
        add_step(walk, folder, is_plain_folder ? nullptr : *name);
        g_autofree char *target = is_plain_folder ? nullptr : g_file_read_link(entry, nullptr);
        if (target && links_left > 0) {
            g_autofree char *rest = g_strjoinv("/", name + 1);
            g_autofree char *next =
                g_build_filename(g_path_is_absolute(target) ? "" : folder, target, rest, nullptr);
            add_steps(walk, next, links_left - 1);
        }
        // A folder may have come to be just before its name was watched.
        if (!is_plain_folder && !is_folder(entry))
            return;
        g_free(folder);
        folder = g_steal_pointer(&entry);
    }
}

void path_walk_run(void *data)
{
    struct path_walk *walk = data;
    add_steps(walk, walk->path, MAX_LINKS);
    struct stat status;
    if (stat(walk->path, &status) != 0)
        return;
    walk->device = status.st_dev;
    walk->inode = status.st_ino;
    walk->changed = status.st_ctim;
    walk->readable = access(walk->path, R_OK) == 0;
}

bool path_walk_goes_through(const struct path_walk *walk, int descriptor, const char *name)
{
    for (guint i = 0; i < walk->steps->len; i++) {
        const struct path_step *step = &g_array_index(walk->steps, struct path_step, i);
        if (step->descriptor == descriptor && (!name || g_strcmp0(name, step->name) == 0))
            return true;
    }
    return false;
}

bool path_walk_ends_alike(const struct path_walk *a, const struct path_walk *b)
{
    return a->device == b->device && a->inode == b->inode && a->readable == b->readable &&
           a->changed.tv_sec == b->changed.tv_sec && a->changed.tv_nsec == b->changed.tv_nsec;
}
