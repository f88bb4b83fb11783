#include "scene/texture.h"

#include <string.h>

#include "source/resample.h"
#include "source/sampler.h"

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

static void premultiply_image(struct image *image, const struct texture_options *options)
{
    bool cycles[PALETTE_CAPACITY] = {false};
    for (guint i = 0; options->cycles && i < options->cycles->len; i++) {
        const struct cycle *cycle = &g_array_index(options->cycles, struct cycle, i);
        for (int index = cycle->first; index <= cycle->last; index++)
            cycles[index] = true;
    }
    uint64_t opacity = in_millionths(options->opacity);
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++) {
        uint32_t color = premultiply(image->pixels[i], opacity);
        if (options->cycles && color != COLOR_CLEAR && cycles[image->indices[i]])
            color = cycling_color(image->indices[i], color_alpha(image->pixels[i]));
        image->pixels[i] = color;
    }
}

static bool scales_smoothly(const struct image *image, const struct texture_options *options,
                            const struct layout layout[AXES])
{
    int growth[AXES] = {layout[X].picture_size - image->size[X],
                        layout[Y].picture_size - image->size[Y]};
    if (options->cycles || (growth[X] == 0 && growth[Y] == 0))
        return false;
    if (options->filter != FILTER_AUTO)
        return options->filter == FILTER_SMOOTH;
    return growth[X] < 0 || growth[Y] < 0 ||
           !(image->indices || color_table_add_image(&(struct color_table){0}, image));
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
        if (table_color_alpha(image->pixels[i]) - 1 < 254)
            return true;
    return false;
}

static bool make_bitmaps(struct texture *texture, struct image *image, const struct layout *layout,
                         const struct build_context *context, GError **error)
{
    texture->soft = texture->soft || has_translucent_pixel(image) ||
                    (texture->cycles && in_millionths(texture->opacity) < FULL_OPACITY);
    bool wanted =
        texture->cycles || (!texture->soft && context->color_mode != COLOR_MODE_TRUECOLOR);
    enum bitmap_format format = BITMAP_RGB;
    if (wanted && color_table_add_image(&texture->color_table, image)) {
        format = texture->soft ? BITMAP_INDEXED_SOFT : BITMAP_INDEXED;
        color_table_index_image(&texture->color_table, image);
    } else if (texture->cycles) {
        return fail(error, "cycles, so it can have only %d pairs of a colour and an alpha",
                    PALETTE_CAPACITY);
    } else if (wanted && context->color_mode == COLOR_MODE_INDEXED) {
        texture->color_count = count_opaque_colors(image);
    }
    return sampler_make_bitmaps(texture->frames, image, format, layout, &context->screen->rotation,
                                error);
}

// An animation's beat is a millisecond, and a sprite sheet's is a frame.
static void set_timing(struct texture *texture, const struct image *image,
                       const struct texture_options *options, struct ratio ticks_per_second)
{
    struct ratio beats_per_second = image->delays_ms ? ratio_of(1000, 1) : options->fps;
    texture->tempo =
        image->frame_count > 1 ? ratio_divide(beats_per_second, ticks_per_second) : ratio_of(0, 1);
    int64_t beats = 0;
    for (int i = 0; i < image->frame_count; i++)
        texture->frame_ends[i] = beats += image->delays_ms ? image->delays_ms[i] : 1;
    texture->cycles = options->cycles ? g_array_copy(options->cycles) : NULL;
    for (guint i = 0; texture->cycles && i < texture->cycles->len; i++) {
        struct cycle *cycle = &g_array_index(texture->cycles, struct cycle, i);
        cycle->steps = ratio_divide(cycle->steps, ticks_per_second);
    }
}

