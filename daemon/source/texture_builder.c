#include "source/texture_builder.h"

#include "source/resample.h"
#include "source/sampler.h"

// A picture in greys has at most 256 colours, whatever it shows. Pixel art has few of them.
#define MAX_GREYS_IN_PIXEL_ART 32

static uint32_t opacity_of(const struct texture_options *options)
{
    return (uint32_t)ratio_round(ratio_times(options->opacity, FULL_OPACITY));
}

static void premultiply_image(struct image *image, uint32_t opacity, const GArray *cycles)
{
    bool cycling[PALETTE_CAPACITY] = {false};
    for (guint i = 0; cycles && i < cycles->len; i++) {
        const struct cycle *cycle = &g_array_index(cycles, struct cycle, i);
        for (int index = cycle->first; index <= cycle->last; index++)
            cycling[index] = true;
    }
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++) {
        uint32_t color = color_premultiply(image->pixels[i], opacity);
        if (cycles && color != COLOR_CLEAR && cycling[image->indices[i]])
            color = cycling_color(image->indices[i], color_alpha(image->pixels[i]));
        image->pixels[i] = color;
    }
}

// Whatever their alpha, or a soft edge would count as many. 0 if there is any other colour.
static int count_greys(const struct image *image)
{
    bool seen[256] = {false};
    int greys = 0;
    for (size_t i = 0, count = image_pixel_count(image); i < count; i++) {
        uint32_t pixel = image->pixels[i], level = color_channel(pixel, 0);
        if (color_alpha(pixel) == 0)
            continue;
        if (level != color_channel(pixel, 1) || level != color_channel(pixel, 2))
            return 0;
        greys += !seen[level];
        seen[level] = true;
    }
    return greys;
}

static bool is_photograph(const struct image *image)
{
    struct color_table colors = {};
    return image->is_photo || count_greys(image) > MAX_GREYS_IN_PIXEL_ART ||
           (!image->indices && !color_table_add_image(&colors, image));
}

static bool is_reduced(const struct image *image, const struct layout layout[AXES])
{
    return layout[X].picture_size < image->size[X] || layout[Y].picture_size < image->size[Y];
}

static bool keeps_size(const struct image *image, const struct layout layout[AXES])
{
    return layout[X].picture_size == image->size[X] && layout[Y].picture_size == image->size[Y];
}

static bool scales_smoothly(const struct image *image, enum filter filter, const GArray *cycles,
                            const struct layout layout[AXES])
{
    if (cycles || keeps_size(image, layout))
        return false;
    if (filter != FILTER_AUTO)
        return filter == FILTER_SMOOTH;
    return is_reduced(image, layout) || is_photograph(image);
}

// The part of the scaled picture that the box shows.
static struct resample_axis shown_part(const struct layout *layout)
{
    int first = MAX(-layout->picture_start, 0);
    return (struct resample_axis){
        .scaled_size = layout->picture_size,
        .first = first,
        .count = MIN(layout->picture_size, layout->size - layout->picture_start) - first,
        .wraps = layout_is_seamless(layout),
    };
}

// Scales only what the box shows.
static struct image *scale(const struct image *image, const struct layout layout[AXES], bool smooth,
                           GError **error)
{
    const struct resample_axis axes[AXES] = {shown_part(&layout[X]), shown_part(&layout[Y])};
    struct image *scaled = resample(image, axes, smooth, error);
    if (!scaled) {
        g_prefix_error(error, "once scaled, it ");
        return nullptr;
    }
    scaled->is_scaled = true;
    memcpy(scaled->natural_size, image->natural_size, sizeof scaled->natural_size);
    memcpy(scaled->palette, image->palette, sizeof scaled->palette);
    return scaled;
}

bool texture_shrink_frame(struct image **frame, const struct texture_options *options,
                          const GArray *cycles, const struct layout layout[AXES], GError **error)
{
    // How a picture is enlarged depends on the colours of all its frames.
    int64_t shown = (int64_t)shown_part(&layout[X]).count * shown_part(&layout[Y]).count;
    if (shown >= (int64_t)image_frame_pixels(*frame) ||
        !(is_reduced(*frame, layout) || keeps_size(*frame, layout)))
        return true;
    IMAGE_SCOPED struct image *whole = *frame;
    bool smooth = scales_smoothly(whole, options->filter, cycles, layout);
    premultiply_image(whole, opacity_of(options), cycles);
    *frame = scale(whole, layout, smooth, error);
    return *frame != nullptr;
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
    struct layout shown[AXES] = {layout[X], layout[Y]};
    for (int axis = X; image->is_scaled && axis < AXES; axis++) {
        shown[axis].picture_start = MAX(layout[axis].picture_start, 0);
        shown[axis].picture_size = image->size[axis];
    }
    return sampler_make_bitmaps(texture->frames, image, format, shown,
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
    texture->cycles = cycles ? g_array_copy(cycles) : nullptr;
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
    texture->opacity = opacity_of(options);
    memcpy(texture->source_palette, image->palette, sizeof image->palette);
    for (int i = 0; i < PALETTE_CAPACITY; i++)
        texture->slots[i] = (uint8_t)i;
    set_timing(texture, image, options, cycles);

    bool smooth = !image->is_scaled && scales_smoothly(image, options->filter, cycles, layout);
    if (!image->is_scaled)
        premultiply_image(image, texture->opacity, cycles);
    IMAGE_SCOPED struct image *scaled = smooth ? scale(image, layout, true, error) : nullptr;
    if ((smooth && !scaled) ||
        !make_bitmaps(texture, smooth ? scaled : image, layout, options, error))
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
    copy->key = texture->key ? g_bytes_ref(texture->key) : nullptr;
    copy->notes = image_notes_ref(texture->notes);
    copy->indexed = slots ? nullptr : texture_ref(texture);
    copy->frames = g_new0(struct bitmap *, texture->frame_count);
    copy->frame_ends =
        g_memdup2(texture->frame_ends, (size_t)texture->frame_count * sizeof(int64_t));
    copy->cycles = texture->cycles ? g_array_ref(texture->cycles) : nullptr;
    struct palette table = {};
    if (slots)
        renumber(copy, slots, table.colors);
    else
        texture_color(texture, 0, &table);
    for (int i = 0; copy && i < texture->frame_count; i++) {
        copy->frames[i] = bitmap_translate(texture->frames[i], table.colors,
                                           slots ? BITMAP_INDEXED : BITMAP_RGB, error);
        if (!copy->frames[i])
            g_clear_pointer(&copy, texture_unref);
    }
    return copy;
}
