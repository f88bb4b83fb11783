// What check, render and bench share: a file loaded with the daemon's own loader, for the displays,
// scene and time that the command line asks for. Problems are printed.
#pragma once

#include "cli/subcommands.h"
#include "scene/director.h"

enum reach {
    REACH_ALL_DISPLAYS, // of this machine
    REACH_ONE_DISPLAY,
    REACH_WALL_OR_DISPLAY,
};

struct rehearsal {
    const char *path;
    GPtrArray *shows;
    int64_t start_unix_ns;
    struct director director; // of the first show
};

bool rehearsal_init(struct rehearsal *rehearsal, const struct arguments *arguments,
                    enum reach reach);
void rehearsal_finish(struct rehearsal *rehearsal);
#define REHEARSAL_SCOPED __attribute__((cleanup(rehearsal_finish)))

// Brings the director to a later frame. Its show is replaced when a clock has ticked.
void rehearsal_seek(struct rehearsal *rehearsal, int64_t frame);
// The value of --frame or --frames. Exits on a mistake.
int64_t rehearsal_count(const char *option, const char *text, int64_t least, int64_t fallback);
