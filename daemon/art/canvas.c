#include "art/canvas.h"

cairo_t *canvas_open(struct image *image)
{
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (unsigned char *)image->pixels, CAIRO_FORMAT_ARGB32, image->size[X], image->size[Y],
        image->size[X] * (int)sizeof *image->pixels);
    cairo_t *cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    return cairo;
}

bool canvas_close(cairo_t *cairo, struct image *image, GError **error)
{
    cairo_status_t status = cairo_status(cairo);
    cairo_destroy(cairo);
    // Rounded so that premultiplying again gives back cairo's own values.
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++) {
        uint32_t pixel = image->pixels[i], alpha = color_alpha(pixel), straight = alpha << 24;
        if (alpha == 0 || alpha == 255)
            continue;
        for (int channel = 0; channel < 3; channel++)
            straight |= MIN(255, (color_channel(pixel, channel) * 255 + alpha / 2) / alpha)
                        << (8 * channel);
        image->pixels[i] = straight;
    }
    return status == CAIRO_STATUS_SUCCESS ||
           fail(error, "cannot be drawn (%s)", cairo_status_to_string(status));
}
