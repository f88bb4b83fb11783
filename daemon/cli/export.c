#include "cli/export.h"

#include <errno.h>
#include <fcntl.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#if HAVE_WEBP
#include <webp/encode.h>
#include <webp/mux.h>
#endif

#include "base/memory.h"
#include "base/ratio.h"

struct export {
    enum export_format format;
    int refresh_mhz;
    char *path;
    char *partial_path; // null for a stream
    FILE *file;
    int64_t frame_count;
    struct WebPAnimEncoder *animation;
};

enum export_format export_format_of(const char *path)
{
    g_autofree char *name = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(name, ".png"))
        return EXPORT_PNG;
    if (g_str_has_suffix(name, ".webp"))
        return EXPORT_WEBP;
    return g_str_has_suffix(name, ".y4m") || g_str_equal(name, "-") ? EXPORT_Y4M : EXPORT_UNKNOWN;
}

static bool cannot_write(const struct export *export, const char *reason, GError **error)
{
    return fail(error, "cannot write %s: %s", export->path, reason);
}

static bool write_bytes(struct export *export, const void *data, size_t size, GError **error)
{
    return fwrite(data, 1, size, export->file) == size ||
           cannot_write(export, g_strerror(errno), error);
}

static bool open_file(struct export *export, GError **error)
{
    if (g_str_equal(export->path, "-")) {
        export->file = stdout;
    } else if (g_file_test(export->path, G_FILE_TEST_EXISTS) &&
               !g_file_test(export->path, G_FILE_TEST_IS_REGULAR)) {
        export->file = fopen(export->path, "we"); // a pipe must not be renamed over
    } else {
        g_autofree char *partial = g_strconcat(export->path, ".XXXXXX", nullptr);
        int fd = g_mkstemp_full(partial, O_WRONLY | O_CLOEXEC, 0666);
        export->file = fd < 0 ? nullptr : fdopen(fd, "w");
        export->partial_path = fd < 0 ? nullptr : g_steal_pointer(&partial);
    }
    return export->file || cannot_write(export, g_strerror(errno), error);
}

struct export *export_open(const char *path, int refresh_mhz, GError **error)
{
    struct export *export = g_new0(struct export, 1);
    export->format = export_format_of(path);
    export->refresh_mhz = refresh_mhz;
    export->path = g_strdup(path);
    if (!open_file(export, error))
        g_clear_pointer(&export, export_destroy);
    return export;
}

static bool add_png(struct export *export, const struct surface *frame, GError **error)
{
    size_t width = (size_t)frame->width;
    MEMORY_SCOPED uint8_t *rgb =
        memory_allocate(3 * (uint64_t)width * (size_t)frame->height, error);
    uint8_t *next = rgb;
    if (!rgb)
        return false;
    for (int y = 0; y < frame->height; y++)
        for (size_t x = 0; x < width; x++, next += 3)
            memcpy(next, surface_row(frame, y) + x, 3);
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)frame->width,
                     .height = (png_uint_32)frame->height,
                     .format = PNG_FORMAT_BGR,
                     .flags = PNG_IMAGE_FLAG_FAST};
    return png_image_write_to_stdio(&png, export->file, 0, rgb, 0, nullptr) ||
           cannot_write(export, ferror(export->file) ? g_strerror(errno) : png.message, error);
}

#if HAVE_WEBP
static int elapsed_ms(const struct export *export)
{
    return (int)ratio_round(ratio_of(export->frame_count * 1'000'000, export->refresh_mhz));
}

