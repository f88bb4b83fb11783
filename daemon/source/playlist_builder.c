#include "source/playlist_builder.h"

#include <math.h>

#include "scene/schedule.h"
#include "source/color_path.h"
#include "source/layer_builder.h"
#include "source/palette_file.h"

#define MAX_DEFAULT_DEPTH 100

static void add_backdrop(struct scene *scene, uint32_t color, const int inset[AXES],
                         const struct build_context *context)
{
    GError *error = NULL;
    struct layer *layer = layer_build_backdrop(color, inset, context, &error);
    if (layer)
        g_ptr_array_add(scene->layers, layer);
    else
        build_reject(context->report, &scene->config->section, "background", NULL, &error);
}

static void add_layers(struct scene *scene, const struct build_context *context)
{
    const struct scene_config *config = scene->config;
    const int *margin = scene->screen.margin;
    if (margin[X] > 0 || margin[Y] > 0 || config->background < COLOR_BLACK)
        add_backdrop(scene, COLOR_BLACK, (const int[AXES]){0}, context);
    add_backdrop(scene, config->background, margin, context);

    const GPtrArray *all = context->config->layers;
    guint count = config->layers ? g_strv_length(config->layers) : all->len;
    for (guint i = 0; i < count; i++) {
        const struct layer_config *layer_config =
            config->layers ? sections_find(all, config->layers[i]) : all->pdata[i];
        struct layer *layer = layer_config ? layer_build(layer_config, context) : NULL;
        if (layer)
            g_ptr_array_add(scene->layers, layer);
    }
}

static double speed_of(const struct layer *layer)
{
    return hypot(ratio_to_double(layer->velocity[X]), ratio_to_double(layer->velocity[Y]));
}

static void choose_depths(const struct scene *scene)
{
    double fastest = 0;
    for (guint i = 0; i < scene->layers->len; i++) {
        const struct layer *layer = scene_layer(scene, i);
        if (layer->kind && layer->kind->default_depth == DEPTH_REFERENCE)
            fastest = MAX(fastest, speed_of(layer));
    }
    for (guint i = 0; i < scene->layers->len; i++) {
        struct layer *layer = scene_layer(scene, i);
        if (!layer->kind)
            continue;
        if (section_sets(&layer->config->art.section, "depth"))
            layer->depth = ratio_to_double(layer->config->depth);
        else if (layer->kind->default_depth != DEPTH_NONE && speed_of(layer) > 0)
            layer->depth = fastest > 0 ? MIN(speed_of(layer) / fastest, MAX_DEFAULT_DEPTH) : 1;
    }
}

// It takes a copy of the context, to add its own part to.
static struct scene *scene_build(const struct scene_config *config, const struct target *target,
                                 struct build_context context)
{
    struct screen screen;
    screen_init(&screen, &target->panel, config_wall(context.config), target->display, config,
                context.report);
    context.screen = &screen;
    context.color_mode = config->color_mode;
    GError *error = NULL;
    if (config->palette)
        context.palette_size = palette_file_load(config->palette, context.palette, &error);
    if (error)
        build_reject(context.report, &config->section, "palette", config->palette, &error);

    struct scene *scene = scene_create(config, &screen);
    add_layers(scene, &context);
    choose_depths(scene);
    scene->indexed = color_path_apply(scene->layers, config, target->kernels, &context);
    return scene;
}

static void warn_of_unused_tiles(const struct build_context *context)
{
    const GPtrArray *tiles = context->config->tiles;
    for (guint i = 0; i < tiles->len; i++)
        if (!g_hash_table_contains(context->used_tiles, tiles->pdata[i]))
            report_warning(context->report, section_place(tiles->pdata[i], NULL),
                           "no map uses this tile");
}

struct playlist *playlist_build(struct config *config, const struct target *target,
                                const struct build_context *context)
{
    g_autoptr(GHashTable) used_tiles = g_hash_table_new(NULL, NULL);
    struct build_context own = *context;
    own.config = config;
    own.used_tiles = used_tiles;

    struct playlist *playlist = playlist_create(config, target);
    for (guint i = 0; i < config->scenes->len; i++)
        if (display_config_shows(target->display, config->scenes->pdata[i]))
            g_ptr_array_add(playlist->scenes, scene_build(config->scenes->pdata[i], target, own));
    if (report_error_count(context->report) > 0) {
        playlist_unref(playlist);
        return NULL;
    }
    schedule_warn_of_gap(playlist, context->unix_ns, context->report);
    if (playlist->scenes->len == config->scenes->len)
        warn_of_unused_tiles(&own);
    return playlist;
}

GHashTable *playlists_build_successors(const GPtrArray *playlists,
                                       const struct change_event *change, struct report *report)
{
    BUILD_CONTEXT_SCOPED struct build_context context;
    build_context_init(&context, change->unix_ns, report);
    // It holds the old layers too, or new ones could come to have their addresses.
    GHashTable *successors = g_hash_table_new_full(NULL, NULL, layer_unref, layer_unref);
    for (guint i = 0; i < playlists->len; i++) {
        struct layer_iterator each = {.playlist = playlists->pdata[i]};
        context.config = each.playlist->config;
        while (playlist_next_layer(&each)) {
            if (!layer_is_outdated(each.layer, change))
                continue;
            context.screen = &each.scene->screen;
            g_hash_table_insert(successors, layer_ref(each.layer),
                                layer_build_successor(each.layer, &context));
        }
    }
    return successors;
}
