#include "scene/scene.h"

#include <math.h>

#include "play/layer_state.h"
#include "source/color_path.h"
#include "source/palette_file.h"
#include "source/text.h"

static void add_backdrops(struct scene *scene, const struct build_context *context)
{
    const struct scene_config *config = scene->config;
    const int *margin = scene->screen.margin;
    bool covers_panel = margin[X] == 0 && margin[Y] == 0 && config->background >= COLOR_BLACK;
    for (int i = covers_panel; i < 2; i++) {
        GError *error = NULL;
        struct layer *layer =
            layer_create_backdrop(i ? config->background : COLOR_BLACK,
                                  i ? margin : (const int[AXES]){0}, context, &error);
        if (layer)
            g_ptr_array_add(scene->layers, layer);
        else
            build_reject(context, &config->section, "background", NULL, &error);
    }
}

static void add_layer(struct scene *scene, const struct layer_config *config,
                      const struct build_context *context)
{
    bool is_text = layer_config_is_text(config) && !config->art.section.broken;
    char *words = is_text ? caption_words(config, context) : NULL;
    struct layer *layer = words || !is_text ? layer_create(config, words, context) : NULL;
    if (layer)
        g_ptr_array_add(scene->layers, layer);
}

static double speed_of(const struct layer *layer)
{
    return hypot(ratio_to_double(layer->motion[X].velocity),
                 ratio_to_double(layer->motion[Y].velocity));
}

static void choose_depths(const GPtrArray *layers)
{
    double fastest = 0;
    for (guint i = 0; i < layers->len; i++) {
        const struct layer *layer = layers->pdata[i];
        if (layer->config && (layer->config->art.image || layer->config->map))
            fastest = MAX(fastest, speed_of(layer));
    }
    for (guint i = 0; i < layers->len; i++) {
        struct layer *layer = layers->pdata[i];
        if (layer->config && section_sets(&layer->config->art.section, "depth"))
            layer->depth = ratio_to_double(layer->config->depth);
        else if (!layer->words && speed_of(layer) > 0)
            layer->depth = fastest > 0 ? MIN(speed_of(layer) / fastest, 100) : 1;
    }
}

struct scene *scene_create(const struct scene_config *config, const struct screen *screen,
                           const struct kernels *kernels, struct build_context context)
{
    struct scene *scene = g_new(struct scene, 1);
    *scene = (struct scene){config, *screen, g_ptr_array_new_with_free_func(layer_unref)};
    context.screen = &scene->screen;
    context.color_mode = config->color_mode;
    GError *error = NULL;
    if (config->palette &&
        !(context.palette_size = palette_file_load(config->palette, context.palette, &error)))
        build_reject(&context, &config->section, "palette", config->palette, &error);

    add_backdrops(scene, &context);
    const GPtrArray *all = context.config->layers;
    for (guint i = 0; config->layers ? config->layers[i] != NULL : i < all->len; i++) {
        const struct layer_config *layer =
            config->layers ? sections_find(all, config->layers[i]) : all->pdata[i];
        if (layer)
            add_layer(scene, layer, &context);
    }
    choose_depths(scene->layers);
    scene->indexed = color_path_apply(scene->layers, config, kernels, &context);
    return scene;
}

static struct layer *refresh_layer(struct layer *layer, bool read_files,
                                   const struct build_context *context)
{
    const struct text_config *text = layer->words ? &layer->config->text : NULL;
    g_autofree char *words = text && (text->clock || (text->file && read_files))
                                 ? caption_words(layer->config, context)
                                 : NULL;
    struct layer *fresh = words && !g_str_equal(words, layer->words)
                              ? layer_create(layer->config, g_steal_pointer(&words), context)
                              : NULL;
    if (!fresh)
        return layer_ref(layer);
    fresh->depth = layer->depth;
    return fresh;
}

struct scene *scene_refresh(const struct scene *scene, bool read_files,
                            struct build_context context)
{
    struct scene *copy = g_memdup2(scene, sizeof *scene);
    context.screen = &copy->screen;
    copy->layers = g_ptr_array_new_with_free_func(layer_unref);
    for (guint i = 0; i < scene->layers->len; i++)
        g_ptr_array_add(copy->layers, refresh_layer(scene->layers->pdata[i], read_files, &context));
    return copy;
}

void scene_destroy(gpointer data)
{
    struct scene *scene = data;
    g_ptr_array_unref(scene->layers);
    g_free(scene);
}

struct layer *scene_find_layer(const struct scene *scene, const char *name)
{
    for (guint i = 0; name && i < scene->layers->len; i++)
        if (g_strcmp0(layer_name(scene->layers->pdata[i]), name) == 0)
            return scene->layers->pdata[i];
    return NULL;
}

bool scene_is_still(const struct scene *scene)
{
    for (guint i = 0; i < scene->layers->len; i++)
        if (!layer_is_still(scene->layers->pdata[i]))
            return false;
    return true;
}

size_t scene_bytes(const struct scene *scene)
{
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    size_t bytes = 0;
    for (guint i = 0; i < scene->layers->len; i++) {
        struct layer *layer = scene->layers->pdata[i];
        bytes += layer->tilemap ? bitmap_bytes(layer->tilemap->bitmap) : 0;
        for (guint j = 0; j < layer_texture_count(layer); j++)
            for (struct texture *texture = *layer_texture(layer, j);
                 texture && g_hash_table_add(counted, texture); texture = texture->indexed)
                for (int frame = 0; frame < texture->frame_count; frame++)
                    bytes += bitmap_bytes(texture->frames[frame]);
    }
    return bytes;
}
