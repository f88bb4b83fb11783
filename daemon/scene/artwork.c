#include "scene/artwork.h"

#include <string.h>

#include "art/resample.h"
#include "scene/sampler.h"

// Opacity is held to millionths, so that a pixel is rounded only once.
#define FULL_OPACITY 1000000

static uint64_t in_millionths(struct ratio opacity)
{
    return (uint64_t)ratio_round(ratio_times(opacity, FULL_OPACITY));
}

static uint32_t premultiply(uint32_t color, uint64_t opacity)
{
    const uint64_t whole = UINT64_C(255) * FULL_OPACITY;
    uint64_t share = color_alpha(color) * opacity;
    if (share == whole || share == 0)
        return share ? color : COLOR_CLEAR;
    uint32_t result = 0;
    for (int channel = 0; channel < 4; channel++)
        result |=
            (uint32_t)((color_channel(color | COLOR_BLACK, channel) * share + whole / 2) / whole)
            << (8 * channel);
    return result;
}

static void convert_to_inks(struct image *image, const struct treatment *treatment)
{
    bool cycles[PALETTE_CAPACITY] = {false};
    for (guint i = 0; treatment->cycles && i < treatment->cycles->len; i++) {
        const struct cycle *cycle = &g_array_index(treatment->cycles, struct cycle, i);
        for (int index = cycle->first; index <= cycle->last; index++)
            cycles[index] = true;
    }
    uint64_t opacity = in_millionths(treatment->opacity);
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++) {
        uint32_t ink = premultiply(image->pixels[i], opacity);
        if (treatment->cycles && ink != COLOR_CLEAR && cycles[image->indices[i]])
            ink = ink_cycling(image->indices[i], color_alpha(image->pixels[i]));
        image->pixels[i] = ink;
    }
}

static bool scales_smoothly(const struct image *image, const struct treatment *treatment,
                            const struct layout layout[AXES])
{
    int growth[AXES] = {layout[X].picture_size - image->size[X],
                        layout[Y].picture_size - image->size[Y]};
    if (treatment->cycles || (growth[X] == 0 && growth[Y] == 0))
        return false;
    if (treatment->filter != FILTER_AUTO)
        return treatment->filter == FILTER_SMOOTH;
    return growth[X] < 0 || growth[Y] < 0 ||
           !(image->indices || inks_add_image(&(struct inks){0}, image));
}

// Scales only what the box shows, and changes the layout to suit the result.
static struct image *scale_smoothly(const struct image *image, struct layout layout[AXES],
                                    GError **error)
{
    struct resample_axis axes[AXES];
    for (int axis = X; axis < AXES; axis++) {
        struct layout *side = &layout[axis];
        int first = MAX(-side->picture_start, 0);
        axes[axis] = (struct resample_axis){
            side->picture_size, first,
            MIN(side->picture_size, side->size - side->picture_start) - first,
            layout_is_seamless(side)};
        side->picture_start = MAX(side->picture_start, 0);
        side->picture_size = axes[axis].count;
    }
    struct image *scaled = resample(image, axes, error);
    if (!scaled)
        g_prefix_error(error, "once scaled, it ");
    return scaled;
}

static bool has_translucent_pixel(const struct image *image)
{
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++)
        if (ink_alpha(image->pixels[i]) - 1 < 254)
            return true;
    return false;
}

static bool make_bitmaps(struct artwork *artwork, struct image *image, const struct layout *layout,
                         const struct workshop *workshop, GError **error)
{
    artwork->soft = artwork->soft || has_translucent_pixel(image) ||
                    (artwork->cycles && in_millionths(artwork->opacity) < FULL_OPACITY);
    bool wanted =
        artwork->cycles || (!artwork->soft && workshop->color_mode != COLOR_MODE_TRUECOLOR);
    enum bitmap_format format = BITMAP_RGB;
    if (wanted && inks_add_image(&artwork->inks, image)) {
        format = artwork->soft ? BITMAP_INDEXED_SOFT : BITMAP_INDEXED;
        inks_number_image(&artwork->inks, image);
    } else if (artwork->cycles) {
        return fail(error, "cycles, so it can have only %d pairs of a colour and an alpha",
                    PALETTE_CAPACITY);
    } else if (wanted && workshop->color_mode == COLOR_MODE_INDEXED) {
        artwork->color_count = inks_count_opaque(image);
    }
    return sampler_make_bitmaps(artwork->frames, image, format, layout, &workshop->screen->rotation,
                                error);
}

// An animation's beat is a millisecond, and a sprite sheet's is a frame.
static void set_timing(struct artwork *artwork, const struct image *image,
                       const struct treatment *treatment, struct ratio ticks_per_second)
{
    struct ratio beats_per_second = image->delays_ms ? ratio_of(1000, 1) : treatment->fps;
    artwork->tempo =
        image->frame_count > 1 ? ratio_divide(beats_per_second, ticks_per_second) : ratio_of(0, 1);
    int64_t beats = 0;
    for (int i = 0; i < image->frame_count; i++)
        artwork->frame_ends[i] = beats += image->delays_ms ? image->delays_ms[i] : 1;
    artwork->cycles = treatment->cycles ? g_array_copy(treatment->cycles) : NULL;
    for (guint i = 0; artwork->cycles && i < artwork->cycles->len; i++) {
        struct cycle *cycle = &g_array_index(artwork->cycles, struct cycle, i);
        cycle->steps = ratio_divide(cycle->steps, ticks_per_second);
    }
}

