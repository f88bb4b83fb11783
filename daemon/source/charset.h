// Commodore 64 character data: 8 bytes a character, a byte a row, the top bit leftmost.
#pragma once

#include "base/image.h"

#define CHARSET_CELL 8

struct charset_tile {
    int columns, rows;
    const int *codes; // row by row; null for 0, 1, 2 and so on
    const uint32_t *colors;
    int color_count; // 2 for hires, 4 for multicolour
};

struct image *charset_draw(GBytes *charset, const struct charset_tile *tile, GError **error);
