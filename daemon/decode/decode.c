#include "decode/decode.h"

#include <string.h>

#include "base/file.h"
#include "decode/encoded.h"

#define MAX_FILE_BYTES ((uint64_t)2 << 30)
#define MAGIC(offset, text) offset, text, sizeof(text) - 1

static const struct format {
    size_t offset;
    const char *magic;
    size_t length;
    struct image *(*decode)(const struct encoded *file, GError **error);
    const char *unreadable; // its name, if there is no decoder
} formats[] = {
    {MAGIC(0, "\x89PNG"), .decode = decode_png},
    {MAGIC(0, "\xff\xd8\xff"), .decode = decode_jpeg},
    {MAGIC(8, "WEBP"), .decode = decode_webp},
    {MAGIC(0, "GIF8"), .decode = decode_gif},
    {MAGIC(0, "\x1f\x8b"), .decode = decode_svg},
    {MAGIC(0, "8BPS"), .unreadable = "a Photoshop (PSD) file"},
    {MAGIC(0, "gimp xcf"), .unreadable = "a GIMP (XCF) file"},
    {MAGIC(0, "%PDF"), .unreadable = "a PDF file"},
    {MAGIC(0, "\xff\x0a"), .unreadable = "a JPEG XL picture"},
    {MAGIC(4, "JXL "), .unreadable = "a JPEG XL picture"},
    {MAGIC(4, "ftyphe"), .unreadable = "a HEIC picture"},
    {MAGIC(4, "ftypmif1"), .unreadable = "a HEIC picture"},
    {MAGIC(4, "ftypavi"), .unreadable = "an AVIF picture"},
    {MAGIC(4, "ftyp"), .unreadable = "a video"},
    {MAGIC(0, "version https://git-lfs"), .unreadable = "a Git LFS pointer"},
};

// Stands in for a decoder that the build has left out.
#define LACKING(decoder, format)                                                                   \
    struct image *decoder(G_GNUC_UNUSED const struct encoded *file, GError **error)                \
    {                                                                                              \
        error_set(error, "is " format ", which this build lacks; export it as PNG or JPEG");       \
        return NULL;                                                                               \
    }

#if !HAVE_GIF
LACKING(decode_gif, "in the GIF format")
#endif
#if !HAVE_SVG
LACKING(decode_svg, "in the SVG format")
#endif
#if !HAVE_WEBP
LACKING(decode_webp, "in the WebP format")
#endif
#if !HAVE_PIXBUF
LACKING(decode_with_pixbuf, "no picture, or needs gdk-pixbuf (BMP, TIFF, TGA and others)")
#endif

static bool starts_like_xml(const struct encoded *file)
{
    size_t at = 0;
    while (at < file->size && file->data[at] && strchr("\xef\xbb\xbf \t\r\n", file->data[at]))
        at++;
    return at < file->size && file->data[at] == '<';
}

struct image *decode_file(const char *path, const struct size_hint *hint, GError **error)
{
    g_autoptr(GBytes) contents = file_read(path, MAX_FILE_BYTES, error);
    if (!contents)
        return NULL;
    struct encoded file = {.path = path, .hint = hint};
    file.data = g_bytes_get_data(contents, &file.size);
    if (file.size == 0) {
        error_set(error, "is empty");
        return NULL;
    }
    for (const struct format *format = formats; format < formats + G_N_ELEMENTS(formats);
         format++) {
        if (file.size < format->offset + format->length ||
            memcmp(file.data + format->offset, format->magic, format->length) != 0)
            continue;
        if (format->decode)
            return format->decode(&file, error);
        error_set(error, "is %s, which cannot be shown; export it as PNG or JPEG",
                  format->unreadable);
        return NULL;
    }
    return starts_like_xml(&file) ? decode_svg(&file, error) : decode_with_pixbuf(&file, error);
}
