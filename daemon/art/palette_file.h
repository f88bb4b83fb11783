// A palette from a GIMP .gpl or JASC .pal file, or from an indexed picture.
#pragma once

#include "art/image.h"

// Both return how many colours they found, and 0 on failure.
int palette_file_load(const char *path, uint32_t colors[PALETTE_CAPACITY], GError **error);
int palette_file_parse(char **lines, uint32_t colors[PALETTE_CAPACITY], GError **error);