struct texture *texture_create(struct image *image, const struct texture_options *options,
                               const struct layout layout[AXES],
                               const struct build_context *context, GError **error)
{
    struct texture *texture = g_atomic_rc_box_new0(struct texture);
    texture->soft = options->apart;
    memcpy(texture->layout, layout, sizeof texture->layout);
    memcpy(texture->natural_size, image->natural_size, sizeof texture->natural_size);
    texture->frame_count = image->frame_count;
    texture->frames = g_new0(struct bitmap *, image->frame_count);
    texture->frame_ends = g_new(int64_t, image->frame_count);
    texture->opacity = options->opacity;
    memcpy(texture->source_palette, image->palette, sizeof image->palette);
    for (int i = 0; i < PALETTE_CAPACITY; i++)
        texture->slots[i] = (uint8_t)i;
    set_timing(texture, image, options, context->screen->ticks_per_second);

    struct layout shown[AXES] = {layout[X], layout[Y]};
    bool smooth = scales_smoothly(image, options, layout);
    premultiply_image(image, options);
    IMAGE_SCOPED struct image *scaled = smooth ? scale_smoothly(image, shown, error) : NULL;
    if ((smooth && !scaled) ||
        !make_bitmaps(texture, smooth ? scaled : image, shown, context, error))
        g_clear_pointer(&texture, texture_unref);
    return texture;
}

struct texture *texture_ref(struct texture *texture)
{
    return g_atomic_rc_box_acquire(texture);
}

static void texture_finish(gpointer data)
{
    struct texture *texture = data;
    for (int i = 0; i < texture->frame_count; i++)
        bitmap_destroy(texture->frames[i]);
    if (texture->cycles)
        g_array_unref(texture->cycles);
    texture_unref(texture->indexed);
    g_free(texture->key);
    g_free(texture->frames);
    g_free(texture->frame_ends);
}

void texture_unref(gpointer texture)
{
    if (texture)
        g_atomic_rc_box_release_full(texture, texture_finish);
}

// The indices that no colour has serve as keys, and are dealt the ones that are left over.
static void renumber(struct texture *texture, const uint8_t *slots,
                     uint32_t table[PALETTE_CAPACITY])
{
    bool taken[PALETTE_CAPACITY] = {false};
    for (int i = 0, spare = 0; i < PALETTE_CAPACITY; i++) {
        while (i >= texture->color_table.count && taken[spare])
            spare++;
        uint8_t slot = i < texture->color_table.count ? slots[i] : (uint8_t)spare;
        taken[slot] = true;
        table[texture->slots[i]] = slot;
        texture->slots[i] = slot;
    }
}

struct texture *texture_translate(struct texture *texture, const uint8_t *slots, GError **error)
{
    struct texture *copy = g_atomic_rc_box_dup(sizeof *texture, texture);
    copy->key = g_strdup(texture->key);
    copy->indexed = slots ? NULL : texture_ref(texture);
    copy->frames = g_new0(struct bitmap *, texture->frame_count);
    copy->frame_ends =
        g_memdup2(texture->frame_ends, (size_t)texture->frame_count * sizeof(int64_t));
    copy->cycles = texture->cycles ? g_array_ref(texture->cycles) : NULL;
    struct palette table = {0};
    if (slots)
        renumber(copy, slots, table.colors);
    else
        texture_color(texture, 0, &table);
    for (int i = 0; copy && i < texture->frame_count; i++)
        if (!(copy->frames[i] = bitmap_translate(texture->frames[i], table.colors,
                                                 slots ? BITMAP_INDEXED : BITMAP_RGB, error)))
            g_clear_pointer(&copy, texture_unref);
    return copy;
}

const struct bitmap *texture_bitmap(const struct texture *texture, int64_t tick)
{
    int64_t beat =
        ratio_floor_times(texture->tempo, tick) % texture->frame_ends[texture->frame_count - 1];
    int frame = 0;
    while (texture->frame_ends[frame] <= beat)
        frame++;
    return texture->frames[frame];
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

void texture_color(const struct texture *texture, int64_t tick, struct palette *palette)
{
    uint32_t colors[PALETTE_CAPACITY];
    memcpy(colors, texture->source_palette, sizeof colors);
    for (guint i = 0; texture->cycles && i < texture->cycles->len; i++)
        cycle_colors(colors, &g_array_index(texture->cycles, struct cycle, i), tick);
    uint64_t opacity = in_millionths(texture->opacity);
    for (int i = 0; i < texture->color_table.count; i++) {
        uint32_t color = texture->color_table.values[i];
        if (color_cycles(color))
            color = premultiply(
                color_with_alpha(colors[color_channel(color, 0)], table_color_alpha(color)),
                opacity);
        palette_set(palette, texture->slots[i], color);
    }
}
