// One load: the candidates in turn, until one can be shown. These are its steps on a worker.
#pragma once

#include "service/fallback.h"
#include "source/build_context.h"

struct load {
    const char *path;
    enum role role;
    int64_t date_shift_ns;
    bool is_retry;
    struct config *showing; // may be null
    // The file_versions that kept the last load from showing the file, or null. While they are all
    // as they were, a retry would only decode the same pictures to fail in the same way.
    GArray *old_obstacles;

    bool is_futile;               // by those, and so nothing was tried
    GArray *obstacles;            // of this load; null if something else is in the way too
    struct config *file;          // what the file said, whether or not it loaded; may be null
    char *error;                  // why the first candidate cannot be shown
    GPtrArray *problems;          // likewise
    char *warnings;               // about the file, if it can
    GPtrArray *reusable;          // playlists to share layers with, which are freed with the load
    struct build_context context; // for all candidates, so that none decodes what another has

    // The candidate that is being tried.
    enum candidate candidate;
    struct report *report;
    struct config *config; // null if it cannot be read
    bool is_fatal_as_read;
    GArray *targets;
    GPtrArray *playlists; // one for each target; null if it cannot be shown
};

// Begins a candidate: sets `report` and `config`.
void load_read(struct load *load);
// Given `targets`, sets `playlists`.
void load_build(struct load *load);
void load_finish(struct load *load);
