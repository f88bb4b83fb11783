// The other files that an SVG draws. They must lie in or below its folder.
#pragma once

#include "decode/codec/svg_source.h"

// The bytes behind an address, which may be a data URI. The sink is told of a file, whose path from
// the SVG's folder goes into `path`; that stays null for anything else.
GBytes *svg_link_read(struct svg_source *source, const char *address, char **path, GError **error);

// These three are for what librsvg reads by itself: they tell the sink, and of what is not there.
void svg_link_check_use(struct svg_source *source, xmlNode *element);
void svg_link_check_file(struct svg_source *source, const char *address);
// A style sheet, or an attribute's value.
void svg_link_check_style(struct svg_source *source, const char *style);
