// giflib unpacks the frames; laying each over the last, and clearing it away again, is left to us.
#include <gif_lib.h>
#include <string.h>

#include "base/memory.h"
#include "decode/encoded.h"

struct gif_source {
    const struct encoded *file;
    size_t position;
};

static int read_bytes(GifFileType *gif, GifByteType *into, int wanted)
{
    struct gif_source *source = gif->UserData;
    size_t count = MIN((size_t)wanted, source->file->size - source->position);
    memcpy(into, source->file->data + source->position, count);
    source->position += count;
    return (int)count;
}

static bool reject(GError **error, int code)
{
    const char *reason = GifErrorString(code);
    encoded_reject(error, "GIF", reason ? reason : "it has no frame");
    return false;
}

static GifFileType *open_gif(struct gif_source *source, GError **error)
{
    int code = 0;
    GifFileType *gif = DGifOpen(source, read_bytes, &code);
    if (!gif)
        reject(error, code);
    return gif;
}

// What a file holds, found without unpacking it, so that a size past the limits costs nothing.
struct survey {
    int width, height, frame_count;
    uint64_t packed_pixels;
};

static bool skip_record(GifFileType *gif, GifRecordType type, struct survey *survey)
{
    int code;
    GifByteType *block = NULL;
    if (type == IMAGE_DESC_RECORD_TYPE) {
        if (!DGifGetImageDesc(gif) || !DGifGetCode(gif, &code, &block))
            return false;
        survey->frame_count++;
        survey->packed_pixels += (uint64_t)gif->Image.Width * (uint64_t)gif->Image.Height;
        survey->width = MAX(survey->width, gif->Image.Left + gif->Image.Width);
        survey->height = MAX(survey->height, gif->Image.Top + gif->Image.Height);
    } else if (type == EXTENSION_RECORD_TYPE && !DGifGetExtension(gif, &code, &block)) {
        return false;
    }
    while (block)
        if (!(type == IMAGE_DESC_RECORD_TYPE ? DGifGetCodeNext : DGifGetExtensionNext)(gif, &block))
            return false;
    return true;
}

static bool survey_file(const struct encoded *file, struct survey *survey, GError **error)
{
    struct gif_source source = {.file = file};
    GifFileType *gif = open_gif(&source, error);
    if (!gif)
        return false;
    *survey = (struct survey){.width = gif->SWidth, .height = gif->SHeight};
    GifRecordType type = UNDEFINED_RECORD_TYPE;
    while (type != TERMINATE_RECORD_TYPE)
        if (!DGifGetRecordType(gif, &type) || !skip_record(gif, type, survey))
            break;
    bool whole =
        (type == TERMINATE_RECORD_TYPE && survey->frame_count > 0) || reject(error, gif->Error);
    DGifCloseFile(gif, NULL);
    return whole;
}

static const ColorMapObject *colors_of(const GifFileType *gif, int frame)
{
    const ColorMapObject *own = gif->SavedImages[frame].ImageDesc.ColorMap;
    return own ? own : gif->SColorMap;
}

// Indices mean something only while all frames share one palette.
static bool take_palette(const GifFileType *gif, int frame, struct image *image)
{
    const ColorMapObject *colors = colors_of(gif, frame);
    if (!colors)
        return false;
    image->palette_size = MAX(image->palette_size, colors->ColorCount);
    for (int i = 0; i < colors->ColorCount; i++) {
        const GifColorType *entry = &colors->Colors[i];
        uint32_t color = color_of(255, entry->Red, entry->Green, entry->Blue);
        if (image->palette[i] && image->palette[i] != color)
            g_clear_pointer(&image->indices, memory_free);
        image->palette[i] = color;
    }
    return true;
}

static void copy_frame(struct image *image, int to, int from)
{
    size_t count = image_frame_pixels(image);
    memcpy(image->pixels + (size_t)to * count, image->pixels + (size_t)from * count,
           count * sizeof *image->pixels);
    if (image->indices)
        memcpy(image->indices + (size_t)to * count, image->indices + (size_t)from * count, count);
}

static size_t row_start(const struct image *image, int frame, const GifImageDesc *area, int y)
{
    return (size_t)frame * image_frame_pixels(image) +
           (size_t)(area->Top + y) * (size_t)image->size[X] + (size_t)area->Left;
}

static void draw(struct image *image, int frame, const SavedImage *saved, int transparent_index)
{
    const GifByteType *index = saved->RasterBits;
    for (int y = 0; y < saved->ImageDesc.Height; y++) {
        size_t at = row_start(image, frame, &saved->ImageDesc, y);
        for (int x = 0; x < saved->ImageDesc.Width; x++, at++, index++) {
            bool clear = *index == transparent_index;
            if (clear && color_alpha(image->pixels[at]) > 0)
                continue;
            image->pixels[at] = color_with_alpha(image->palette[*index], clear ? 0 : 255);
            if (image->indices)
                image->indices[at] = *index;
        }
    }
}

static void erase(struct image *image, int frame, const GifImageDesc *area)
{
    for (int y = 0; y < area->Height; y++)
        memset(image->pixels + row_start(image, frame, area, y), 0,
               (size_t)area->Width * sizeof *image->pixels);
}

// Each frame starts out as what the one before left behind.
static bool compose_frames(GifFileType *gif, struct image *image, GError **error)
{
    for (int frame = 0; frame < image->frame_count; frame++) {
        GraphicsControlBlock control;
        DGifSavedExtensionToGCB(gif, frame, &control);
        if (!take_palette(gif, frame, image))
            return reject(error, D_GIF_ERR_NO_COLOR_MAP);
        if (image->delays_ms)
            image->delays_ms[frame] = animation_delay_ms(control.DelayTime * 10);
        bool last = frame + 1 == image->frame_count;
        if (!last && control.DisposalMode == DISPOSE_PREVIOUS)
            copy_frame(image, frame + 1, frame);
        draw(image, frame, &gif->SavedImages[frame], control.TransparentColor);
        if (!last && control.DisposalMode != DISPOSE_PREVIOUS)
            copy_frame(image, frame + 1, frame);
        if (!last && control.DisposalMode == DISPOSE_BACKGROUND)
            erase(image, frame + 1, &gif->SavedImages[frame].ImageDesc);
    }
    return true;
}

struct image *decode_gif(const struct encoded *file, GError **error)
{
    struct survey survey;
    if (!survey_file(file, &survey, error))
        return NULL;
    IMAGE_SCOPED struct image *image =
        image_create(survey.width, survey.height, survey.frame_count, true, error);
    if (!image || !memory_reserve(survey.packed_pixels, error))
        return NULL;
    struct gif_source source = {.file = file};
    GifFileType *gif = open_gif(&source, error);
    bool whole = gif && (DGifSlurp(gif) && gif->ImageCount == image->frame_count
                             ? compose_frames(gif, image, error)
                             : reject(error, gif->Error));
    DGifCloseFile(gif, NULL);
    memory_release(survey.packed_pixels);
    return whole ? g_steal_pointer(&image) : NULL;
}
