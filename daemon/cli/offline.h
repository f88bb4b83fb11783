// What check, render and bench share: a file loaded with the daemon's own loader, for the displays,
// scene and time that the command line asks for. Problems are printed, unless `check` lists them in
// JSON.
#pragma once

#include "cli/subcommands.h"
#include "play/playback.h"

enum reach {
    REACH_ALL_DISPLAYS, // of this machine
    REACH_ONE_DISPLAY,
    REACH_WALL_OR_DISPLAY,
};

struct offline {
    const char *path;
    struct report *report;
    GPtrArray *playlists; // if the report is fatal, they may be null
    int64_t start_unix_ns;
    struct playback playback; // of the first playlist
};

bool offline_init(struct offline *offline, const struct arguments *arguments, enum reach reach);
void offline_finish(struct offline *offline);
#define OFFLINE_SCOPED __attribute__((cleanup(offline_finish)))

// Brings the playback, and its clocks, to a later frame.
void offline_seek(struct offline *offline, int64_t frame);
static inline struct playlist *offline_playlist(const struct offline *offline)
{
    return offline->playback.sequencer.playlist;
}

// The value of --frame or --frames. Exits on a mistake.
int64_t offline_count(const char *option, const char *text, int64_t least, int64_t fallback);
