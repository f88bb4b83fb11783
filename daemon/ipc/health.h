// All that is wrong with the running daemon now.
#pragma once

#include "play/player.h"

// Adds the displays' problems and their layers'. Those of kind PROBLEM_WARNING are warnings, and
// all others errors.
void health_check_players(const GPtrArray *players, struct report *report);
