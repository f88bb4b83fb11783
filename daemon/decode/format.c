#include "decode/format.h"

#include <string.h>

#define MAGIC(offset, text) offset, text, sizeof(text) - 1

static const struct signature {
    size_t offset;
    const char *magic;
    size_t length;
    enum format format;
    const char *unreadable; // its name, if there is no decoder
} signatures[] = {
    {MAGIC(0, "\x89PNG"), .format = FORMAT_PNG},
    {MAGIC(0, "\xff\xd8\xff"), .format = FORMAT_JPEG},
    {MAGIC(8, "WEBP"), .format = FORMAT_WEBP},
    {MAGIC(0, "GIF8"), .format = FORMAT_GIF},
    {MAGIC(0, "\x1f\x8b"), .format = FORMAT_SVG},
    {MAGIC(0, "\xff\xfe<\0"), .format = FORMAT_SVG},
    {MAGIC(0, "\xfe\xff\0<"), .format = FORMAT_SVG},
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

static const struct {
    const char *decoder;
    bool is_built;
    const char *description; // for when it is not
} formats[] = {
    [FORMAT_PNG] = {"decode-png", true},
    [FORMAT_JPEG] = {"decode-jpeg", true},
    [FORMAT_GIF] = {"decode-gif", HAVE_GIF, "in the GIF format"},
    [FORMAT_WEBP] = {"decode-webp", HAVE_WEBP, "in the WebP format"},
    [FORMAT_SVG] = {"decode-svg", HAVE_SVG, "in the SVG format"},
    [FORMAT_PIXBUF] = {"decode-pixbuf", HAVE_PIXBUF,
                       "no picture, or needs gdk-pixbuf (BMP, TIFF, TGA and others)"},
};

static const struct signature *find_signature(const char *data, size_t size)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        const struct signature *each = &signatures[i];
        if (size >= each->offset + each->length &&
            memcmp(data + each->offset, each->magic, each->length) == 0)
            return each;
    }
    return nullptr;
}

static bool starts_like_xml(const char *data, size_t size)
{
    size_t at = 0;
    while (at < size && data[at] && strchr("\xef\xbb\xbf \t\r\n", data[at]))
        at++;
    return at < size && data[at] == '<';
}

bool format_recognise(GBytes *contents, enum format *format, GError **error)
{
    size_t size;
    const char *data = g_bytes_get_data(contents, &size);
    if (size == 0)
        return fail(error, "is empty");
    const struct signature *signature = find_signature(data, size);
    if (signature && signature->unreadable)
        return fail(error, "is %s, which cannot be shown; export it as PNG or JPEG",
                    signature->unreadable);
    if (signature)
        *format = signature->format;
    else
        *format = starts_like_xml(data, size) ? FORMAT_SVG : FORMAT_PIXBUF;
    return formats[*format].is_built ||
           fail(error, "is %s, which this build lacks; export it as PNG or JPEG",
                formats[*format].description);
}

const char *format_decoder(enum format format)
{
    return formats[format].decoder;
}
