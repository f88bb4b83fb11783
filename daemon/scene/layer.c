#include "scene/layer.h"

#include "decode/decode.h"
#include "source/image_request.h"
#include "source/map.h"
#include "source/text.h"

struct sizing {
    const struct layer_config *config;
    const struct screen *screen;
};

static bool lay_out_picture(const void *data, const int natural_size[AXES],
                            struct layout layout[AXES], GError **error)
{
    const struct sizing *sizing = data;
    if (!layout_layer(layout, sizing->config, natural_size, sizing->screen, error))
        return false;
    layout_crop(layout, sizing->screen);
    return true;
}

static bool load_picture(struct layer *layer, const struct build_context *context)
{
    const struct art_config *art = &layer->config->art;
    struct image_request request = {{art->filter, layer->config->opacity, art->fps, art->cycles},
                                    lay_out_picture,
                                    &(struct sizing){layer->config, context->screen}};
    return (layer->texture = picture_from_file(context, art, &request, layer->layout));
}

static bool load_fill(struct layer *layer, const struct build_context *context)
{
    const struct layer_config *config = layer->config;
    GError *error = NULL;
    if (lay_out_picture(&(struct sizing){config, context->screen}, NULL, layer->layout, &error))
        layer->texture =
            picture_from_fill(context, &config->fill, config->opacity, layer->layout, &error);
    return layer->texture || build_reject(context, &config->art.section, "fill", NULL, &error);
}

static bool load_map(struct layer *layer, const struct build_context *context)
{
    const struct layer_config *config = layer->config;
    struct map map = {0};
    GError *error = NULL;
    if (map_load(&map, config->map, &error) &&
        layout_layer(layer->layout, config,
                     (const int[]){map.size[X] * config->cell[X], map.size[Y] * config->cell[Y]},
                     context->screen, &error))
        layer->tilemap = charmap_create(config, &map, layer->layout, layer->motion, context);
    else
        build_reject(context, &config->art.section, "map", config->map, &error);
    map_finish(&map);
    return layer->tilemap != NULL;
}

// A layer whose keys are wrong cannot be built, but what is wrong with its files can be told now.
static void check_files(const struct layer_config *config, const struct build_context *context)
{
    const char *const keys[] = {"image", "mask"};
    const char *const paths[] = {config->art.image, config->art.mask};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        GError *error = NULL;
        IMAGE_SCOPED struct image *image = paths[i] ? decode_file(paths[i], NULL, &error) : NULL;
        if (paths[i] && !image)
            build_reject(context, &config->art.section, keys[i], paths[i], &error);
    }
}

static void warn_of_oddities(const struct layer *layer, const struct build_context *context)
{
    const struct section *section = &layer->config->art.section;
    const int *size = context->screen->size;
    bool repeats = false, visible = true;
    for (int axis = X; axis < AXES; axis++) {
        const struct layout *layout = &layer->layout[axis];
        repeats |= layout->period != PERIOD_NEVER;
        visible &= layout->period != PERIOD_NEVER ||
                   (layout->position < size[axis] && layout->position + layout->size > 0);
    }
    if (!repeats && section_sets(section, "gap"))
        report_warning(context->report, section_place(section, "gap"),
                       "does nothing, as the layer does not repeat");
    if (!visible)
        report_warning(context->report, section_place(section, NULL),
                       "lies wholly outside a screen of %dx%d", size[X], size[Y]);
}

struct layer *layer_create(const struct layer_config *config, char *words,
                           const struct build_context *context)
{
    const struct screen *screen = context->screen;
    struct layer *layer = g_atomic_rc_box_new(struct layer);
    *layer = (struct layer){config, .origin = {screen->origin[X], screen->origin[Y]},
                            .clip = screen->clip, .words = words};
    bool loaded = !config->art.section.broken;
    if (!loaded)
        check_files(config, context);
    for (int axis = X; loaded && axis < AXES; axis++)
        loaded = motion_init(&layer->motion[axis], &config->art, axis, screen, context->report);
    loaded = loaded && (words               ? caption_build
                        : config->art.image ? load_picture
                        : config->map       ? load_map
                                            : load_fill)(layer, context);
    if (!loaded)
        g_clear_pointer(&layer, layer_unref);
    else if (layer_texture_count(layer) > 0)
        warn_of_oddities(layer, context);
    return layer;
}

struct layer *layer_create_backdrop(uint32_t color, const int inset[AXES],
                                    const struct build_context *context, GError **error)
{
    struct layer *layer = g_atomic_rc_box_new0(struct layer);
    for (int axis = X; axis < AXES; axis++) {
        int size = context->screen->upright_size[axis];
        layer->layout[axis] = (struct layout){.size = size, .picture_size = size, .period = size};
        layer->motion[axis].velocity = ratio_of(0, 1);
        layer->clip.start[axis] = inset[axis];
        layer->clip.end[axis] = size - inset[axis];
    }
    layer->texture = picture_from_fill(context, &(struct colors){1, {color}}, ratio_of(1, 1),
                                       layer->layout, error);
    if (!layer->texture)
        g_clear_pointer(&layer, layer_unref);
    return layer;
}

struct layer *layer_ref(struct layer *layer)
{
    return g_atomic_rc_box_acquire(layer);
}

static void layer_finish(gpointer data)
{
    struct layer *layer = data;
    texture_unref(layer->texture);
    tilemap_destroy(layer->tilemap);
    g_free(layer->words);
}

void layer_unref(gpointer layer)
{
    g_atomic_rc_box_release_full(layer, layer_finish);
}

guint layer_texture_count(const struct layer *layer)
{
    return layer->tilemap ? layer->tilemap->tiles->len : layer->texture != NULL;
}

struct texture **layer_texture(struct layer *layer, guint number)
{
    return layer->tilemap ? &tilemap_tile(layer->tilemap, number)->texture : &layer->texture;
}
