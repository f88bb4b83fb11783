// BMP, TIFF, TGA and whatever else gdk-pixbuf has a loader for.
#include <gdk-pixbuf/gdk-pixbuf.h>
#include <string.h>

#include "base/memory.h"
#include "decode/encoded.h"

struct admission {
    uint64_t reserved_bytes;
    GError *refusal;
};

static void on_size_known(GdkPixbufLoader *loader, int width, int height, gpointer data)
{
    struct admission *admission = data;
    uint64_t bytes = 2 * sizeof(uint32_t) * (uint64_t)width * (uint64_t)height;
    if (image_check_size(width, height, &admission->refusal) &&
        memory_reserve(bytes, &admission->refusal))
        admission->reserved_bytes = bytes;
    else
        gdk_pixbuf_loader_set_size(loader, 0, 0);
}

static struct image *convert(GdkPixbuf *stored, GError **error)
{
    g_autoptr(GdkPixbuf) pixbuf = gdk_pixbuf_apply_embedded_orientation(stored);
    if (!pixbuf) {
        error_set(error, "out of memory");
        return NULL;
    }
    struct image *image =
        image_create(gdk_pixbuf_get_width(pixbuf), gdk_pixbuf_get_height(pixbuf), 1, false, error);
    if (!image)
        return NULL;
    int channels = gdk_pixbuf_get_n_channels(pixbuf);
    uint32_t *next = image->pixels;
    for (int y = 0; y < image->size[Y]; y++) {
        const uint8_t *pixel =
            gdk_pixbuf_read_pixels(pixbuf) + (ptrdiff_t)y * gdk_pixbuf_get_rowstride(pixbuf);
        for (int x = 0; x < image->size[X]; x++, pixel += channels)
            *next++ = color_of(channels == 4 ? pixel[3] : 255, pixel[0], pixel[1], pixel[2]);
    }
    return image;
}

// Some loaders take a short file in silence. So the pixel that comes last, at the top or at the
// bottom, is marked beforehand with a colour that no picture is likely to have there.
static const uint8_t undrawn[3] = {0x9d, 0x02, 0xe7};

static uint8_t *last_pixel(GdkPixbuf *pixbuf, bool top)
{
    ptrdiff_t y = top ? 0 : gdk_pixbuf_get_height(pixbuf) - 1, x = gdk_pixbuf_get_width(pixbuf) - 1;
    return gdk_pixbuf_get_pixels(pixbuf) + y * gdk_pixbuf_get_rowstride(pixbuf) +
           x * gdk_pixbuf_get_n_channels(pixbuf);
}

static bool is_format(GdkPixbufLoader *loader, const char *wanted)
{
    g_autofree char *name = gdk_pixbuf_format_get_name(gdk_pixbuf_loader_get_format(loader));
    return g_str_equal(name, wanted);
}

static void on_area_prepared(GdkPixbufLoader *loader, G_GNUC_UNUSED gpointer data)
{
    if (is_format(loader, "bmp") || is_format(loader, "pnm") || is_format(loader, "ico"))
        for (int top = 0; top < 2; top++)
            memcpy(last_pixel(gdk_pixbuf_loader_get_pixbuf(loader), top), undrawn, sizeof undrawn);
}

static bool is_unfinished(GdkPixbuf *pixbuf)
{
    return memcmp(last_pixel(pixbuf, true), undrawn, sizeof undrawn) == 0 ||
           memcmp(last_pixel(pixbuf, false), undrawn, sizeof undrawn) == 0;
}

struct image *decode_with_pixbuf(const struct encoded *file, GError **error)
{
    struct admission admission = {0};
    g_autoptr(GError) cause = NULL;
    g_autoptr(GdkPixbufLoader) loader = gdk_pixbuf_loader_new();
    g_signal_connect(loader, "size-prepared", G_CALLBACK(on_size_known), &admission);
    g_signal_connect(loader, "area-prepared", G_CALLBACK(on_area_prepared), NULL);
    bool written = gdk_pixbuf_loader_write(loader, file->data, file->size, &cause);
    gdk_pixbuf_loader_close(loader, written ? &cause : NULL);
    GdkPixbuf *pixbuf = gdk_pixbuf_loader_get_pixbuf(loader);
    GdkPixbufFormat *format = gdk_pixbuf_loader_get_format(loader);

    struct image *image = NULL;
    if (admission.refusal) {
        g_propagate_error(error, admission.refusal);
    } else if (!format) {
        error_set(error, "is not a picture that can be shown; export it as PNG or JPEG");
    } else if (cause || !pixbuf || is_unfinished(pixbuf)) {
        g_autofree char *name = gdk_pixbuf_format_get_description(format);
        encoded_reject(error, name, cause ? cause->message : "it ends early");
    } else {
        image = convert(pixbuf, error);
        // This loader hands on libtiff's premultiplied pixels.
        if (image && is_format(loader, "tiff"))
            image_unpremultiply(image);
    }
    memory_release(admission.reserved_bytes);
    return image;
}
