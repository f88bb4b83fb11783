// One load: the candidates in turn, until one can be shown. These are its steps on a worker.
#pragma once

#include "scene/playlist.h"
#include "service/fallback.h"

struct load {
    const char *path;
    enum role role;
    int64_t date_shift_ns;
    bool strict;            // somebody is waiting to hear of a text file that cannot be used
    struct config *showing; // may be NULL

    struct config *file; // what the file said, whether or not it loaded; may be NULL
    char *error;         // why the first candidate cannot be shown
    char *warnings;      // about the file, if it can
    GPtrArray *reusable; // playlists to share layers with, which are freed with the load

    // The candidate that is being tried.
    enum candidate candidate;
    struct report *report;
    struct config *config; // NULL if it cannot be read
    GArray *targets;
    GPtrArray *playlists; // one for each target; NULL if it cannot be built
};

// Begins a candidate: sets `report` and `config`.
void load_read(struct load *load);
// Given `targets`, sets `playlists`.
void load_build(struct load *load);
void load_finish(struct load *load);
