// Turns what people do into drags, taps and actions on the players.
#pragma once

#include "input/event.h"
#include "play/player.h"

// Starts out all zero.
struct input_router {
    double from_center[AXES]; // where the pointer is, on the upright panel
};

// A key is for every display. A finger or a mouse is for the one that it names, or else the first.
void input_router_dispatch(struct input_router *router, const GPtrArray *players,
                           const struct user_event *event);
