#include "scene/show.h"

#include "base/clock.h"
#include "scene/caption.h"
#include "scene/movement.h"
#include "scene/schedule.h"
#include "scene/stock.h"

static struct show *allocate(struct config *config, const struct venue *venue, int64_t unix_ns)
{
    struct show *show = g_atomic_rc_box_new(struct show);
    *show = (struct show){config_ref(config), *venue, g_ptr_array_new_with_free_func(scene_destroy),
                          TIME_NEVER, unix_ns};
    return show;
}

static void find_clock_period(struct show *show)
{
    for (guint i = 0; i < show->scenes->len; i++) {
        const GPtrArray *layers = show_scene(show, (int)i)->layers;
        for (guint j = 0; j < layers->len; j++) {
            const struct layer *layer = layers->pdata[j];
            int64_t period_ns = layer->config ? caption_period_ns(layer->config) : TIME_NEVER;
            show->clock_period_ns = MIN(show->clock_period_ns, period_ns);
        }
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

struct show *show_create(struct config *config, const struct venue *venue, struct stock *stock,
                         int64_t unix_ns, bool lenient, struct report *report)
{
    struct show *show = allocate(config, venue, unix_ns);
    g_autoptr(GHashTable) used_tiles = g_hash_table_new(NULL, NULL);
    struct workshop workshop = {config,
                                .stock = stock,
                                .used_tiles = used_tiles,
                                .unix_ns = unix_ns,
                                .lenient = lenient,
                                .report = report};
    for (guint i = 0; i < config->scenes->len; i++) {
        const struct scene_config *scene = config->scenes->pdata[i];
        if (!display_config_shows(venue->display, scene))
            continue;
        struct screen screen;
        screen_init(&screen, &venue->panel, config_wall(config), venue->display, scene, report);
        g_ptr_array_add(show->scenes, scene_create(scene, &screen, venue->kernels, workshop));
    }
    if (report_error_count(report) > 0) {
        show_unref(show);
        return NULL;
    }
    find_clock_period(show);
    schedule_warn_of_gap(show, report);
    if (show->scenes->len == config->scenes->len)
        warn_of_unused_tiles(&workshop);
    return show;
}

struct show *show_refresh(struct show *show, int64_t unix_ns, bool read_files,
                          struct report *report)
{
    struct show *fresh = allocate(show->config, &show->venue, unix_ns);
    fresh->clock_period_ns = show->clock_period_ns;
    struct workshop workshop = {show->config, .stock = stock_create(), .unix_ns = unix_ns,
                                .lenient = true, .report = report};
    show_fill_stock(show, workshop.stock);
    bool changed = false;
    for (guint i = 0; i < show->scenes->len; i++) {
        const struct scene *old = show->scenes->pdata[i];
        struct scene *scene = scene_refresh(old, read_files, workshop);
        g_ptr_array_add(fresh->scenes, scene);
        for (guint j = 0; j < scene->layers->len; j++)
            changed |= scene->layers->pdata[j] != old->layers->pdata[j];
    }
    stock_destroy(workshop.stock);
    if (changed)
        return fresh;
    show_unref(fresh);
    return show_ref(show);
}

struct show *show_ref(struct show *show)
{
    return show ? g_atomic_rc_box_acquire(show) : NULL;
}

static void show_finish(gpointer data)
{
    struct show *show = data;
    g_ptr_array_unref(show->scenes);
    config_unref(show->config);
}

void show_unref(struct show *show)
{
    if (show)
        g_atomic_rc_box_release_full(show, show_finish);
}

void show_fill_stock(const struct show *show, struct stock *stock)
{
    for (guint i = 0; i < show->scenes->len; i++) {
        const GPtrArray *layers = show_scene(show, (int)i)->layers;
        for (guint j = 0; j < layers->len; j++) {
            struct layer *layer = layers->pdata[j];
            for (guint k = 0; k < layer_artwork_count(layer); k++)
                stock_add(stock, *layer_artwork(layer, k));
            if (layer->words && layer->config->text.file)
                stock_add_text(stock, layer->config->text.file, layer->words);
        }
    }
}

int show_find_scene(const struct show *show, const char *name)
{
    for (guint i = 0; name && i < show->scenes->len; i++)
        if (g_str_equal(scene_name(show->scenes->pdata[i]), name))
            return (int)i;
    return -1;
}

static const struct layer *find_namesake(const struct show *old, const struct scene *scene,
                                         const struct layer *layer)
{
    int same = show_find_scene(old, scene_name(scene));
    const struct layer *found =
        same < 0 ? NULL : scene_find_layer(show_scene(old, same), layer_name(layer));
    for (guint i = 0; !found && i < old->scenes->len; i++)
        found = scene_find_layer(old->scenes->pdata[i], layer_name(layer));
    return found;
}

void show_continue(struct show *show, const struct show *old, const struct instant *instant)
{
    if (show_screen(show)->on_wall || show_screen(old)->on_wall)
        return;
    for (guint i = 0; i < show->scenes->len; i++) {
        const struct scene *scene = show->scenes->pdata[i];
        for (guint j = 0; j < scene->layers->len; j++) {
            struct layer *layer = scene->layers->pdata[j];
            const struct layer *namesake = find_namesake(old, scene, layer);
            if (namesake && namesake != layer)
                layer_continue(layer, namesake, instant);
        }
    }
}
