// What a person does, whatever the device.
#pragma once

#include "base/pixel.h"

struct user_event {
    enum { EVENT_PRESS, EVENT_MOVE, EVENT_RELEASE, EVENT_CANCEL, EVENT_KEY } kind;
    int64_t time_ns;    // on CLOCK_MONOTONIC
    const char *output; // the connector that the device belongs to, if it says
    enum {
        PLACE_NONE,
        PLACE_ON_PANEL, // `at` goes from 0 to 1 across the panel, as it scans out
        PLACE_RELATIVE, // `at` is a mouse's movement, in pixels as the viewer sees them
    } place;
    double at[AXES];
    int key;           // the kernel's code
    bool control, alt; // held with it
};
