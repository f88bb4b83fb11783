// Frames of a scene in memory, for a file and not for a screen.
#pragma once

#include "scene/painter.h"

struct snapshot {
    struct surface picture; // its rows follow each other with no gap
    struct surface panel;   // the same, unless the picture is turned upright
    struct painter *painter;
    const struct screen *screen;
};

bool snapshot_init(struct snapshot *snapshot, struct scene *scene, bool upright, GError **error);
void snapshot_finish(struct snapshot *snapshot);
void snapshot_draw(struct snapshot *snapshot, int64_t tick);
