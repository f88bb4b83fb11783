// Tells a picture's format by its first bytes.
#pragma once

#include "base/error.h"

enum format { FORMAT_PNG, FORMAT_JPEG, FORMAT_GIF, FORMAT_WEBP, FORMAT_SVG, FORMAT_PIXBUF };

// Fails for what no decoder of this build reads.
bool format_recognise(GBytes *contents, enum format *format, GError **error);
// The name of the program that decodes it.
const char *format_decoder(enum format format);
