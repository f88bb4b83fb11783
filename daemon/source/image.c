#include "source/image.h"

#include "base/file.h"
#include "source/charset.h"
#include "source/retouch.h"

#define MAX_CHARSET_BYTES (1 << 20)

struct sheet_hint {
    const struct size_hint *frame_hint;
    int frames;
};

static void choose_sheet_size(const void *data, const int natural_size[AXES], int size[AXES])
{
    const struct sheet_hint *sheet = data;
    const int frame_size[AXES] = {MAX(natural_size[X] / sheet->frames, 1), natural_size[Y]};
    sheet->frame_hint->choose(sheet->frame_hint->data, frame_size, size);
    // A sheet that is reduced might no longer divide into its frames.
    if (sheet->frames > 1 && size[X] < frame_size[X]) {
        size[X] = frame_size[X];
        size[Y] = frame_size[Y];
    }
    size[X] = (int)MIN((int64_t)size[X] * sheet->frames, INT_MAX);
}

static bool need_indices(const struct image *image, GError **error)
{
    return image->indices ||
           fail(error, "needs an indexed picture: a PNG with a palette, or a GIF with only one");
}

static bool apply_transparent(const struct build_context *context, const struct art_config *art,
                              struct image *image, GError **error)
{
    bool by_index = art->transparent.by == TRANSPARENT_INDEX;
    if (by_index && !need_indices(image, error))
        return false;
    if (!(by_index ? retouch_clear_index(image, (int)art->transparent.value)
                   : retouch_clear_color(image, art->transparent.value)))
        report_warning(context->report, section_place(&art->section, "transparent"),
                       "no pixel of the picture has this %s", by_index ? "index" : "colour");
    return true;
}

static bool check_cycles(const struct art_config *art, const struct image *image, GError **error)
{
    if (!need_indices(image, error))
        return false;
    if (art->filter == FILTER_SMOOTH)
        return fail(error, "cannot stand beside filter = smooth, which mixes colours");
    for (guint i = 0; i < art->cycles->len; i++) {
        int last = g_array_index(art->cycles, struct cycle, i).last;
        if (last >= image->palette_size)
            return fail(error, "reaches index %d, but the palette has only %d colours", last,
                        image->palette_size);
    }
    return true;
}

static bool retouch(const struct build_context *context, const struct art_config *art,
                    struct image *image, const struct image *mask)
{
    const struct section *section = &art->section;
    GError *error = NULL;
    if (mask && !retouch_mask(image, mask, &error))
        return build_reject(context, section, "mask", art->mask, &error);
    if (art->transparent.by != TRANSPARENT_UNSET && !apply_transparent(context, art, image, &error))
        return build_reject(context, section, "transparent", NULL, &error);
    if (context->palette_size > 0 && image->indices &&
        !retouch_palette(image, context->palette, context->palette_size, &error))
        return build_reject(context, section, "image", art->image, &error);
    if (art->frames > 1 && !retouch_cut_frames(image, art->frames, &error))
        return build_reject(context, section, "frames", NULL, &error);
    if (art->cycles && !check_cycles(art, image, &error))
        return build_reject(context, section, "cycle", NULL, &error);
    return true;
}

struct image *source_picture(const struct build_context *context, const struct art_config *art,
                             const struct size_hint *hint)
{
    // These keys speak of the file's own pixels.
    bool exact =
        art->mask || art->transparent.by != TRANSPARENT_UNSET || art->filter == FILTER_NEAREST;
    struct size_hint sheet_hint = {choose_sheet_size, &(struct sheet_hint){hint, art->frames}};
    GError *error = NULL;
    IMAGE_SCOPED struct image *image = decode_file(art->image, exact ? NULL : &sheet_hint, &error);
    if (!image)
        build_reject(context, &art->section, "image", art->image, &error);
    else if (image->warning)
        report_warning(context->report, section_place(&art->section, "image"), "%s: %s", art->image,
                       image->warning);
    IMAGE_SCOPED struct image *mask = art->mask ? decode_file(art->mask, NULL, &error) : NULL;
    if (art->mask && !mask) {
        build_reject(context, &art->section, "mask", art->mask, &error);
        return NULL;
    }
    return image && retouch(context, art, image, mask) ? g_steal_pointer(&image) : NULL;
}

struct image *source_charset(const struct build_context *context, const struct tile_config *tile)
{
    const struct section *section = &tile->art.section;
    struct charset_tile shape = {tile->characters.columns, tile->characters.rows,
                                 tile->codes ? &g_array_index(tile->codes, int, 0) : NULL,
                                 tile->colors.values, tile->colors.count};
    if (tile->codes && (int)tile->codes->len != shape.columns * shape.rows) {
        report_error(context->report, section_place(section, "codes"),
                     "has %u codes, but char has %d characters", tile->codes->len,
                     shape.columns * shape.rows);
        return NULL;
    }
    GError *error = NULL;
    g_autoptr(GBytes) charset = file_read(tile->charset, MAX_CHARSET_BYTES, &error);
    struct image *image = charset ? charset_draw(charset, &shape, &error) : NULL;
    if (!image)
        build_reject(context, section, "charset", tile->charset, &error);
    return image;
}

// Each colour counts by its alpha, so a fade to transparent does not pass through grey.
static uint32_t mix_colors(const uint32_t colors[2], uint64_t first_share, uint64_t second_share)
{
    const uint64_t weights[2] = {first_share * color_alpha(colors[0]),
                                 second_share * color_alpha(colors[1])};
    uint64_t weight = weights[0] + weights[1], shares = first_share + second_share;
    uint64_t mixed = (weight + shares / 2) / shares << 24;
    for (int channel = 0; weight > 0 && channel < 3; channel++)
        mixed |= (weights[0] * color_channel(colors[0], channel) +
                  weights[1] * color_channel(colors[1], channel) + weight / 2) /
                     weight
                 << (8 * channel);
    return (uint32_t)mixed;
}

struct image *source_fill(const struct colors *fill, int height, GError **error)
{
    int rows = fill->count == 2 ? MIN(height, IMAGE_MAX_SIDE) : 1;
    struct image *image = image_create(1, rows, 1, false, error);
    for (int y = 0; image && y < rows; y++)
        image->pixels[y] = rows == 1
                               ? fill->values[0]
                               : mix_colors(fill->values, (uint64_t)(rows - 1 - y), (uint64_t)y);
    return image;
}
