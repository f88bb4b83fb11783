#include "source/sampler.h"

#include <string.h>

#include "base/memory.h"
#include "source/resample.h"

// A short period is stored several times over, so that drawing it takes few and long segments.
#define MIN_STORED_PERIOD 512
#define OUTSIDE (-1)

struct sampler {
    int size[AXES];           // of the bitmap
    ptrdiff_t *offsets[AXES]; // into a frame, for each of the bitmap's columns and rows; or OUTSIDE
    enum bitmap_format format;
    uint32_t *rows; // two: the one being sampled, and the one before
};

static bool map_axis(struct sampler *sampler, enum axis axis, const struct image *image,
                     const struct layout *layouts, const struct rotation *rotation, GError **error)
{
    enum axis source = rotation->source[axis];
    const struct layout *layout = &layouts[source];
    int size = layout->size;
    if (axis == X && layout->period < MIN_STORED_PERIOD)
        size = (MIN_STORED_PERIOD / layout->period + 1) * layout->period;
    sampler->size[axis] = size;
    sampler->offsets[axis] = memory_allocate((uint64_t)size * sizeof(ptrdiff_t), error);
    for (int i = 0; sampler->offsets[axis] && i < size; i++) {
        int in_box =
            rotation->flipped[axis] ? layout->size - 1 - i % layout->period : i % layout->period;
        int64_t in_picture = in_box - layout->picture_start;
        bool outside = in_box < 0 || in_box >= layout->size || in_picture < 0 ||
                       in_picture >= layout->picture_size;
        int nearest = resample_nearest(in_picture, layout->picture_size, image->size[source]);
        sampler->offsets[axis][i] =
            outside ? OUTSIDE : (ptrdiff_t)nearest * (source == X ? 1 : image->size[X]);
    }
    return sampler->offsets[axis] != nullptr;
}

static void sample_row(const struct sampler *sampler, const uint32_t *frame, int y, uint32_t *row)
{
    uint32_t clear = sampler->format == BITMAP_RGB ? COLOR_CLEAR : INDEX_CLEAR;
    ptrdiff_t start = sampler->offsets[Y][y];
    const ptrdiff_t *columns = sampler->offsets[X];
    for (int x = 0, width = sampler->size[X]; x < width; x++)
        row[x] = start == OUTSIDE || columns[x] == OUTSIDE ? clear : frame[start + columns[x]];
}

static bool add_rows(struct bitmap *bitmap, const struct sampler *sampler, const uint32_t *frame,
                     GError **error)
{
    uint32_t *waiting = sampler->rows, *next = sampler->rows + bitmap->width;
    int first = 0;
    sample_row(sampler, frame, 0, waiting);
    for (int y = 1; y < bitmap->height; y++) {
        if (sampler->offsets[Y][y] == sampler->offsets[Y][y - 1])
            continue;
        sample_row(sampler, frame, y, next);
        if (memcmp(waiting, next, (size_t)bitmap->width * sizeof *next) == 0)
            continue;
        if (!bitmap_add_row(bitmap, waiting, y - first, error))
            return false;
        uint32_t *added = waiting;
        waiting = next;
        next = added;
        first = y;
    }
    return bitmap_add_row(bitmap, waiting, bitmap->height - first, error);
}

static bool make_bitmaps(struct bitmap **bitmaps, const struct sampler *sampler,
                         const struct image *image, GError **error)
{
    int different_rows = 1;
    for (int y = 1; y < sampler->size[Y]; y++)
        different_rows += sampler->offsets[Y][y] != sampler->offsets[Y][y - 1];
    for (int i = 0; i < image->frame_count; i++) {
        bitmaps[i] = bitmap_create(sampler->size[X], sampler->size[Y], sampler->format,
                                   different_rows, error);
        const uint32_t *frame = image->pixels + (size_t)i * image_frame_pixels(image);
        if (!bitmaps[i] || !add_rows(bitmaps[i], sampler, frame, error))
            return false;
        bitmap_seal(bitmaps[i]);
    }
    return true;
}

bool sampler_make_bitmaps(struct bitmap **bitmaps, const struct image *image,
                          enum bitmap_format format, const struct layout layout[AXES],
                          const struct rotation *rotation, GError **error)
{
    struct sampler sampler = {.format = format};
    bool made =
        map_axis(&sampler, X, image, layout, rotation, error) &&
        map_axis(&sampler, Y, image, layout, rotation, error) &&
        (sampler.rows = memory_allocate(2 * sizeof(uint32_t) * (uint64_t)sampler.size[X], error)) &&
        make_bitmaps(bitmaps, &sampler, image, error);
    memory_free(sampler.offsets[X]);
    memory_free(sampler.offsets[Y]);
    memory_free(sampler.rows);
    return made;
}
