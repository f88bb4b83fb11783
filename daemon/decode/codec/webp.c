#include <string.h>
#include <webp/demux.h>

#include "base/memory.h"
#include "decode/codec/exif.h"
#include "decode/codec/profile.h"

#define RIFF_HEAD_BYTES 12
#define CHUNK_HEAD_BYTES 8
#define FORMAT_LOSSY 1 // among WebPBitstreamFeatures
// So many zeros at the end of the pixels are looked into.
#define SUSPECT_ZEROS 256
// An encoder leaves fewer bytes than this after the last pixel.
#define SLACK_BYTES 16

static size_t read_size(const uint8_t *chunk)
{
    uint32_t size;
    memcpy(&size, chunk + 4, sizeof size);
    return size;
}

static bool is_metadata(const uint8_t *chunk)
{
    return memcmp(chunk, "EXIF", 4) == 0 || memcmp(chunk, "XMP ", 4) == 0;
}

// How much of a file that is cut short is whole chunks; 0 if some of its pixels may be missing.
static size_t measure_whole_part(const struct encoded *file)
{
    size_t at = RIFF_HEAD_BYTES;
    bool has_all_pixels = false;
    while (at + CHUNK_HEAD_BYTES <= file->size) {
        const uint8_t *chunk = file->data + at;
        size_t size = read_size(chunk);
        has_all_pixels |= is_metadata(chunk);
        if (size > file->size - at - CHUNK_HEAD_BYTES)
            break;
        // A still has one such chunk. Of an animation's frames, the number is not stated.
        has_all_pixels |= memcmp(chunk, "VP8 ", 4) == 0 || memcmp(chunk, "VP8L", 4) == 0;
        at += CHUNK_HEAD_BYTES + size + size % 2;
    }
    return has_all_pixels || at == CHUNK_HEAD_BYTES + read_size(file->data) ? at : 0;
}

// A copy that libwebp takes for a whole file.
static uint8_t *mend(const struct encoded *file, WebPData *data, GError **error)
{
    size_t size = measure_whole_part(file);
    if (size == 0) {
        encoded_reject(error, "WebP", "it ends early");
        return nullptr;
    }
    uint8_t *copy = memory_allocate(size, error);
    if (!copy)
        return nullptr;
    memcpy(copy, file->data, MIN(size, file->size));
    memcpy(copy + 4, &(uint32_t){(uint32_t)(size - CHUNK_HEAD_BYTES)}, sizeof(uint32_t));
    *data = (WebPData){.bytes = copy, .size = size};
    return copy;
}

// Empty if there is none.
static WebPData find_chunk(const WebPDemuxer *demuxer, const char *name)
{
    WebPChunkIterator iterator;
    WebPData chunk = WebPDemuxGetChunk(demuxer, name, 1, &iterator) ? iterator.chunk : (WebPData){};
    WebPDemuxReleaseChunkIterator(&iterator);
    return chunk;
}

// Empty if there is none. They count from 1, and 0 is the last.
static WebPData find_frame(const WebPDemuxer *demuxer, int number)
{
    WebPIterator iterator;
    WebPData frame =
        WebPDemuxGetFrame(demuxer, number, &iterator) ? iterator.fragment : (WebPData){};
    WebPDemuxReleaseIterator(&iterator);
    return frame;
}

// A copy that stops in a preallocated file leaves zeros, which decode as pixels. A flat area may be
// written as zeros too, but then the picture needs all of them. This draws on the canvas.
static bool ends_in_spare_zeros(WebPData frame, struct image *canvas)
{
    static const uint8_t zeros[SUSPECT_ZEROS];
    if (frame.size < sizeof zeros ||
        memcmp(frame.bytes + frame.size - sizeof zeros, zeros, sizeof zeros) != 0)
        return false;
    WebPIDecoder *decoder = WebPINewRGB(MODE_BGRA, (uint8_t *)canvas->pixels,
                                        image_frame_pixels(canvas) * sizeof *canvas->pixels,
                                        canvas->size[X] * (int)sizeof *canvas->pixels);
    bool finished = WebPIUpdate(decoder, frame.bytes, frame.size - SLACK_BYTES) == VP8_STATUS_OK;
    WebPIDelete(decoder);
    return finished;
}

static bool is_zero_filled(const WebPDemuxer *demuxer, bool is_animated, struct image *canvas)
{
    // Zeros in the place of whole frames pass for empty chunks of an unknown kind.
    return (is_animated && find_chunk(demuxer, "\0\0\0\0").bytes) ||
           ends_in_spare_zeros(find_frame(demuxer, 0), canvas);
}