static bool add_webp(struct export *export, const struct surface *frame, GError **error)
{
    if (MAX(frame->width, frame->height) > WEBP_MAX_DIMENSION)
        return cannot_write(export, "WebP ends at 16383 pixels a side", error);
    WebPAnimEncoderOptions options;
    WebPConfig settings;
    WebPPicture picture;
    if (!WebPAnimEncoderOptionsInit(&options) || !WebPConfigInit(&settings) ||
        !WebPConfigLosslessPreset(&settings, 1) || !WebPPictureInit(&picture))
        return cannot_write(export, "libwebp is not the version that was built against", error);
    options.kmax =
        1; // Everything moves, so trying each frame as a difference only doubles the time.
    if (!export->animation)
        export->animation = WebPAnimEncoderNew(frame->width, frame->height, &options);
    picture.use_argb = true;
    picture.width = frame->width;
    picture.height = frame->height;
    picture.argb = frame->pixels;
    picture.argb_stride = (int)(frame->pitch / sizeof *frame->pixels);
    return WebPAnimEncoderAdd(export->animation, &picture, elapsed_ms(export), &settings) ||
           cannot_write(export, "the WebP encoder failed", error);
}

static bool finish_webp(struct export *export, GError **error)
{
    WebPData data = {};
    bool written = WebPAnimEncoderAdd(export->animation, nullptr, elapsed_ms(export), nullptr) &&
                           WebPAnimEncoderAssemble(export->animation, &data)
                       ? write_bytes(export, data.bytes, data.size, error)
                       : cannot_write(export, "the WebP encoder failed", error);
    WebPDataClear(&data);
    return written;
}
#else
static bool add_webp(struct export *export, [[maybe_unused]] const struct surface *frame,
                     GError **error)
{
    return cannot_write(export, "this build lacks the WebP format; write .y4m or .png", error);
}
#endif

// 4:4:4 keeps the edges of pixel art. The colours are BT.601, which readers of Y4M assume.
static bool add_y4m(struct export *export, const struct surface *frame, GError **error)
{
    static const int32_t weights[3][4] = {
        {6416, 33039, 16829, 16}, {28784, -19071, -9713, 128}, {-4681, -24103, 28784, 128}};
    struct ratio rate = ratio_of(export->refresh_mhz, 1000);
    if (export->frame_count == 0)
        fprintf(export->file, "YUV4MPEG2 W%d H%d F%d:%d Ip A1:1 C444 XCOLORRANGE=LIMITED\n",
                frame->width, frame->height, (int)rate.numerator, (int)rate.denominator);
    fputs("FRAME\n", export->file);
    g_autofree uint8_t *samples = g_malloc((size_t)frame->width);
    for (int component = 0; component < 3; component++) {
        const int32_t *weight = weights[component];
        for (int y = 0; y < frame->height; y++) {
            const uint32_t *row = surface_row(frame, y);
            for (int x = 0, width = frame->width; x < width; x++) {
                int32_t sum = weight[3] * 0x10000 + 0x8000;
                for (int channel = 0; channel < 3; channel++)
                    sum += weight[channel] * (int32_t)color_channel(row[x], channel);
                samples[x] = (uint8_t)(sum >> 16);
            }
            if (!write_bytes(export, samples, (size_t)frame->width, error))
                return false;
        }
    }
    return true;
}

bool export_add_frame(struct export *export, const struct surface *frame, GError **error)
{
    bool added = export->format == EXPORT_PNG    ? add_png(export, frame, error)
                 : export->format == EXPORT_WEBP ? add_webp(export, frame, error)
                                                 : add_y4m(export, frame, error);
    export->frame_count++;
    return added;
}

bool export_commit(struct export *export, GError **error)
{
#if HAVE_WEBP
    if (export->animation && !finish_webp(export, error))
        return false;
#endif
    if (fflush(export->file) != 0 ||
        (export->partial_path && rename(export->partial_path, export->path) != 0))
        return cannot_write(export, g_strerror(errno), error);
    g_clear_pointer(&export->partial_path, g_free);
    return true;
}

void export_destroy(struct export *export)
{
    if (!export)
        return;
    if (export->file && export->file != stdout)
        fclose(export->file);
    if (export->partial_path)
        remove(export->partial_path);
#if HAVE_WEBP
    WebPAnimEncoderDelete(export->animation);
#endif
    g_free(export->partial_path);
    g_free(export->path);
    g_free(export);
}
