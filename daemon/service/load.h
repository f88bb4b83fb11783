// One round of the loader thread: from the output config that is playing to the one that should be.
#pragma once

#include "service/output_config.h"

// Above all, it decides what shows when the file does not load.
enum role {
    ROLE_TERMINAL, // the old picture, if there is one
    ROLE_SERVICE,  // that, or else the last file that loaded, or else the error screen
    ROLE_PREVIEW,  // the error screen, at once; and saving a file reloads it
};

struct load {
    const char *path;
    enum role role;
    bool reread; // otherwise only what the options ask for is done
    struct output_config_options options;
    struct output_config before;

    struct output_config after; // empty if there is nothing better to show
    struct config *read;        // what the file said, whether or not it loaded; may be NULL
    char *error;                // why the file does not load, if it was tried
    char *warnings;             // about one that does
};

void load_run(struct load *load);
void load_finish(struct load *load);
