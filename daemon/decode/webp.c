#include <string.h>
#include <webp/demux.h>

#include "base/memory.h"
#include "decode/encoded.h"

static bool read_frames(const WebPData *data, struct image *image)
{
    WebPAnimDecoderOptions options;
    if (!WebPAnimDecoderOptionsInit(&options))
        return false;
    options.color_mode = MODE_BGRA;
    WebPAnimDecoder *decoder = WebPAnimDecoderNew(data, &options);
    size_t count = image_frame_pixels(image);
    int frame = 0, start_ms = 0, end_ms;
    for (uint8_t *canvas;
         frame < image->frame_count && WebPAnimDecoderGetNext(decoder, &canvas, &end_ms); frame++) {
        memcpy(image->pixels + (size_t)frame * count, canvas, count * sizeof *image->pixels);
        if (image->delays_ms)
            image->delays_ms[frame] = animation_delay_ms(end_ms - start_ms);
        start_ms = end_ms;
    }
    WebPAnimDecoderDelete(decoder);
    return frame == image->frame_count;
}

struct image *decode_webp(const struct encoded *file, GError **error)
{
    WebPData data = {.bytes = file->data, .size = file->size};
    WebPDemuxer *demuxer = WebPDemux(&data);
    if (!demuxer) {
        encoded_reject(error, "WebP", "its chunks are not whole");
        return NULL;
    }
    IMAGE_SCOPED struct image *image = image_create(
        WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH), WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT),
        (int)WebPDemuxGetI(demuxer, WEBP_FF_FRAME_COUNT), false, error);
    WebPDemuxDelete(demuxer);
    // The decoder keeps two canvases of its own.
    uint64_t canvases = image ? 2 * sizeof *image->pixels * (uint64_t)image_frame_pixels(image) : 0;
    if (!image || !memory_reserve(canvases, error))
        return NULL;
    bool whole = read_frames(&data, image);
    memory_release(canvases);
    if (whole)
        return g_steal_pointer(&image);
    encoded_reject(error, "WebP", "a frame does not decode");
    return NULL;
}
