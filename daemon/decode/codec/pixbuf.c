// BMP, TIFF, TGA and whatever else gdk-pixbuf has a loader for.
#include <gdk-pixbuf/gdk-pixbuf.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "decode/codec/profile.h"

// From this much, gdk-pixbuf tells the format.
#define HEAD_BYTES 4096

// Of an XPM: a character may be a pixel of 4 bytes, and a line an entry in a table of colours.
#define BYTES_A_CHARACTER 8

// The decoder's sealed file. A picture within an SVG has none.
static int file_fd = -1;

struct admission {
    uint64_t file_bytes, pixel_bytes; // reserved
    GError *refusal;
};

static void on_size_known(GdkPixbufLoader *loader, int width, int height, gpointer data)
{
    struct admission *admission = data;
    if (admission->pixel_bytes > 0 || admission->refusal) // some loaders tell it again
        return;
    // The pixels, and either a turned copy or a TIFF's strip, which may be all of it in 16 bits.
    uint64_t bytes = 3 * sizeof(uint32_t) * (uint64_t)width * (uint64_t)height;
    if (image_check_size(width, height, &admission->refusal) &&
        memory_reserve(bytes, &admission->refusal))
        admission->pixel_bytes = bytes;
    else
        gdk_pixbuf_loader_set_size(loader, 0, 0);
}

static struct image *convert(GdkPixbuf *stored, struct sink *sink, GError **error)
{
    g_autoptr(GdkPixbuf) pixbuf = gdk_pixbuf_apply_embedded_orientation(stored);
    if (!pixbuf) {
        error_set(error, "out of memory");
        return nullptr;
    }
    struct picture_header header;
    if (!encoded_header(&header, gdk_pixbuf_get_width(pixbuf), gdk_pixbuf_get_height(pixbuf),
                        error))
        return nullptr;
    struct image *image = sink->begin(sink, &header, error);
    if (!image)
        return nullptr;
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
    GdkPixbufFormat *format = gdk_pixbuf_loader_get_format(loader);
    g_autofree char *name = format ? gdk_pixbuf_format_get_name(format) : nullptr;
    return g_strcmp0(name, wanted) == 0;
}

static void on_area_prepared(GdkPixbufLoader *loader, [[maybe_unused]] gpointer data)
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

static uint32_t read_word(const uint8_t *data)
{
    uint32_t word;
    memcpy(&word, data, sizeof word);
    return word;
}

// gdk-pixbuf hands on a TIFF's, but not the one in a BMP's version 5 header.
static struct profile *read_profile(const struct encoded *file, GdkPixbufLoader *loader,
                                    GdkPixbuf *pixbuf, struct sink *sink)
{
    enum { HEADER = 14, COLOR_SPACE = HEADER + 56, OFFSET = HEADER + 112, SIZE = HEADER + 116 };
    if (is_format(loader, "bmp") && file->size > SIZE + 4 &&
        read_word(file->data + HEADER) >= 124 && memcmp(file->data + COLOR_SPACE, "DEBM", 4) == 0) {
        size_t start = HEADER + MIN(read_word(file->data + OFFSET), file->size - HEADER);
        size_t size = MIN(read_word(file->data + SIZE), file->size - start);
        return profile_create(file->data + start, size, PROFILE_COLORS, sink);
    }
    const char *text = gdk_pixbuf_get_option(pixbuf, "icc-profile");
    gsize size = 0;
    g_autofree guchar *data = text ? g_base64_decode(text, &size) : nullptr;
    return profile_create(data, size, PROFILE_COLORS, sink);
}

static bool reserve_for_file(struct admission *admission, uint64_t bytes)
{
    if (admission->refusal || !memory_reserve(bytes, &admission->refusal))
        return false;
    admission->file_bytes += bytes;
    return true;
}

static void feed(GdkPixbufLoader *loader, const struct encoded *file, struct admission *admission,
                 GError **error)
{
    size_t head = MIN(file->size, HEAD_BYTES);
    bool written = gdk_pixbuf_loader_write(loader, file->data, head, error);
    // Most loaders gather the file before they tell the size, in a buffer that grows by doubling.
    bool gathers = !is_format(loader, "bmp") && !is_format(loader, "pnm");
    written = written && reserve_for_file(admission, gathers ? 2 * (uint64_t)file->size : 0) &&
              gdk_pixbuf_loader_write(loader, file->data + head, file->size - head, error);
    gdk_pixbuf_loader_close(loader, written ? error : nullptr);
}

// This loader would copy what it is fed to a file, which the sandbox forbids.
static GdkPixbuf *load_xpm(const struct encoded *file, struct admission *admission, GError **error)
{
    if (file_fd < 0) {
        error_set(&admission->refusal, "cannot be shown within an SVG; export it as PNG");
        return nullptr;
    }
    if (!reserve_for_file(admission, BYTES_A_CHARACTER * (uint64_t)file->size))
        return nullptr;
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file_fd);
    return gdk_pixbuf_new_from_file(path, error);
}

static GdkPixbuf *load(GdkPixbufLoader *loader, const struct encoded *file,
                       struct admission *admission, GError **error)
{
    feed(loader, file, admission, error);
    if (is_format(loader, "xpm")) {
        g_clear_error(error);
        return load_xpm(file, admission, error);
    }
    GdkPixbuf *pixbuf = gdk_pixbuf_loader_get_pixbuf(loader);
    return pixbuf ? g_object_ref(pixbuf) : nullptr;
}

static bool decode(const struct encoded *file, struct sink *sink, GError **error)
{
    struct admission admission = {};
    g_autoptr(GError) cause = nullptr;
    g_autoptr(GdkPixbufLoader) loader = gdk_pixbuf_loader_new();
    g_signal_connect(loader, "size-prepared", G_CALLBACK(on_size_known), &admission);
    g_signal_connect(loader, "area-prepared", G_CALLBACK(on_area_prepared), nullptr);
    g_autoptr(GdkPixbuf) pixbuf = load(loader, file, &admission, &cause);
    GdkPixbufFormat *format = gdk_pixbuf_loader_get_format(loader);

    struct image *image = nullptr;
    if (admission.refusal) {
        g_propagate_error(error, admission.refusal);
    } else if (!format) {
        error_set(error, "is not a picture that can be shown; export it as PNG or JPEG");
    } else if (g_error_matches(cause, GDK_PIXBUF_ERROR, GDK_PIXBUF_ERROR_INSUFFICIENT_MEMORY)) {
        error_set(error, "out of memory");
    } else if (cause || !pixbuf || is_unfinished(pixbuf)) {
        g_autofree char *name = gdk_pixbuf_format_get_description(format);
        encoded_reject(error, name, cause ? cause->message : "it ends early");
    } else {
        image = convert(pixbuf, sink, error);
        // This loader hands on libtiff's premultiplied pixels.
        if (image && is_format(loader, "tiff"))
            image_unpremultiply(image);
    }
    memory_release(admission.file_bytes + admission.pixel_bytes);
    if (!image)
        return false;
    PROFILE_SCOPED struct profile *profile = read_profile(file, loader, pixbuf, sink);
    profile_apply(profile, image->pixels, image_pixel_count(image));
    sink->add_frame(sink, 0);
    return true;
}

// Its loaders are modules, which have libraries of their own.
static void prepare([[maybe_unused]] const struct encoded *file, GPtrArray *folders)
{
    file_fd = dup(DECODER_FD_FILE);
    encoded_add_system_folders(folders);
}

const struct codec pixbuf_codec = {.prepare = prepare, .decode = decode};
