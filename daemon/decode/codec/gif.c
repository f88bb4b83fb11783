// giflib unpacks the frames; laying each over the last, and clearing it away again, is left to us.
#include <gif_lib.h>
#include <string.h>

#include "decode/codec/profile.h"

#define PROFILE_APPLICATION "ICCRGBG1012"

struct gif_source {
    const struct encoded *file;
    size_t position;
    GByteArray *profile; // gathers the file's, unless it is null
};

static int read_bytes(GifFileType *gif, GifByteType *into, int wanted)
{
    struct gif_source *source = gif->UserData;
    // The empty block that closes the last frame may be missing, along with the trailer.
    if (wanted == 1 && source->position == source->file->size) {
        *into = 0;
        return 1;
    }
    size_t count = MIN((size_t)wanted, source->file->size - source->position);
    memcpy(into, source->file->data + source->position, count);
    source->position += count;
    return (int)count;
}

static bool reject(GError **error, int code)
{
    const char *reason = GifErrorString(code);
    return encoded_reject(error, "GIF", reason ? reason : "it has no frame");
}

static GifFileType *open_gif(struct gif_source *source, GError **error)
{
    int code = 0;
    GifFileType *gif = DGifOpen(source, read_bytes, &code);
    if (!gif)
        reject(error, code);
    return gif;
}

enum found { FOUND_FRAME, FOUND_END, FOUND_DAMAGE };

// Sets `code`, unless the file ends before that.
static bool read_extension(GifFileType *gif, int *code, GraphicsControlBlock *control)
{
    GByteArray *profile = ((const struct gif_source *)gif->UserData)->profile;
    GifByteType *block;
    if (!DGifGetExtension(gif, code, &block))
        return false;
    if (block && *code == GRAPHICS_EXT_FUNC_CODE)
        DGifExtensionToGCB(block[0], block + 1, control);
    bool is_profile = block && *code == APPLICATION_EXT_FUNC_CODE &&
                      block[0] == strlen(PROFILE_APPLICATION) &&
                      memcmp(block + 1, PROFILE_APPLICATION, block[0]) == 0;
    while (block) {
        if (!DGifGetExtensionNext(gif, &block))
            return false;
        if (block && is_profile && profile)
            g_byte_array_append(profile, block + 1, block[0]);
    }
    return true;
}

// Reads on to the next frame's pixels. `control` is that frame's. Anything that is no record ends
// the file, unless a frame has been announced.
static enum found find_frame(GifFileType *gif, GraphicsControlBlock *control)
{
    *control = (GraphicsControlBlock){.TransparentColor = NO_TRANSPARENT_COLOR};
    bool is_announced = false, goes_on = true;
    GifRecordType type = UNDEFINED_RECORD_TYPE;
    while (goes_on && DGifGetRecordType(gif, &type) && type == EXTENSION_RECORD_TYPE) {
        int code = 0;
        goes_on = read_extension(gif, &code, control);
        is_announced |= code == GRAPHICS_EXT_FUNC_CODE || code == 0;
    }
    if (type == IMAGE_DESC_RECORD_TYPE)
        return DGifGetImageHeader(gif) ? FOUND_FRAME : FOUND_DAMAGE;
    return is_announced && type != TERMINATE_RECORD_TYPE ? FOUND_DAMAGE : FOUND_END;
}

static bool skip_pixels(GifFileType *gif)
{
    GifByteType *block;
    if (!DGifGetCode(gif, &(int){0}, &block))
        return false;
    while (block)
        if (!DGifGetCodeNext(gif, &block))
            return false;
    return true;
}

// Lays the frame's colours over those of the frames before. Returns whether any has changed.
static bool take_palette(const GifFileType *gif, uint32_t palette[PALETTE_CAPACITY], int *size)
{
    const ColorMapObject *colors = gif->Image.ColorMap ? gif->Image.ColorMap : gif->SColorMap;
    bool changed = false;
    for (int i = 0; colors && i < colors->ColorCount; i++) {
        const GifColorType *entry = &colors->Colors[i];
        uint32_t color = color_of(255, entry->Red, entry->Green, entry->Blue);
        changed |= palette[i] && palette[i] != color;
        palette[i] = color;
        *size = MAX(*size, i + 1);
    }
    return changed;
}