struct artwork *artwork_create(struct image *image, const struct treatment *treatment,
                               const struct layout layout[AXES], const struct workshop *workshop,
                               GError **error)
{
    struct artwork *artwork = g_atomic_rc_box_new0(struct artwork);
    artwork->soft = treatment->apart;
    memcpy(artwork->layout, layout, sizeof artwork->layout);
    memcpy(artwork->natural_size, image->natural_size, sizeof artwork->natural_size);
    artwork->frame_count = image->frame_count;
    artwork->frames = g_new0(struct bitmap *, image->frame_count);
    artwork->frame_ends = g_new(int64_t, image->frame_count);
    artwork->opacity = treatment->opacity;
    memcpy(artwork->source_palette, image->palette, sizeof image->palette);
    for (int i = 0; i < PALETTE_CAPACITY; i++)
        artwork->slots[i] = (uint8_t)i;
    set_timing(artwork, image, treatment, workshop->screen->ticks_per_second);

    struct layout shown[AXES] = {layout[X], layout[Y]};
    bool smooth = scales_smoothly(image, treatment, layout);
    convert_to_inks(image, treatment);
    IMAGE_SCOPED struct image *scaled = smooth ? scale_smoothly(image, shown, error) : NULL;
    if ((smooth && !scaled) ||
        !make_bitmaps(artwork, smooth ? scaled : image, shown, workshop, error))
        g_clear_pointer(&artwork, artwork_unref);
    return artwork;
}

struct artwork *artwork_ref(struct artwork *artwork)
{
    return g_atomic_rc_box_acquire(artwork);
}

static void artwork_finish(gpointer data)
{
    struct artwork *artwork = data;
    for (int i = 0; i < artwork->frame_count; i++)
        bitmap_destroy(artwork->frames[i]);
    if (artwork->cycles)
        g_array_unref(artwork->cycles);
    artwork_unref(artwork->indexed);
    g_free(artwork->recipe);
    g_free(artwork->frames);
    g_free(artwork->frame_ends);
}

void artwork_unref(gpointer artwork)
{
    if (artwork)
        g_atomic_rc_box_release_full(artwork, artwork_finish);
}

// The indices that no ink has serve as keys, and are dealt the ones that are left over.
static void renumber(struct artwork *artwork, const uint8_t *slots,
                     uint32_t table[PALETTE_CAPACITY])
{
    bool taken[PALETTE_CAPACITY] = {false};
    for (int i = 0, spare = 0; i < PALETTE_CAPACITY; i++) {
        while (i >= artwork->inks.count && taken[spare])
            spare++;
        uint8_t slot = i < artwork->inks.count ? slots[i] : (uint8_t)spare;
        taken[slot] = true;
        table[artwork->slots[i]] = slot;
        artwork->slots[i] = slot;
    }
}

struct artwork *artwork_translate(struct artwork *artwork, const uint8_t *slots, GError **error)
{
    struct artwork *copy = g_atomic_rc_box_dup(sizeof *artwork, artwork);
    copy->recipe = g_strdup(artwork->recipe);
    copy->indexed = slots ? NULL : artwork_ref(artwork);
    copy->frames = g_new0(struct bitmap *, artwork->frame_count);
    copy->frame_ends =
        g_memdup2(artwork->frame_ends, (size_t)artwork->frame_count * sizeof(int64_t));
    copy->cycles = artwork->cycles ? g_array_ref(artwork->cycles) : NULL;
    struct palette table = {0};
    if (slots)
        renumber(copy, slots, table.colors);
    else
        artwork_color(artwork, 0, &table);
    for (int i = 0; copy && i < artwork->frame_count; i++)
        if (!(copy->frames[i] = bitmap_translate(artwork->frames[i], table.colors,
                                                 slots ? BITMAP_INDEXED : BITMAP_RGB, error)))
            g_clear_pointer(&copy, artwork_unref);
    return copy;
}

const struct bitmap *artwork_bitmap(const struct artwork *artwork, int64_t tick)
{
    int64_t beat =
        ratio_floor_times(artwork->tempo, tick) % artwork->frame_ends[artwork->frame_count - 1];
    int frame = 0;
    while (artwork->frame_ends[frame] <= beat)
        frame++;
    return artwork->frames[frame];
}

// With each step, a colour moves on to the next higher index of its range.
static void cycle_colors(uint32_t colors[PALETTE_CAPACITY], const struct cycle *cycle, int64_t tick)
{
    uint32_t before[PALETTE_CAPACITY];
    memcpy(before, colors, sizeof before);
    int length = cycle->last - cycle->first + 1;
    int64_t steps = ratio_floor_times(cycle->steps, tick);
    for (int i = 0; i < length; i++)
        colors[cycle->first + i] = before[cycle->first + floor_modulo(i - steps, length)];
}

void artwork_color(const struct artwork *artwork, int64_t tick, struct palette *palette)
{
    uint32_t colors[PALETTE_CAPACITY];
    memcpy(colors, artwork->source_palette, sizeof colors);
    for (guint i = 0; artwork->cycles && i < artwork->cycles->len; i++)
        cycle_colors(colors, &g_array_index(artwork->cycles, struct cycle, i), tick);
    uint64_t opacity = in_millionths(artwork->opacity);
    for (int i = 0; i < artwork->inks.count; i++) {
        uint32_t ink = artwork->inks.values[i];
        if (ink_cycles(ink))
            ink = premultiply(color_with_alpha(colors[color_channel(ink, 0)], ink_alpha(ink)),
                              opacity);
        palette_set(palette, artwork->slots[i], ink);
    }
}
