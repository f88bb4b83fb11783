// BMP, TIFF, TGA and whatever else gdk-pixbuf has a loader for.
#include <gdk-pixbuf/gdk-pixbuf.h>

#include "art/formats.h"
#include "base/memory.h"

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

// gdk-pixbuf pads a short BMP file in silence, but the file's head says how long it should be.
static bool is_short_bmp(const struct encoded *file)
{
    const uint8_t *head = file->data;
    return file->size >= 6 && head[0] == 'B' && head[1] == 'M' &&
           file->size < color_of(head[5], head[4], head[3], head[2]);
}

struct image *decode_with_pixbuf(const struct encoded *file, GError **error)
{
    struct admission admission = {0};
    g_autoptr(GError) cause = NULL;
    g_autoptr(GdkPixbufLoader) loader = gdk_pixbuf_loader_new();
    g_signal_connect(loader, "size-prepared", G_CALLBACK(on_size_known), &admission);
    bool written = gdk_pixbuf_loader_write(loader, file->data, file->size, &cause);
    gdk_pixbuf_loader_close(loader, written ? &cause : NULL);
    GdkPixbuf *pixbuf = gdk_pixbuf_loader_get_pixbuf(loader);
    GdkPixbufFormat *format = gdk_pixbuf_loader_get_format(loader);

    struct image *image = NULL;
    if (admission.refusal) {
        g_propagate_error(error, admission.refusal);
    } else if (!format) {
        error_set(error, "is not a picture that can be shown; export it as PNG or JPEG");
    } else if (cause || !pixbuf || is_short_bmp(file)) {
        g_autofree char *name = gdk_pixbuf_format_get_description(format);
        encoded_reject(error, name, cause ? cause->message : "it ends early");
    } else {
        image = convert(pixbuf, error);
    }
    memory_release(admission.reserved_bytes);
    return image;
}
