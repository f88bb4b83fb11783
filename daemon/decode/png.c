#include <png.h>
#include <string.h>

#include "decode/encoded.h"

struct png_reader {
    const struct encoded *file;
    size_t position;
    struct image *image;
    GError **error;
};

static void on_error(png_structp png, png_const_charp message)
{
    const struct png_reader *reader = png_get_error_ptr(png);
    encoded_reject(reader->error, "PNG", message);
    png_longjmp(png, 1);
}

// Warnings are about chunks that are not used here, such as colour profiles.
static void on_warning(G_GNUC_UNUSED png_structp png, G_GNUC_UNUSED png_const_charp message)
{
}

static void read_bytes(png_structp png, png_bytep into, size_t count)
{
    struct png_reader *reader = png_get_io_ptr(png);
    if (count > reader->file->size - reader->position)
        png_error(png, "it ends early");
    memcpy(into, reader->file->data + reader->position, count);
    reader->position += count;
}

static void look_up_palette(png_structp png, png_infop info, struct image *image)
{
    png_colorp colors = NULL;
    png_bytep alphas = NULL;
    int alpha_count = 0;
    png_get_PLTE(png, info, &colors, &image->palette_size);
    png_get_tRNS(png, info, &alphas, &alpha_count, NULL);
    for (int i = 0; i < image->palette_size; i++)
        image->palette[i] = color_of(i < alpha_count ? alphas[i] : 255, colors[i].red,
                                     colors[i].green, colors[i].blue);
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++) {
        if (image->indices[i] >= image->palette_size)
            png_error(png, "a pixel's index lies past the end of the palette");
        image->pixels[i] = image->palette[image->indices[i]];
    }
}

static bool read_png(png_structp png, png_infop info, struct png_reader *reader)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, reader, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // image_create has the message
    png_read_info(png, info);
    bool indexed = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
    struct image *image = reader->image = image_create(
        png_get_image_width(png, info), png_get_image_height(png, info), 1, indexed, reader->error);
    if (!image)
        return false;

    if (memmem(reader->file->data, reader->position, "\0\0\0\10acTL", 8))
        image->warning = "is an animated PNG, of which one frame shows; save it as WebP or GIF";
    if (indexed) {
        png_set_packing(png);
    } else {
        png_set_expand(png);
        png_set_scale_16(png);
        png_set_gray_to_rgb(png);
        png_set_bgr(png);
        png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    }
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (size_t at = 0; at < image_pixel_count(image); at += (size_t)image->size[X])
            png_read_row(png, indexed ? image->indices + at : (png_bytep)(image->pixels + at),
                         NULL);
    png_read_end(png, NULL);
    if (indexed)
        look_up_palette(png, info, image);
    return true;
}

struct image *decode_png(const struct encoded *file, GError **error)
{
    struct png_reader reader = {.file = file, .error = error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (!(info ? read_png(png, info, &reader) : fail(error, "out of memory")))
        g_clear_pointer(&reader.image, image_destroy);
    png_destroy_read_struct(&png, &info, NULL);
    return reader.image;
}
