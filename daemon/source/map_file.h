// A tile map: a text file with one character a cell.
#pragma once

#include "base/error.h"
#include "base/pixel.h"

#define MAP_CLEAR ' '

struct map {
    int size[AXES];
    gunichar *cells; // row by row; short lines are filled up with MAP_CLEAR
};

bool map_parse(struct map *map, char **lines, GError **error);
void map_finish(struct map *map);
