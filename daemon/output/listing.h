// Cards, connectors and modes, for a person to read.
#pragma once

#include <stdio.h>

#include "base/error.h"

// Fails if no card can drive a display.
bool listing_print(FILE *to, GError **error);
