// Where a scene lies on a panel. Scenes are laid out upright, and rotated only on their way out.
#pragma once

#include "compose/frame.h"
#include "config/config.h"

// For each axis of the panel, the upright axis that runs along it, and whether backwards.
struct rotation {
    enum axis source[AXES];
    bool flipped[AXES];
    int degrees; // clockwise
};

struct screen {
    struct panel panel;
    struct rotation rotation;
    int upright_size[AXES]; // of the whole panel
    int margin[AXES];
    int origin[AXES], size[AXES]; // of the picture area, on the upright panel
    struct area clip;             // the part of it that is inside the margin
    struct ratio scale;           // screen pixels to a scene pixel
    bool on_wall;                 // where a tick is a nanosecond of Unix time, and not a vblank
    struct ratio ticks_per_second;
};

// One axis of something that is placed: its column 0 lies at `position`, and again every `period`.
struct axis_placement {
    int start, end; // the clip, on the upright panel
    int64_t position;
    int size, period;
};

const struct rotation *rotation_by(int degrees);

// Reports what is wrong, and gives a usable screen all the same. Without a display, the panel
// stands for the whole wall.
void screen_init(struct screen *screen, const struct panel *panel, const struct wall_config *wall,
                 const struct display_config *display, const struct scene_config *scene,
                 struct report *report);

// Whether a layer comes out the same on both.
bool screen_equal(const struct screen *a, const struct screen *b);

// In screen pixels, not yet rounded.
struct ratio screen_length(const struct screen *screen, struct length length, enum axis axis);
// Where the first copy begins along one of the panel's axes.
int64_t screen_position(const struct screen *screen, enum axis axis,
                        const struct axis_placement upright[AXES]);
// Sets a placement's clip, phase and period, given its bitmap.
void screen_place(const struct screen *screen, const struct axis_placement upright[AXES],
                  struct placement *placement);
// Copies a frame as the panel scans it out to one as a viewer sees it.
void screen_rotate_upright(const struct screen *screen, const struct surface *panel,
                           const struct surface *upright);
