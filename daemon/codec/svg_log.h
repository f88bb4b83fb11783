// librsvg tells what it has skipped only in its debugging log. This listens to that.
#pragma once

#include "codec/encoded.h"

// Before the sandbox closes: makes the log come this way.
void svg_log_prepare(void);
void svg_log_start(void);
// Waits for the last line, and tells the sink what has been lost. Nothing may be drawn afterwards.
void svg_log_finish(struct sink *sink);

// The address of a picture that cannot be loaded. If librsvg tries to, that loss is told.
char *svg_log_create_marker(const char *loss);
bool svg_log_is_marker(const char *address);
