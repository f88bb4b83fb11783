#include "source/resample.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/ratio.h"

typedef float channels __attribute__((vector_size(4 * sizeof(float)), aligned(sizeof(float))));
typedef int32_t whole_channels __attribute__((vector_size(4 * sizeof(int32_t))));

struct tap {
    int source;
    float weight;
};

// For each wanted pixel along one axis, `width` source pixels and how much each counts.
struct filter {
    int width;
    struct tap *taps;
};

static bool filter_init_nearest(struct filter *filter, int source_size,
                                const struct resample_axis *axis, GError **error)
{
    filter->width = 1;
    filter->taps = memory_allocate((uint64_t)axis->count * sizeof *filter->taps, error);
    for (int i = 0; filter->taps && i < axis->count; i++)
        filter->taps[i] = (struct tap){
            .source = resample_nearest(axis->first + i, axis->scaled_size, source_size),
            .weight = 1,
        };
    return filter->taps != nullptr;
}

static bool filter_init(struct filter *filter, int source_size, const struct resample_axis *axis,
                        bool smooth, GError **error)
{
    if (!smooth)
        return filter_init_nearest(filter, source_size, axis, error);
    // Linear interpolation is the average over a box of one source pixel, so one rule serves both.
    double step = (double)source_size / axis->scaled_size, box = MAX(step, 1);
    filter->width = (int)ceil(box) + (source_size % axis->scaled_size != 0);
    struct tap *tap = filter->taps =
        memory_allocate((uint64_t)axis->count * (uint64_t)filter->width * sizeof *tap, error);
    for (int i = axis->first; tap && i < axis->first + axis->count; i++) {
        double start = (i + 0.5) * step - box / 2;
        int first = (int)floor(start);
        for (int source = first; source < first + filter->width; source++) {
            double overlap = MIN(source + 1, start + box) - MAX(source, start);
            *tap++ = (struct tap){
                .source = axis->wraps ? (int)floor_modulo(source, source_size)
                                      : CLAMP(source, 0, source_size - 1),
                .weight = (float)(MAX(overlap, 0) / box),
            };
        }
    }
    return filter->taps != nullptr;
}

static channels unpack(uint32_t pixel)
{
    whole_channels shifted =
        ((whole_channels){} + (int32_t)pixel) & (whole_channels){0xff, 0xff00, 0xff0000, 0};
    shifted[3] = (int32_t)color_alpha(pixel);
    return __builtin_convertvector(shifted, channels) * (channels){1, 0x1p-8F, 0x1p-16F, 1};
}

static uint32_t pack(channels value)
{
    whole_channels rounded = __builtin_convertvector(value + 0.5F, whole_channels);
    return color_of((uint32_t)rounded[3], (uint32_t)rounded[2], (uint32_t)rounded[1],
                    (uint32_t)rounded[0]);
}

// The last two source rows, scaled sideways. Neighbouring rows of the result share no more.
struct row_cache {
    channels *rows[2];
    const uint32_t *sources[2];
    int newest;
};

static const channels *scaled_row(struct row_cache *cache, const uint32_t *source,
                                  const struct filter *filter, int count)
{
    if (cache->sources[cache->newest] != source)
        cache->newest = !cache->newest;
    channels *row = cache->rows[cache->newest];
    if (cache->sources[cache->newest] == source)
        return row;
    cache->sources[cache->newest] = source;
    const struct tap *tap = filter->taps;
    for (int x = 0; x < count; x++) {
        channels sum = {};
        for (int i = 0; i < filter->width; i++, tap++)
            sum += unpack(source[tap->source]) * tap->weight;
        row[x] = sum;
    }
    return row;
}

static void resample_frames(const struct image *source, struct image *result,
                            const struct filter filters[AXES], channels *work)
{
    int width = result->size[X];
    struct row_cache cache = {.rows = {work + width, work + 2 * (size_t)width}};
    uint32_t *next = result->pixels;
    for (int frame = 0; frame < source->frame_count; frame++) {
        const uint32_t *pixels = source->pixels + (size_t)frame * image_frame_pixels(source);
        const struct tap *tap = filters[Y].taps;
        for (int y = 0; y < result->size[Y]; y++) {
            memset(work, 0, (size_t)width * sizeof *work);
            for (int i = 0; i < filters[Y].width; i++, tap++) {
                if (tap->weight <= 0)
                    continue;
                const channels *row = scaled_row(
                    &cache, pixels + (ptrdiff_t)tap->source * source->size[X], &filters[X], width);
                for (int x = 0; x < width; x++)
                    work[x] += row[x] * tap->weight;
            }
            for (int x = 0; x < width; x++)
                *next++ = pack(work[x]);
        }
    }
}

struct image *resample(const struct image *source, const struct resample_axis axes[AXES],
                       bool smooth, GError **error)
{
    struct image *result =
        image_create(axes[X].count, axes[Y].count, source->frame_count, false, error);
    struct filter filters[AXES] = {};
    MEMORY_SCOPED channels *work = nullptr;
    if (result && filter_init(&filters[X], source->size[X], &axes[X], smooth, error) &&
        filter_init(&filters[Y], source->size[Y], &axes[Y], smooth, error))
        work = memory_allocate(3 * sizeof *work * (uint64_t)axes[X].count, error);
    if (work)
        resample_frames(source, result, filters, work);
    else
        g_clear_pointer(&result, image_destroy);
    memory_free(filters[X].taps);
    memory_free(filters[Y].taps);
    return result;
}
