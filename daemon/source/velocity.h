// From a speed in the INI file to exact screen pixels a tick.
#pragma once

#include "scene/screen.h"

// Fails, with a report, on a speed that no screen could show.
bool velocity_from_speed(struct ratio velocity[AXES], const struct art_config *art,
                         const struct screen *screen, struct report *report);
