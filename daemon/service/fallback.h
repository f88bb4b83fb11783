// What shows when the file does not load, and in which order that is tried.
#pragma once

#include "config/config.h"

enum role {
    ROLE_TERMINAL, // falls back on the old picture, if there is one
    ROLE_SERVICE,  // on that, or else on each of the candidates below
    ROLE_PREVIEW,  // on the error screen, at once; and saving a file reloads it
};

// Where the config that shows came from.
enum origin { FROM_NOWHERE, FROM_FILE, FROM_LAST_GOOD, FROM_ERROR_SCREEN };

// In the order in which they are tried.
enum candidate {
    CANDIDATE_FILE,
    CANDIDATE_SHOWING, // the config that shows now, built again only for a panel that has changed
    CANDIDATE_LAST_GOOD,
    CANDIDATE_PARTIAL_FILE, // without its broken layers
    CANDIDATE_PARTIAL_LAST_GOOD,
    CANDIDATE_ERROR_SCREEN,       // on the displays that the file names
    CANDIDATE_PLAIN_ERROR_SCREEN, // on any display
    CANDIDATE_NONE,
};

// What to try after a candidate has failed.
enum candidate fallback_next(enum candidate failed, enum role role, enum origin showing);
// Where the config comes from once that candidate shows.
enum origin fallback_origin(enum candidate shown, enum origin before);
// Whether it may be shown with broken layers.
bool fallback_is_partial(enum candidate candidate);
// For the log.
const char *fallback_name(enum candidate candidate);

// The copy is in $STATE_DIRECTORY; without that, there is none. It is written only if it differs.
bool fallback_save_last_good(const struct config *config, GError **error);
// Its version goes into `versions`, which may be null.
GBytes *fallback_read_last_good(struct file_set *files, GArray *versions);

// INI text that names the problem. It is for the displays of `config`, as far as they are right.
// That may be null.
GBytes *fallback_error_screen(const char *problem, const struct config *config);
