// Markers stand in for what would be lost. A loss counts only if librsvg comes to draw its marker,
// since much in an editor's file is hidden, or never used.
#pragma once

#include "decode/codec/svg_source.h"

#define AS_PATHS "export it with its text as paths (outlines)"
#define AS_PNG "export the picture as PNG"

// The element becomes the marker.
void svg_mark_loss(xmlNode *element, const char *format, ...) G_GNUC_PRINTF(2, 3);
// For a <text> or a part of one.
void svg_mark_lost_text(xmlNode *part, const char *what);
// For a gradient or pattern.
void svg_mark_lost_paint(xmlNode *paint);

bool svg_is_marker(const xmlNode *element);
// Makes a marker count only where it is visible.
void svg_heed_visibility(xmlNode *marker);
