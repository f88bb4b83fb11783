#include "source/texture_builder.h"

#include "source/resample.h"
#include "source/sampler.h"

static void premultiply_image(struct image *image, const struct texture *texture)
{
    bool cycles[PALETTE_CAPACITY] = {false};
    for (guint i = 0; texture->cycles && i < texture->cycles->len; i++) {
        const struct cycle *cycle = &g_array_index(texture->cycles, struct cycle, i);
        for (int index = cycle->first; index <= cycle->last; index++)
            cycles[index] = true;
    }
    uint64_t opacity = texture->opacity;
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++) {
        uint32_t color = color_premultiply(image->pixels[i], opacity);
        if (texture->cycles && color != COLOR_CLEAR && cycles[image->indices[i]])
            color = cycling_color(image->indices[i], color_alpha(image->pixels[i]));
        image->pixels[i] = color;
    }
}

static bool scales_smoothly(const struct image *image, enum filter filter,
                            const struct layout layout[AXES])
{
    int growth[AXES] = {layout[X].picture_size - image->size[X],
                        layout[Y].picture_size - image->size[Y]};
    if (growth[X] == 0 && growth[Y] == 0)
        return false;
    if (filter != FILTER_AUTO)
        return filter == FILTER_SMOOTH;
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
            .scaled_size = side->picture_size,
            .first = first,
            .count = MIN(side->picture_size, side->size - side->picture_start) - first,
            .wraps = layout_is_seamless(side),
        };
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
                         const struct texture_options *options, GError **error)
{
    texture->soft = texture->soft || has_translucent_pixel(image) ||
                    (texture->cycles && texture->opacity < FULL_OPACITY);
    bool wanted =
        texture->cycles || (!texture->soft && options->color_mode != COLOR_MODE_TRUECOLOR);
    enum bitmap_format format = BITMAP_RGB;
    if (wanted && color_table_add_image(&texture->color_table, image)) {
        format = texture->soft ? BITMAP_INDEXED_SOFT : BITMAP_INDEXED;
        color_table_index_image(&texture->color_table, image);
    } else if (texture->cycles) {
        return fail(error, "cycles, so it can have only %d pairs of a colour and an alpha",
                    PALETTE_CAPACITY);
    } else if (wanted && options->color_mode == COLOR_MODE_INDEXED) {
        texture->color_count = count_opaque_colors(image);
    }
    return sampler_make_bitmaps(texture->frames, image, format, layout,
                                rotation_by(options->degrees), error);
}

// An animation's beat is a millisecond, and a sprite sheet's is a frame.
static void set_timing(struct texture *texture, const struct image *image,
                       const struct texture_options *options, GArray *cycles)
{
    struct ratio ticks_per_second = options->ticks_per_second;
    struct ratio beats_per_second = image->delays_ms ? ratio_of(1000, 1) : options->fps;
    texture->tempo =
        image->frame_count > 1 ? ratio_divide(beats_per_second, ticks_per_second) : ratio_of(0, 1);
    int64_t beats = 0;
    for (int i = 0; i < image->frame_count; i++) {
        beats += image->delays_ms ? image->delays_ms[i] : 1;
        texture->frame_ends[i] = beats;
    }
    texture->cycles = cycles ? g_array_copy(cycles) : NULL;
    for (guint i = 0; texture->cycles && i < texture->cycles->len; i++) {
        struct cycle *cycle = &g_array_index(texture->cycles, struct cycle, i);
        cycle->steps = ratio_divide(cycle->steps, ticks_per_second);
    }
}

struct texture *texture_create(struct image *image, const struct texture_options *options,
                               GArray *cycles, const struct layout layout[AXES], GError **error)
{
    struct texture *texture = g_atomic_rc_box_new0(struct texture);
    texture->soft = options->stays_true_color;
    memcpy(texture->layout, layout, sizeof texture->layout);
    memcpy(texture->natural_size, image->natural_size, sizeof texture->natural_size);
    texture->frame_count = image->frame_count;
    texture->frames = g_new0(struct bitmap *, image->frame_count);
    texture->frame_ends = g_new(int64_t, image->frame_count);
    texture->opacity = (uint32_t)ratio_round(ratio_times(options->opacity, FULL_OPACITY));
    memcpy(texture->source_palette, image->palette, sizeof image->palette);
    for (int i = 0; i < PALETTE_CAPACITY; i++)
        texture->slots[i] = (uint8_t)i;
    set_timing(texture, image, options, cycles);

    struct layout shown[AXES] = {layout[X], layout[Y]};
    bool smooth = !cycles && scales_smoothly(image, options->filter, layout);
    premultiply_image(image, texture);
    IMAGE_SCOPED struct image *scaled = smooth ? scale_smoothly(image, shown, error) : NULL;
    if ((smooth && !scaled) ||
        !make_bitmaps(texture, smooth ? scaled : image, shown, options, error))
        g_clear_pointer(&texture, texture_unref);
    return texture;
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
    copy->key = texture->key ? g_bytes_ref(texture->key) : NULL;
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
