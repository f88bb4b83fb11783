// One finger or mouse button: tells a tap from a drag, and lets a drag coast on.
#pragma once

#include "base/pixel.h"

// All zero is at rest. Places are in upright screen pixels.
struct gesture {
    double pan[AXES]; // grows as the finger moves left, or up
    bool pressed, dragging;
    bool caught; // the press stopped a scene that was coasting
    double pressed_at[AXES], pan_at_press[AXES];
    double velocity[AXES]; // of the pan, in pixels a second
    double sampled_pan[AXES];
    int64_t sampled_ns;
};

void gesture_press(struct gesture *gesture, const double at[AXES], int64_t time_ns);
// Farther than `slop` from the press, it is a drag, which moves the scene if it `pans`.
void gesture_move(struct gesture *gesture, const double at[AXES], int64_t time_ns, double slop,
                  bool pans);
// Returns whether it was a tap.
bool gesture_release(struct gesture *gesture, int64_t time_ns);
void gesture_cancel(struct gesture *gesture);
void gesture_coast(struct gesture *gesture, double seconds);
bool gesture_is_coasting(const struct gesture *gesture);
