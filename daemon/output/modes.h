// Choosing among a display's modes.
#pragma once

#include <xf86drmMode.h>

#include "base/pixel.h"

// From the timings: `vrefresh` is rounded, and cannot tell 59.94 from 60.
int mode_refresh_mhz(const drmModeModeInfo *mode);
// "1920x1080@59.94", with an "i" after the size if it is interlaced. The caller frees it.
char *mode_describe(const drmModeModeInfo *mode);
// What is 0 in `wanted` is left open.
bool mode_matches(const drmModeModeInfo *mode, const struct panel *wanted);
// Puts the best first: what was asked for, and otherwise what moves smoothly and is nearest to the
// display's preferred mode.
void modes_sort(drmModeModeInfo *modes, int count, const struct panel *wanted);