// What a file holds, found without unpacking it, so that a size past the limits costs nothing.
static bool survey(GifFileType *gif, struct picture_header *header, GError **error)
{
    int width = gif->SWidth, height = gif->SHeight, frame_count = 0, palette_size = 0;
    uint32_t palette[PALETTE_CAPACITY] = {};
    bool shares_palette = true;
    GraphicsControlBlock control;
    enum found found;
    while ((found = find_frame(gif, &control)) == FOUND_FRAME && skip_pixels(gif)) {
        if (!gif->Image.ColorMap && !gif->SColorMap)
            return reject(error, D_GIF_ERR_NO_COLOR_MAP);
        frame_count++;
        width = MAX(width, gif->Image.Left + gif->Image.Width);
        height = MAX(height, gif->Image.Top + gif->Image.Height);
        shares_palette &= !take_palette(gif, palette, &palette_size);
    }
    if (found != FOUND_END || frame_count == 0)
        return reject(error, gif->Error);
    if (!encoded_header(header, width, height, error))
        return false;
    header->frame_count = frame_count;
    // Indices mean something only while all frames share one palette.
    header->palette_size = shares_palette ? palette_size : 0;
    memcpy(header->palette, palette, sizeof palette);
    return true;
}

static size_t row_start(const struct image *image, const GifImageDesc *area, int y)
{
    return (size_t)(area->Top + y) * (size_t)image->size[X] + (size_t)area->Left;
}

static void draw_row(struct image *canvas, size_t at, const GifPixelType *row, int width,
                     int transparent_index)
{
    for (int x = 0; x < width; x++, at++) {
        bool clear = row[x] == transparent_index;
        if (clear && color_alpha(canvas->pixels[at]) > 0)
            continue;
        canvas->pixels[at] = color_with_alpha(canvas->palette[row[x]], clear ? 0 : 255);
        if (canvas->indices)
            canvas->indices[at] = row[x];
    }
}

static bool draw(GifFileType *gif, struct image *canvas, int transparent_index)
{
    static const struct pass {
        int first, step;
    } plain[] = {{0, 1}, {}}, interlaced[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}, {}};
    const GifImageDesc *area = &gif->Image;
    if (area->Width == 0 || area->Height == 0)
        return skip_pixels(gif);
    g_autofree GifPixelType *row = g_malloc((size_t)area->Width);
    for (const struct pass *pass = area->Interlace ? interlaced : plain; pass->step; pass++)
        for (int y = pass->first; y < area->Height; y += pass->step) {
            if (!DGifGetLine(gif, row, area->Width))
                return false;
            draw_row(canvas, row_start(canvas, area, y), row, area->Width, transparent_index);
        }
    return true;
}

static void erase(struct image *canvas, const GifImageDesc *area)
{
    for (int y = 0; y < area->Height; y++)
        memset(canvas->pixels + row_start(canvas, area, y), 0,
               (size_t)area->Width * sizeof *canvas->pixels);
}

// Each frame starts out as what the one before left behind.
static bool play_frame(GifFileType *gif, const struct profile *profile, struct image *canvas,
                       struct sink *sink, GError **error)
{
    GraphicsControlBlock control;
    if (find_frame(gif, &control) != FOUND_FRAME)
        return reject(error, gif->Error);
    int color_count = 0;
    take_palette(gif, canvas->palette, &color_count);
    profile_apply(profile, canvas->palette, (size_t)color_count);
    IMAGE_SCOPED struct image *before = nullptr;
    if (control.DisposalMode == DISPOSE_PREVIOUS) {
        before = image_create_like(canvas, 1, canvas->indices, error);
        if (!before)
            return false;
        image_put_frame(before, 0, canvas);
    }
    if (!draw(gif, canvas, control.TransparentColor))
        return reject(error, gif->Error);
    sink->add_frame(sink, animation_delay_ms(control.DelayTime * 10));
    if (before)
        image_put_frame(canvas, 0, before);
    else if (control.DisposalMode == DISPOSE_BACKGROUND)
        erase(canvas, &gif->Image);
    return true;
}

static bool decode(const struct encoded *file, struct sink *sink, GError **error)
{
    g_autoptr(GByteArray) icc = g_byte_array_new();
    struct gif_source source = {.file = file, .profile = icc};
    struct picture_header header = {};
    GifFileType *gif = open_gif(&source, error);
    bool surveyed = gif && survey(gif, &header, error);
    DGifCloseFile(gif, nullptr);
    if (!surveyed)
        return false;
    PROFILE_SCOPED struct profile *profile =
        profile_create(icc->data, icc->len, PROFILE_COLORS, sink);
    profile_apply(profile, header.palette, (size_t)header.palette_size);
    struct image *canvas = sink->begin(sink, &header, error);
    if (!canvas)
        return false;
    source = (struct gif_source){.file = file};
    gif = open_gif(&source, error);
    bool whole = gif != nullptr;
    for (int frame = 0; whole && frame < header.frame_count; frame++)
        whole = play_frame(gif, profile, canvas, sink, error);
    DGifCloseFile(gif, nullptr);
    return whole;
}

const struct codec gif_codec = {.decode = decode};
