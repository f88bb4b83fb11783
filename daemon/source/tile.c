#include "source/tile.h"

#include "source/charset.h"
#include "source/image_file.h"
#include "source/velocity.h"

#define MAX_CHARSET_BYTES (1 << 20)

struct subject {
    const struct tile_config *config;
    const struct layer *map;
};

static bool check_size(const struct tile_config *config, const int cell[AXES], const int size[AXES],
                       GError **error)
{
    const struct characters *characters = &config->characters;
    int64_t width = (int64_t)characters->columns * cell[X];
    int64_t height = (int64_t)characters->rows * cell[Y];
    if (tile_is_one_character(config) || (size[X] == width && size[Y] == height))
        return true;
    return fail(
        error, "is %dx%d, but %dx%d cells of %dx%d make %" G_GINT64_FORMAT "x%" G_GINT64_FORMAT,
        size[X], size[Y], characters->columns, characters->rows, cell[X], cell[Y], width, height);
}

// At a fractional scale some cells are a pixel larger than others. A tile that stays on the grid
// is made large enough for those, or its opposite edge would show as a hairline.
static bool lay_out(const void *data, const double natural_size[AXES], struct layout layout[AXES],
                    GError **error)
{
    const struct subject *subject = data;
    const int pixels[AXES] = {image_whole_pixels(natural_size[X]),
                              image_whole_pixels(natural_size[Y])};
    struct ratio size[AXES];
    for (int axis = X; axis < AXES; axis++) {
        size[axis] = ratio_times(subject->map->layout[axis].scale, pixels[axis]);
        if (!tile_shifts(subject->config, axis))
            size[axis] = ratio_of(ratio_ceil_times(size[axis], 1), 1);
    }
    return check_size(subject->config, subject->map->config->cell, pixels, error) &&
           layout_pattern(layout, size, error);
}

static struct texture *charset_texture(const struct subject *subject,
                                       const struct texture_options *options,
                                       const struct build_context *context)
{
    struct report *report = context->report;
    const struct tile_config *config = subject->config;
    const struct section *section = &config->art.section;
    const struct charset_tile shape = {
        .columns = config->characters.columns,
        .rows = config->characters.rows,
        .codes = config->codes ? &g_array_index(config->codes, int, 0) : nullptr,
        .colors = config->colors.values,
        .color_count = config->colors.count,
    };
    if (config->codes && (int)config->codes->len != shape.columns * shape.rows) {
        report_error(report, section_place(section, "codes"),
                     "has %u codes, but char has %d characters", config->codes->len,
                     shape.columns * shape.rows);
        return nullptr;
    }
    GError *error = nullptr;
    g_autoptr(GBytes) charset = build_read(context, config->charset, MAX_CHARSET_BYTES, &error);
    IMAGE_SCOPED struct image *image = charset ? charset_draw(charset, &shape, &error) : nullptr;
    struct layout layout[AXES];
    struct texture *texture = nullptr;
    if (image && lay_out(subject, image->natural_size, layout, &error))
        texture = texture_create(image, options, nullptr, layout, &error);
    if (!texture)
        build_reject(report, section, "charset", config->charset, &error);
    return texture;
}

bool tile_build(struct tile *tile, const struct tile_config *config, const struct layer *map,
                const int map_size[AXES], const struct build_context *context)
{
    const struct art_config *art = &config->art;
    *tile = (struct tile){.name = g_strdup(art->section.name), .follow = config->follow};
    if (art->section.broken) // which is fatal, and has been reported
        return false;
    // A tile of several characters stands where it was put, so only a map of whole tiles lets it
    // run on.
    const int cells[AXES] = {config->characters.columns, config->characters.rows};
    for (int axis = X; axis < AXES; axis++)
        tile->unbroken[axis] = tile_shifts(config, axis) && map_size[axis] % cells[axis] == 0;

    const struct subject subject = {.config = config, .map = map};
    const struct layout_rule rule = {.apply = lay_out, .data = &subject};
    struct image_request request = image_request_for(art, map->config->opacity, context);
    if (art->filter == FILTER_AUTO)
        request.texture.filter = map->config->art.filter;
    struct layout layout[AXES];
    if (config->charset)
        tile->texture = charset_texture(&subject, &request.texture, context);
    else
        tile->texture = image_file_texture(&request, &rule, layout, context);
    return tile->texture &&
           velocity_from_speed(tile->velocity, art, context->screen, context->report);
}
