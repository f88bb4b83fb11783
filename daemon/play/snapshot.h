// Frames in memory, for a file and not for a screen. It may be used on any one thread at a time.
#pragma once

#include "play/renderer.h"

struct snapshot {
    struct screen screen;
    struct surface panel;   // its rows follow each other with no gap
    struct surface upright; // likewise; the same pixels, unless the picture is to be rotated
    struct renderer renderer;
};

// With `upright`, the picture is as a viewer sees it, and otherwise as it is scanned out. Finish it
// even if this fails.
bool snapshot_init(struct snapshot *snapshot, const struct playlist *playlist, bool upright,
                   GError **error);
void snapshot_finish(struct snapshot *snapshot);

// Without a state, the screen is off.
void snapshot_draw(struct snapshot *snapshot, const struct frame_state *state);
// From a buffer of the panel's size.
void snapshot_copy(struct snapshot *snapshot, const struct surface *buffer);
// What was last drawn or copied.
const struct surface *snapshot_picture(struct snapshot *snapshot);
