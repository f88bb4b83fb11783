// Frames of a playlist in memory, for a file and not for a screen.
#pragma once

#include "play/renderer.h"

struct snapshot {
    struct surface picture; // its rows follow each other with no gap
    struct surface panel;   // the same, unless the picture is turned upright
    struct renderer renderer;
};

bool snapshot_init(struct snapshot *snapshot, struct playlist *playlist, bool upright,
                   GError **error);
void snapshot_finish(struct snapshot *snapshot);
// Without a state, the screen is off.
void snapshot_draw(struct snapshot *snapshot, const struct frame_state *state);
