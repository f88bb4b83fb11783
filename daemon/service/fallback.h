// What shows when the file does not load: the last one that did, or an error screen that names the
// problem. Both are INI text, which takes the file's place and goes through the same loader.
#pragma once

#include "config/config.h"

// The copy is in $STATE_DIRECTORY; without that, there is none. It is written only if it differs.
bool fallback_save_last_good(const struct config *config, GError **error);
GBytes *fallback_read_last_good(void);

// The lines of a report with the errors first, for where there is room for only a few.
char **fallback_rank_problems(const char *problems);
// The error screen is for the displays of `config`, as far as they are right. That may be NULL.
GBytes *fallback_error_screen(const char *problem, const struct config *config);
