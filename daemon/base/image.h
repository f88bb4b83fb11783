// A decoded picture, whatever it came from.
#pragma once

#include <math.h>

#include "base/error.h"
#include "base/pixel.h"

#define IMAGE_MAX_SIDE 65535
#define IMAGE_MAX_PIXELS 128'000'000

struct image {
    int size[AXES];            // of one frame, as it is held here
    double natural_size[AXES]; // as the file states it, which differs after a size hint. Only an
                               // SVG's has fractions
    int frame_count;
    int *delays_ms;   // one for each frame of an animation; otherwise null
    uint32_t *pixels; // sRGB with straight alpha, frame after frame
    uint8_t *indices; // the same pixels in an indexed picture; otherwise null
    uint32_t palette[PALETTE_CAPACITY];
    int palette_size;
    bool is_photo;  // by its format, whatever its colours
    bool is_scaled; // to what a texture shows of it, and premultiplied
};

// A clear image. Fails on a size past the limits, before any memory is asked for.
struct image *image_create(int64_t width, int64_t height, int frame_count, bool indexed,
                           GError **error);
// The same, with all that is known of the model but its frames.
struct image *image_create_like(const struct image *model, int frame_count, bool indexed,
                                GError **error);
bool image_check_size(int64_t width, int64_t height, GError **error);
void image_destroy(struct image *image);
// Copies an image of one frame, and of the same size, into a frame of another.
void image_put_frame(struct image *image, int number, const struct image *frame);
// Gives each pixel the colour of its index.
void image_look_up(struct image *image);
// For pixels that a library has left premultiplied.
void image_unpremultiply(struct image *image);

// Of a natural size.
static inline int image_whole_pixels(double size)
{
    return (int)lround(CLAMP(size, 1, INT_MAX));
}

static inline size_t image_frame_pixels(const struct image *image)
{
    return (size_t)image->size[X] * (size_t)image->size[Y];
}

static inline size_t image_pixel_count(const struct image *image)
{
    return image_frame_pixels(image) * (size_t)image->frame_count;
}

static inline void image_destroy_at(struct image **image)
{
    image_destroy(*image);
}
#define IMAGE_SCOPED __attribute__((cleanup(image_destroy_at)))
