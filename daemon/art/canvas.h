// Lets cairo draw into an image.
#pragma once

#include <cairo.h>

#include "art/image.h"

#define CANVAS_MAX_SIDE 32767

cairo_t *canvas_open(struct image *image);
// Ends the drawing, and turns cairo's premultiplied pixels into an image's straight ones.
bool canvas_close(cairo_t *cairo, struct image *image, GError **error);
