#include "base/cairo_image.h"

cairo_t *cairo_image_open(struct image *image)
{
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (unsigned char *)image->pixels, CAIRO_FORMAT_ARGB32, image->size[X], image->size[Y],
        image->size[X] * (int)sizeof *image->pixels);
    cairo_t *cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    return cairo;
}

bool cairo_image_close(cairo_t *cairo, struct image *image, GError **error)
{
    cairo_status_t status = cairo_status(cairo);
    cairo_destroy(cairo);
    image_unpremultiply(image);
    return status == CAIRO_STATUS_SUCCESS ||
           fail(error, "cannot be drawn (%s)", cairo_status_to_string(status));
}
