// From a [tile] section to the pattern that a map's cells show.
#pragma once

#include "scene/layer.h"
#include "source/build_context.h"

// For a map that has its layout, and is `map_size` cells large. Failures are reported.
bool tile_build(struct tile *tile, const struct tile_config *config, const struct layer *map,
                const int map_size[AXES], const struct build_context *context);

static inline bool tile_is_one_character(const struct tile_config *config)
{
    return config->characters.columns * config->characters.rows == 1;
}

// Whether its pattern slides within the cells.
static inline bool tile_shifts(const struct tile_config *config, enum axis axis)
{
    return !ratio_equal(config->follow, ratio_of(1, 1)) ||
           config->art.speed[axis].pixels.numerator != 0;
}
