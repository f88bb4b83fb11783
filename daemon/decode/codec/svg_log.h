// librsvg tells what it has skipped only in its debugging log. This listens to that.
#pragma once

#include "decode/codec/encoded.h"

// For what shows in the log if it is written as CSS, and only in the XML otherwise.
#define SVG_ANIMATED "is animated, and shows still; save it as WebP or GIF"
#define SVG_PASSED_OVER(name)                                                                      \
    "has a value for \"" name "\" that is passed over; export the picture as PNG if it looks wrong"
#define SVG_OFF_ORIGIN "[1-9]|center|right|bottom" // a pattern for a transform-origin

// Before the sandbox closes: makes the log come this way.
void svg_log_prepare(void);
void svg_log_start(void);
// Waits for the last line, and tells the sink what has been lost. Nothing may be drawn afterwards.
void svg_log_finish(struct sink *sink);

// The address of a picture that cannot be loaded. If librsvg tries to, that loss is told.
char *svg_log_create_marker(const char *loss);
bool svg_log_is_marker(const char *address);
