// One round of the loader thread: from the lineup that is playing to the one that should be.
#pragma once

#include "service/lineup.h"

struct load {
    const char *path;
    bool reread; // read the file again; otherwise only the displays are looked at
    struct lineup_options options;
    struct lineup before;

    struct lineup after; // empty if there is nothing better to show
    char *error;         // why the file does not load, if it was tried
    char *warnings;      // about one that does
};

void load_run(struct load *load);
void load_finish(struct load *load);
