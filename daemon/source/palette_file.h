// A palette from a GIMP .gpl or JASC .pal file, or from an indexed picture.
#pragma once

#include "base/image.h"

#define PALETTE_NOT_TEXT (-1)

// Returns how many colours it found, and 0 on failure.
int palette_file_load(const char *path, uint32_t colors[PALETTE_CAPACITY], GError **error);
// The same for a .gpl or .pal file's contents; for any other, PALETTE_NOT_TEXT and no error.
int palette_file_parse(GBytes *contents, uint32_t colors[PALETTE_CAPACITY], GError **error);
