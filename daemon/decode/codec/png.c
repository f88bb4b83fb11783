// With libpng's progressive reader, which does not ask for more than the pixels need.
#include <png.h>
#include <string.h>

#include "decode/codec/exif.h"
#include "decode/codec/profile.h"

#define SIGNATURE_BYTES 8
#define CHUNK_HEAD_BYTES 8
#define CHUNK_CRC_BYTES 4
#define INTERLACE_PASSES 7

struct png_reader {
    struct sink *sink;
    GError **error;

    size_t end_of_pixels; // in the file
    int orientation;
    bool is_animated;
    const uint8_t *profile_chunk;
    size_t profile_chunk_size;

    struct profile *profile;
    struct image *canvas;
};

static void on_error(png_structp png, png_const_charp message)
{
    const struct png_reader *reader = png_get_error_ptr(png);
    encoded_reject(reader->error, "PNG", message);
    png_longjmp(png, 1);
}

// Warnings are about chunks that are not used here, or a profile that read_profile will miss.
static void on_warning([[maybe_unused]] png_structp png, [[maybe_unused]] png_const_charp message)
{
}

// The orientation may come after the pixels, and is needed before them.
static void survey_chunks(const struct encoded *file, struct png_reader *reader)
{
    bool has_pixels = false, is_past_pixels = false;
    reader->end_of_pixels = file->size;
    for (size_t at = SIGNATURE_BYTES; at + CHUNK_HEAD_BYTES <= file->size;) {
        const uint8_t *type = file->data + at + 4, *contents = file->data + at + CHUNK_HEAD_BYTES;
        size_t size = MIN(png_get_uint_32(file->data + at), file->size - at - CHUNK_HEAD_BYTES);
        at = MIN(at + CHUNK_HEAD_BYTES + size + CHUNK_CRC_BYTES, file->size);
        if (memcmp(type, "IEND", 4) == 0)
            return;
        bool is_pixels = memcmp(type, "IDAT", 4) == 0;
        is_past_pixels |= has_pixels && !is_pixels;
        has_pixels |= is_pixels;
        if (is_pixels && !is_past_pixels)
            reader->end_of_pixels = at;
        if (memcmp(type, "iCCP", 4) == 0) {
            reader->profile_chunk = contents;
            reader->profile_chunk_size = size;
        }
        if (memcmp(type, "eXIf", 4) == 0)
            reader->orientation = exif_orientation(contents, size);
        reader->is_animated |= memcmp(type, "acTL", 4) == 0;
    }
}

static void read_palette(png_structp png, png_infop info, struct picture_header *header)
{
    png_colorp colors = nullptr;
    png_bytep alphas = nullptr;
    int alpha_count = 0;
    png_get_PLTE(png, info, &colors, &header->palette_size);
    png_get_tRNS(png, info, &alphas, &alpha_count, nullptr);
    for (int i = 0; i < header->palette_size; i++)
        header->palette[i] = color_of(i < alpha_count ? alphas[i] : 255, colors[i].red,
                                      colors[i].green, colors[i].blue);
}

static struct profile *read_profile(png_structp png, png_infop info,
                                    const struct png_reader *reader)
{
    png_bytep data = nullptr;
    png_uint_32 size = 0;
    if (png_get_iCCP(png, info, &(png_charp){nullptr}, &(int){0}, &data, &size))
        return profile_create(data, size, PROFILE_COLORS, reader->sink);
    // If libpng has dropped one, the packed chunk gets the warning of any unusable profile.
    return profile_create(reader->profile_chunk, reader->profile_chunk_size, PROFILE_COLORS,
                          reader->sink);
}

// They are not used, and libpng drops the profile if one of them is wrong or at odds with it.
static void ignore_other_color_chunks(png_structp png)
{
    static const png_byte names[] = "cHRM\0gAMA\0sRGB";
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, names, sizeof names / sizeof "name");
}

static void on_info(png_structp png, png_infop info)
{
    struct png_reader *reader = png_get_progressive_ptr(png);
    struct picture_header header;
    if (!encoded_header(&header, png_get_image_width(png, info), png_get_image_height(png, info),
                        reader->error))
        png_longjmp(png, 1);
    encoded_orient(&header, reader->orientation);
    reader->profile = read_profile(png, info, reader);
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
        read_palette(png, info, &header);
        profile_apply(reader->profile, header.palette, (size_t)header.palette_size);
        header.has_only_indices = true;
        png_set_packing(png);
    } else {
        png_set_expand(png);
        png_set_scale_16(png);
        png_set_gray_to_rgb(png);
        png_set_bgr(png);
        png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    }
    png_set_interlace_handling(png);
    png_read_update_info(png, info);
    reader->canvas = reader->sink->begin(reader->sink, &header, reader->error);
    if (!reader->canvas)
        png_longjmp(png, 1);
}

static void on_row(png_structp png, png_bytep row, png_uint_32 y, [[maybe_unused]] int pass)
{
    const struct image *canvas = ((const struct png_reader *)png_get_progressive_ptr(png))->canvas;
    size_t at = (size_t)y * (size_t)canvas->size[X];
    png_progressive_combine_row(
        png, canvas->indices ? canvas->indices + at : (png_bytep)(canvas->pixels + at), row);
}

static bool has_all_rows(png_structp png, png_infop info)
{
    if (png_get_interlace_type(png, info) != PNG_INTERLACE_NONE)
        return png_get_current_pass_number(png) >= INTERLACE_PASSES;
    return png_get_current_row_number(png) >= png_get_image_height(png, info);
}

static void check_indices(png_structp png, const struct image *image)
{
    uint8_t highest = 0;
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++)
        highest = MAX(highest, image->indices[i]);
    if (highest >= image->palette_size)
        png_error(png, "a pixel's index lies past the end of the palette");
}

static bool read_png(png_structp png, png_infop info, const struct encoded *file,
                     struct png_reader *reader)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_progressive_read_fn(png, reader, on_info, on_row, nullptr);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // encoded_header has the message
    ignore_other_color_chunks(png);
    png_process_data(png, info, (png_bytep)file->data, reader->end_of_pixels);
    struct image *canvas = reader->canvas;
    if (!canvas || !has_all_rows(png, info))
        png_error(png, "it ends early");
    if (canvas->indices)
        check_indices(png, canvas);
    else
        profile_apply(reader->profile, canvas->pixels, image_pixel_count(canvas));
    if (reader->is_animated)
        reader->sink->note(reader->sink, DECODER_WARNING,
                           "is an animated PNG, of which one frame shows; save it as WebP or GIF");
    reader->sink->add_frame(reader->sink, 0);
    return true;
}

static bool decode(const struct encoded *file, struct sink *sink, GError **error)
{
    struct png_reader reader = {.sink = sink, .error = error};
    survey_chunks(file, &reader);
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool decoded = info ? read_png(png, info, file, &reader) : fail(error, "out of memory");
    png_destroy_read_struct(&png, &info, nullptr);
    profile_destroy(reader.profile);
    return decoded;
}

const struct codec png_codec = {.decode = decode};
