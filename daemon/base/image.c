#include "base/image.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"

bool image_check_size(int64_t width, int64_t height, GError **error)
{
    if (width < 1 || height < 1)
        return fail(error, "has no pixels");
    if (width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE || width * height > IMAGE_MAX_PIXELS)
        return fail(error,
                    "is %" PRId64 "x%" PRId64
                    ", past the limit of %d pixels a side and %d megapixels",
                    width, height, IMAGE_MAX_SIDE, IMAGE_MAX_PIXELS / 1'000'000);
    return true;
}

struct image *image_create(int64_t width, int64_t height, int frame_count, bool indexed,
                           GError **error)
{
    if (!image_check_size(width, height, error))
        return nullptr;
    struct image *image = g_new0(struct image, 1);
    image->natural_size[X] = image->size[X] = (int)width;
    image->natural_size[Y] = image->size[Y] = (int)height;
    image->frame_count = frame_count;
    uint64_t count = (uint64_t)(width * height * frame_count);
    image->pixels = memory_allocate(count * sizeof *image->pixels, error);
    if (image->pixels && indexed)
        image->indices = memory_allocate(count, error);
    if (!image->pixels || (indexed && !image->indices)) {
        image_destroy(image);
        return nullptr;
    }
    if (frame_count > 1)
        image->delays_ms = g_new0(int, frame_count);
    return image;
}

struct image *image_create_like(const struct image *model, int frame_count, bool indexed,
                                GError **error)
{
    struct image *image = image_create(model->size[X], model->size[Y], frame_count, indexed, error);
    if (!image)
        return nullptr;
    const struct image own = *image;
    *image = *model;
    image->frame_count = frame_count;
    image->delays_ms = own.delays_ms;
    image->pixels = own.pixels;
    image->indices = own.indices;
    return image;
}

void image_destroy(struct image *image)
{
    if (!image)
        return;
    memory_free(image->pixels);
    memory_free(image->indices);
    g_free(image->delays_ms);
    g_free(image);
}

void image_put_frame(struct image *image, int number, const struct image *frame)
{
    size_t count = image_frame_pixels(image), start = (size_t)number * count;
    g_assert(count == image_frame_pixels(frame) && number < image->frame_count);
    memcpy(image->pixels + start, frame->pixels, count * sizeof *frame->pixels);
    if (image->indices)
        memcpy(image->indices + start, frame->indices, count);
}

void image_look_up(struct image *image)
{
    const uint8_t *indices = image->indices;
    uint32_t *pixels = image->pixels;
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++)
        pixels[i] = image->palette[indices[i]];
}

void image_unpremultiply(struct image *image)
{
    // Rounded so that premultiplying again gives back the same values.
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++) {
        uint32_t pixel = image->pixels[i], alpha = color_alpha(pixel), straight = alpha << 24;
        if (alpha == 0 || alpha == 255)
            continue;
        for (int channel = 0; channel < 3; channel++)
            straight |= MIN(255, (color_channel(pixel, channel) * 255 + alpha / 2) / alpha)
                        << (8 * channel);
        image->pixels[i] = straight;
    }
}
