// The loads that nobody asks for: when displays come and go, a clock ticks or is set, a watched
// file changes, or the INI file is still not the one that shows.
#pragma once

#include "service/daemon.h"

struct upkeep *upkeep_create(struct daemon *daemon);
void upkeep_destroy(struct upkeep *upkeep);
// After each load.
void upkeep_plan(struct upkeep *upkeep, const struct load *load);
// The part of that which is about displays.
void upkeep_plan_search(struct upkeep *upkeep);
