#include "scene/scene.h"

#include "art/palette_file.h"
#include "scene/color_path.h"

static void add_backdrops(struct scene *scene, const struct scene_config *config,
                          const struct workshop *workshop)
{
    const int *margin = scene->screen.margin;
    bool covers_panel = margin[X] == 0 && margin[Y] == 0 && config->background >= COLOR_BLACK;
    for (int i = covers_panel; i < 2; i++) {
        GError *error = NULL;
        struct layer *layer =
            layer_create_backdrop(i ? config->background : COLOR_BLACK,
                                  i ? margin : (const int[AXES]){0}, workshop, &error);
        if (layer)
            g_ptr_array_add(scene->layers, layer);
        else
            workshop_reject(workshop, &config->section, "background", NULL, &error);
    }
}

static void warn_of_unused_tiles(const struct workshop *workshop)
{
    const GPtrArray *tiles = workshop->config->tiles;
    for (guint i = 0; i < tiles->len; i++)
        if (!g_hash_table_contains(workshop->used_tiles, tiles->pdata[i]))
            report_warning(workshop->report, section_place(tiles->pdata[i], NULL),
                           "no map uses this tile");
}

struct scene *scene_create(const struct config *config, const struct panel *panel,
                           const struct kernels *kernels, struct report *report)
{
    const struct scene_config *settings = config->scenes->pdata[0];
    struct scene *scene = g_atomic_rc_box_new0(struct scene);
    scene->kernels = kernels;
    scene->layers = g_ptr_array_new_with_free_func(layer_destroy);
    screen_init(&scene->screen, panel, config->displays->pdata[0], settings, report);

    g_autoptr(GHashTable) used_tiles = g_hash_table_new(NULL, NULL);
    struct workshop workshop = {config, &scene->screen, settings->color_mode,
                                .used_tiles = used_tiles, .report = report};
    GError *error = NULL;
    if (settings->palette &&
        !(workshop.palette_size = palette_file_load(settings->palette, workshop.palette, &error)))
        workshop_reject(&workshop, &settings->section, "palette", settings->palette, &error);

    add_backdrops(scene, settings, &workshop);
    for (guint i = 0; i < config->layers->len; i++) {
        struct layer *layer = layer_create(config->layers->pdata[i], &workshop);
        if (layer)
            g_ptr_array_add(scene->layers, layer);
    }
    scene->indexed = color_path_apply(scene->layers, settings, kernels, &workshop);
    if (report_error_count(report) > 0)
        g_clear_pointer(&scene, scene_unref);
    else
        warn_of_unused_tiles(&workshop);
    return scene;
}

struct scene *scene_ref(struct scene *scene)
{
    return scene ? g_atomic_rc_box_acquire(scene) : NULL;
}

static void scene_finish(gpointer scene)
{
    g_ptr_array_unref(((struct scene *)scene)->layers);
}

void scene_unref(struct scene *scene)
{
    if (scene)
        g_atomic_rc_box_release_full(scene, scene_finish);
}

static const struct layer *find_layer(const struct scene *scene, const char *name)
{
    for (guint i = 0; name && i < scene->layers->len; i++) {
        const struct layer *layer = scene->layers->pdata[i];
        if (g_strcmp0(layer->name, name) == 0)
            return layer;
    }
    return NULL;
}

void scene_continue(struct scene *scene, const struct scene *old, int64_t tick)
{
    for (guint i = 0; i < scene->layers->len; i++) {
        struct layer *layer = scene->layers->pdata[i];
        const struct layer *namesake = find_layer(old, layer->name);
        if (namesake)
            layer_continue(layer, namesake, tick);
    }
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
    size_t bytes = 0;
    for (guint i = 0; i < scene->layers->len; i++)
        bytes += layer_bytes(scene->layers->pdata[i]);
    return bytes;
}
