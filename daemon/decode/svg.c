#include <librsvg/rsvg.h>
#include <math.h>
#include <string.h>

#include "base/cairo_image.h"
#include "decode/encoded.h"

#define CSS_PIXELS_PER_INCH 96

static bool find_natural_size(RsvgHandle *svg, double size[AXES], GError **error)
{
    if (rsvg_handle_get_intrinsic_size_in_pixels(svg, &size[X], &size[Y]))
        return true;
    gboolean has_view_box;
    RsvgRectangle view_box;
    rsvg_handle_get_intrinsic_dimensions(svg, NULL, NULL, NULL, NULL, &has_view_box, &view_box);
    if (!has_view_box)
        return fail(error, "is an SVG file with no size; give it a viewBox, or a width and height");
    size[X] = view_box.width;
    size[Y] = view_box.height;
    return true;
}

struct image *decode_svg(const struct encoded *file, GError **error)
{
    // librsvg follows a reference only to a file in or under the folder of the base file.
    g_autoptr(GFile) base = g_file_new_for_path(file->path);
    g_autoptr(GInputStream) stream =
        g_memory_input_stream_new_from_data(file->data, (gssize)file->size, NULL);
    g_autoptr(GError) cause = NULL;
    RsvgHandle *svg =
        rsvg_handle_new_from_stream_sync(stream, base, RSVG_HANDLE_FLAGS_NONE, NULL, &cause);
    g_autoptr(GObject) owner = G_OBJECT(svg);
    if (!owner) {
        encoded_reject(error, "SVG", g_strchomp(cause->message));
        return NULL;
    }
    rsvg_handle_set_dpi(svg, CSS_PIXELS_PER_INCH);
    double exact[AXES];
    if (!find_natural_size(svg, exact, error))
        return NULL;
    int natural[AXES], size[AXES];
    for (int axis = X; axis < AXES; axis++)
        natural[axis] = (int)lround(CLAMP(exact[axis], 1, INT_MAX));
    encoded_wanted_size(file, natural, size);
    if (MAX(size[X], size[Y]) > CAIRO_IMAGE_MAX_SIDE) {
        error_set(error, "would be drawn at %dx%d, past the limit of %d pixels a side for SVG",
                  size[X], size[Y], CAIRO_IMAGE_MAX_SIDE);
        return NULL;
    }
    IMAGE_SCOPED struct image *image = image_create(size[X], size[Y], 1, false, error);
    if (!image)
        return NULL;
    image->draws_other_files = memmem(file->data, file->size, "href", strlen("href"));
    image->natural_size[X] = natural[X];
    image->natural_size[Y] = natural[Y];

    cairo_t *cairo = cairo_image_open(image);
    cairo_scale(cairo, size[X] / exact[X], size[Y] / exact[Y]);
    RsvgRectangle viewport = {.width = exact[X], .height = exact[Y]};
    bool drawn = rsvg_handle_render_document(svg, cairo, &viewport, error);
    return cairo_image_close(cairo, image, drawn ? error : NULL) && drawn ? g_steal_pointer(&image)
                                                                          : NULL;
}
