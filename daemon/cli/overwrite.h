// Keeps `render` and `screenshot` from writing over a sign's own art.
#pragma once

#include "base/error.h"

// Fails if the path leads to one of those files, by whichever name.
bool overwrite_check(const char *path, const GPtrArray *files_in_use, GError **error);
