// Reading the user's files. Messages leave the file's name for the caller to add.
#pragma once

#include <stdint.h>

#include "base/error.h"

// The whole of a regular file of at most `limit` bytes. It never waits on a pipe or a device.
GBytes *file_read(const char *path, uint64_t limit, GError **error);

// Text that differs whenever the file does, for the caller to free; NULL if that is not certain.
char *file_stamp(const char *path);

// The lines of UTF-8 text, without their ends or a byte order mark. NULL if it is not UTF-8,
// and then `bad_line` says where.
char **file_split_lines(GBytes *contents, int *bad_line);

// Reads and splits a file of at most 65535 lines.
char **file_read_lines(const char *path, uint64_t limit, GError **error);
