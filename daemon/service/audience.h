// Turns what people do into drags, taps and actions on the players.
#pragma once

#include "input/deed.h"
#include "service/player.h"

// Starts out all zero.
struct audience {
    double from_center[AXES]; // where the pointer is, on the upright panel
};

// A key is for every display. A finger or a mouse is for the one that it names, or else the first.
void audience_act(struct audience *audience, const GPtrArray *players, const struct deed *deed);
