// The pictures in an SVG go through the same codecs as any other, and then to librsvg in a form
// that it is sure to read.
#pragma once

#include "decode/codec/svg_source.h"

// For an <image> or an <feImage>.
void svg_picture_embed(struct svg_source *source, xmlNode *element);
