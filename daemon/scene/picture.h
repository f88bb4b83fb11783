// From a section's picture to its artwork, by way of the stock. Failures are reported.
#pragma once

#include "art/text.h"
#include "scene/artwork.h"

// How a picture is wanted. Its layout follows from its natural size.
struct order {
    struct treatment treatment;
    bool (*lay_out)(const void *data, const int natural_size[AXES], struct layout layout[AXES],
                    GError **error);
    const void *data;
};

struct artwork *picture_from_file(const struct workshop *workshop, const struct art_config *art,
                                  const struct order *order, struct layout layout[AXES]);
struct artwork *picture_from_charset(const struct workshop *workshop,
                                     const struct tile_config *tile, const struct order *order,
                                     struct layout layout[AXES]);
struct artwork *picture_from_fill(const struct workshop *workshop, const struct colors *fill,
                                  struct ratio opacity, const struct layout layout[AXES],
                                  GError **error);
// Only what the layout's box shows is drawn, and the layout is changed to suit that.
struct artwork *picture_from_text(const struct workshop *workshop, const struct text *text,
                                  const struct treatment *treatment, struct layout layout[AXES],
                                  GError **error);
