// Checks what sections say of each other.
#pragma once

#include "config/config.h"

void references_check(const struct config *config, struct report *report);
