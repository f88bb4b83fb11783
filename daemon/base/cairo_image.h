// Lets cairo draw into an image.
#pragma once

#include <cairo.h>

#include "base/image.h"

#define CAIRO_IMAGE_MAX_SIDE 32767

cairo_t *cairo_image_open(struct image *image);
// Ends the drawing, and turns cairo's premultiplied pixels into an image's straight ones.
bool cairo_image_close(cairo_t *cairo, struct image *image, GError **error);
