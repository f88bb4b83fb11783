// Tells of files that the service cannot read from inside its unit's sandbox.
#pragma once

#include "config/config.h"

// Says nothing if the INI file is itself out of the service's reach, as a draft is.
void access_check(const struct config *config, struct report *report);
