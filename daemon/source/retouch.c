#include "source/retouch.h"

#include <string.h>

#include "base/memory.h"

static bool uses_only_indices_0_and_255(const struct image *mask)
{
    size_t count = image_frame_pixels(mask);
    for (size_t i = 0; mask->indices && i < count; i++)
        if (mask->indices[i] != 0 && mask->indices[i] != 255)
            return false;
    return mask->indices && memchr(mask->indices, 0, count) && memchr(mask->indices, 255, count);
}

// Dark is opaque. Where the mask is itself transparent, it counts as white.
static uint32_t alpha_of_mask_pixel(uint32_t pixel)
{
    uint32_t grey = (299 * color_channel(pixel, 2) + 587 * color_channel(pixel, 1) +
                     114 * color_channel(pixel, 0) + 500) /
                    1000;
    return ((255 - grey) * color_alpha(pixel) + 127) / 255;
}

bool retouch_mask(struct image *image, const struct image *mask, GError **error)
{
    if (mask->size[X] != image->size[X] || mask->size[Y] != image->size[Y])
        return fail(error, "is %dx%d, but its picture is %dx%d; they must be the same size",
                    mask->size[X], mask->size[Y], image->size[X], image->size[Y]);
    bool by_index = uses_only_indices_0_and_255(mask);
    uint32_t *pixel = image->pixels;
    for (int frame = 0; frame < image->frame_count; frame++)
        for (size_t i = 0, count = image_frame_pixels(image); i < count; i++, pixel++)
            *pixel = color_with_alpha(*pixel, by_index ? 255U - mask->indices[i]
                                                       : alpha_of_mask_pixel(mask->pixels[i]));
    return true;
}

bool retouch_clear_color(struct image *image, uint32_t color)
{
    bool found = false;
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++)
        if (((image->pixels[i] ^ color) & COLOR_RGB_BITS) == 0) {
            image->pixels[i] &= COLOR_RGB_BITS;
            found = true;
        }
    return found;
}

bool retouch_clear_index(struct image *image, int index)
{
    bool found = false;
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++)
        if (image->indices[i] == index) {
            image->pixels[i] &= COLOR_RGB_BITS;
            found = true;
        }
    return found;
}

bool retouch_palette(struct image *image, const uint32_t *colors, int count, GError **error)
{
    for (size_t i = 0, total = image_pixel_count(image); i < total; i++) {
        uint32_t alpha = color_alpha(image->pixels[i]);
        if (image->indices[i] < count)
            image->pixels[i] = color_with_alpha(colors[image->indices[i]], alpha);
        else if (alpha > 0)
            return fail(error, "uses index %d, but the scene's palette has only %d colours",
                        image->indices[i], count);
    }
    memcpy(image->palette, colors, (size_t)count * sizeof *colors);
    image->palette_size = count;
    return true;
}

static void stack_frames(void *to, const void *from, const struct image *cut, size_t pixel_size)
{
    size_t row_bytes = (size_t)cut->size[X] * pixel_size;
    size_t frames = (size_t)cut->frame_count, rows = (size_t)cut->size[Y];
    for (size_t y = 0; y < rows; y++)
        for (size_t frame = 0; frame < frames; frame++)
            memcpy((char *)to + (frame * rows + y) * row_bytes,
                   (const char *)from + (y * frames + frame) * row_bytes, row_bytes);
}

bool retouch_cut_frames(struct image *image, int count, GError **error)
{
    int width = image_whole_pixels(image->natural_size[X]);
    if (width % count != 0)
        return fail(error, "the picture is %d pixels wide, which does not divide into %d frames",
                    width, count);
    IMAGE_SCOPED struct image *cut =
        image_create(image->size[X] / count, image->size[Y], count, image->indices, error);
    if (!cut)
        return false;
    stack_frames(cut->pixels, image->pixels, cut, sizeof *image->pixels);
    if (image->indices)
        stack_frames(cut->indices, image->indices, cut, sizeof *image->indices);
    memory_free(image->pixels);
    memory_free(image->indices);
    image->pixels = g_steal_pointer(&cut->pixels);
    image->indices = g_steal_pointer(&cut->indices);
    image->size[X] /= count;
    image->natural_size[X] /= count;
    image->frame_count = count;
    return true;
}