// An animation does not say, so its first frame decides.
static bool is_lossy(const WebPDemuxer *demuxer)
{
    const WebPData frame = find_frame(demuxer, 1);
    WebPBitstreamFeatures features;
    return WebPGetFeatures(frame.bytes, frame.size, &features) == VP8_STATUS_OK &&
           features.format == FORMAT_LOSSY;
}

static bool read_still(const WebPData *data, const struct profile *profile, struct image *canvas,
                       struct sink *sink)
{
    size_t count = image_frame_pixels(canvas);
    if (!WebPDecodeBGRAInto(data->bytes, data->size, (uint8_t *)canvas->pixels,
                            count * sizeof *canvas->pixels,
                            canvas->size[X] * (int)sizeof *canvas->pixels))
        return false;
    profile_apply(profile, canvas->pixels, count);
    sink->add_frame(sink, 0);
    return true;
}

static bool read_animation(const WebPData *data, const struct profile *profile,
                           struct image *canvas, struct sink *sink)
{
    WebPAnimDecoderOptions options;
    if (!WebPAnimDecoderOptionsInit(&options))
        return false;
    options.color_mode = MODE_BGRA;
    WebPAnimDecoder *decoder = WebPAnimDecoderNew(data, &options);
    size_t count = image_frame_pixels(canvas);
    int start_ms = 0, end_ms;
    uint8_t *frame;
    while (decoder && WebPAnimDecoderGetNext(decoder, &frame, &end_ms)) {
        memcpy(canvas->pixels, frame, count * sizeof *canvas->pixels);
        profile_apply(profile, canvas->pixels, count);
        sink->add_frame(sink, animation_delay_ms(end_ms - start_ms));
        start_ms = end_ms;
    }
    bool whole = decoder && !WebPAnimDecoderHasMoreFrames(decoder);
    WebPAnimDecoderDelete(decoder);
    return whole;
}

static bool read_webp(const WebPData *data, const WebPDemuxer *demuxer, struct sink *sink,
                      GError **error)
{
    struct picture_header header;
    WebPBitstreamFeatures features = {};
    WebPGetFeatures(data->bytes, data->size, &features);
    if (!encoded_header(&header, WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH),
                        WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT), error))
        return false;
    header.frame_count = (int)WebPDemuxGetI(demuxer, WEBP_FF_FRAME_COUNT);
    header.is_photo = is_lossy(demuxer);
    const WebPData exif = find_chunk(demuxer, "EXIF"), icc = find_chunk(demuxer, "ICCP");
    if (exif.bytes)
        encoded_orient(&header, exif_orientation(exif.bytes, exif.size));
    PROFILE_SCOPED struct profile *profile =
        profile_create(icc.bytes, icc.size, PROFILE_COLORS, sink);
    struct image *canvas = sink->begin(sink, &header, error);

    // Lossless pixels and alpha are unpacked whole, and an animation has two canvases as well.
    uint64_t bytes_a_pixel = features.format == FORMAT_LOSSY && !features.has_alpha ? 0 : 6;
    bytes_a_pixel += features.has_animation ? 8 : 0;
    uint64_t bytes = bytes_a_pixel * (uint64_t)header.size[X] * (uint64_t)header.size[Y];
    if (!canvas || !memory_reserve(bytes, error))
        return false;
    bool is_filled = is_zero_filled(demuxer, features.has_animation, canvas);
    bool whole = !is_filled && (features.has_animation ? read_animation : read_still)(data, profile,
                                                                                      canvas, sink);
    memory_release(bytes);
    return whole || encoded_reject(error, "WebP",
                                   is_filled ? "it ends in zeros" : "a frame does not decode");
}

static bool decode(const struct encoded *file, struct sink *sink, GError **error)
{
    WebPData data = {.bytes = file->data, .size = file->size};
    bool is_cut_short = read_size(file->data) > file->size - CHUNK_HEAD_BYTES;
    MEMORY_SCOPED uint8_t *mended = is_cut_short ? mend(file, &data, error) : nullptr;
    if (is_cut_short && !mended)
        return false;
    WebPDemuxer *demuxer = WebPDemux(&data);
    if (!demuxer)
        return encoded_reject(error, "WebP", "its chunks are not whole");
    bool decoded = read_webp(&data, demuxer, sink, error);
    WebPDemuxDelete(demuxer);
    return decoded;
}

const struct codec webp_codec = {.decode = decode};
