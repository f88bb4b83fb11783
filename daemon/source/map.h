// A tile map from a text file of characters and the [tile] sections that draw them.
#pragma once

#include "scene/tilemap.h"
#include "source/map_file.h"

// `motion` is the map's. Failures are reported.
struct tilemap *charmap_create(const struct layer_config *layer, const struct map *map,
                               const struct layout layout[AXES], const struct motion motion[AXES],
                               const struct build_context *context);
