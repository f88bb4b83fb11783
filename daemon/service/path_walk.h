// Goes along a path as the kernel would, and has inotify watch each folder in which it could come
// to lead elsewhere. On a dead mount that hangs, so it is work for base/detached.h.
#pragma once

#include <glib.h>
#include <sys/types.h>

struct path_step {
    int descriptor; // inotify's, which other steps may have too
    char *name;     // of the folder's entry that matters, or null
};

struct path_walk {
    char *path;
    int inotify_fd;

    GArray *steps;
    bool readable;
    dev_t device; // of the file that it led to, or 0
    ino_t inode;
    struct timespec changed;
    char *failure; // why some step is not watched, or null
};

struct path_walk *path_walk_create(const char *path, int inotify_fd);
void path_walk_destroy(gpointer data);
void path_walk_run(void *data);

// Without a name, it asks about the folder itself.
bool path_walk_goes_through(const struct path_walk *walk, int descriptor, const char *name);
bool path_walk_ends_alike(const struct path_walk *a, const struct path_walk *b);
