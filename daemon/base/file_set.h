// The user's files as one load sees them. Each is looked at once, and each symbolic link is read
// once, so swapping a link to a new release cannot give a load some files of each. Several threads
// may use a set.
#pragma once

#include "base/file.h"

// A file as it was found.
struct file_version {
    char *path; // as it was asked for
    bool readable;
    struct digest digest; // of its contents, or else of the reason
    struct file_stamp stamp;
};

// A list of file_versions, which owns their paths.
GArray *file_versions_create(void);
// Copies it, in place of any of the same path.
void file_versions_put(GArray *versions, const struct file_version *version);

struct file_set;

// It remembers what `before` does, which may be null.
struct file_set *file_set_create(struct file_set *before);
void file_set_destroy(struct file_set *set);
// On CLOCK_MONOTONIC. Nothing that the set tells is older.
int64_t file_set_began_ns(const struct file_set *set);

// Files that still have these stamps need not be read for their digests.
void file_set_remember(struct file_set *set, const GArray *versions);
// Begins to look at a file, so that all those on a dead mount are waited for together.
void file_set_expect(struct file_set *set, const char *path);

// Both put the file's version into `versions`, even if they fail. That may be null.
bool file_set_look(struct file_set *set, const char *path, GArray *versions, struct digest *digest,
                   GError **error);
GBytes *file_set_read(struct file_set *set, const char *path, uint64_t limit, GArray *versions,
                      GError **error);

// Whether each of these files is still as it was.
bool file_set_has_versions(struct file_set *set, const GArray *versions);
// For a file that has been looked at: its absolute path, with the links among its folders resolved.
char *file_set_locate(struct file_set *set, const char *path);
