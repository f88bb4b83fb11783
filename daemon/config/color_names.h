// The colour names of CSS.
#pragma once

#include <stdint.h>

#include "base/spelling.h"

bool color_by_name(const char *name, uint32_t *color);
void color_names_offer(struct spelling *spelling);
