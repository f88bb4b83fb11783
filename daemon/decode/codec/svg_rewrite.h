// Goes through an SVG's XML, as svg_source.h says.
#pragma once

#include "decode/codec/svg_source.h"

// The XML for librsvg, which the caller frees with xmlFree.
xmlChar *svg_rewrite(struct svg_source *source, int *size, GError **error);
