// The kind of layer that is one colour, or a gradient.
#include "source/fill.h"

#include "source/kind.h"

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

// One pixel wide. A gradient is `height` tall.
static struct image *draw(const struct colors *fill, int height, GError **error)
{
    int rows = fill->count == 2 ? MIN(height, IMAGE_MAX_SIDE) : 1;
    struct image *image = image_create(1, rows, 1, false, error);
    for (int y = 0; image && y < rows; y++)
        image->pixels[y] = rows == 1
                               ? fill->values[0]
                               : mix_colors(fill->values, (uint64_t)(rows - 1 - y), (uint64_t)y);
    return image;
}

struct texture *fill_texture(const struct colors *fill, struct ratio opacity,
                             const struct layout layout[AXES], const struct build_context *context,
                             GError **error)
{
    struct texture_options options = build_texture_options(context, opacity);
    options.filter = FILTER_NEAREST;
    GByteArray *parts = key_begin("fill");
    key_add(parts, fill, sizeof *fill);
    key_add(parts, &options, sizeof options);
    g_autoptr(GBytes) key = key_end(parts);
    struct texture *texture = cache_find_texture(context->cache, key, layout);
    if (texture)
        return texture;
    IMAGE_SCOPED struct image *image = draw(fill, layout[Y].picture_size, error);
    if (!image)
        return nullptr;
    return cache_create_texture(context->cache, key, image, &options, nullptr, layout, error);
}

static bool build(struct layer *layer, const struct build_context *context)
{
    const struct layer_config *config = layer->config;
    GError *error = nullptr;
    if (layout_picture(layer->layout, config, nullptr, context->screen, &error))
        layer->texture =
            fill_texture(&config->fill, config->opacity, layer->layout, context, &error);
    return layer->texture ||
           build_reject(context->report, &config->art.section, "fill", nullptr, &error);
}

const struct layer_kind fill_kind = {
    .keys = "fill",
    .default_depth = DEPTH_BY_SPEED,
    .build = build,
};
