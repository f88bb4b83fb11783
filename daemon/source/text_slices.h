// A long ticker, or long credits, as a tile map. The text is cut into a slice for each character,
// and slices whose pixels are alike are stored once, so that 64 KiB take megabytes and not
// hundreds.
#pragma once

#include "scene/tilemap.h"
#include "source/texture_builder.h"
#include "text/text.h"

// Of that part of the text.
struct tilemap *text_slices_create(const struct text *text, const struct area *area,
                                   const struct texture_options *options, GError **error);
