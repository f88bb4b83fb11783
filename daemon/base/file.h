// Reading the user's files. Messages leave the file's name for the caller to add.
#pragma once

#include <stdint.h>

#include "base/digest.h"
#include "base/error.h"

#define FILE_MAX_BYTES ((uint64_t)2 << 30)

// Differs whenever the file does, unless `changed_ns` is 0.
struct file_stamp {
    uint64_t device, inode, size;
    int64_t changed_ns;
};

// The whole of a regular file of at most `limit` bytes. It never waits on a pipe or a device, and
// on a dead mount only for a while.
GBytes *file_read(const char *path, uint64_t limit, GError **error);

bool file_was_not_found(const GError *error);

// These two may hang, and are for the work of base/detached.h.
bool file_stamp(const char *path, struct file_stamp *stamp, GError **error);
bool file_digest(const char *path, const struct file_stamp *stamp, struct digest *digest,
                 GError **error);

// The lines of UTF-8 text, without their ends or a byte order mark. Null if it is not UTF-8,
// and then `bad_line` says where.
char **file_split_lines(GBytes *contents, int *bad_line);

// The same for at most 65535 lines, with a message.
char **file_lines(GBytes *contents, GError **error);
