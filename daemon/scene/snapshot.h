// Frames of a show in memory, for a file and not for a screen.
#pragma once

#include "scene/painter.h"

struct snapshot {
    struct surface picture; // its rows follow each other with no gap
    struct surface panel;   // the same, unless the picture is turned upright
    struct painter painter;
};

bool snapshot_init(struct snapshot *snapshot, struct show *show, bool upright, GError **error);
void snapshot_finish(struct snapshot *snapshot);
// Without a cue, the screen is off.
void snapshot_draw(struct snapshot *snapshot, const struct cue *cue);
