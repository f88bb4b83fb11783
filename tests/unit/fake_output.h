// An output that has a vblank by the fake clock, counts what it is asked for, and fails on demand.
#pragma once

#include "base/timer.h"
#include "output/output.h"

struct fake_output {
    struct output output;
    bool no_vblank, refuses_start, refuses_flips, loses_events;

    bool powered;
    int starts, flips;
    struct area damage; // of the last flip

    struct timer vblank; // once it has been started
    int64_t started_ns;
};

// It may be called on a worker.
struct fake_output *fake_output_create(const char *name, struct panel panel);
// Of the top left pixel on the screen, without its alpha.
uint32_t fake_output_color(const struct fake_output *fake);
