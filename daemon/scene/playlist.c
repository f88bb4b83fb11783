#include "scene/playlist.h"

#include "base/clock.h"
#include "play/layer_state.h"
#include "scene/schedule.h"
#include "source/cache.h"
#include "source/text.h"

static struct playlist *allocate(struct config *config, const struct target *target,
                                 int64_t unix_ns)
{
    struct playlist *playlist = g_atomic_rc_box_new(struct playlist);
    *playlist =
        (struct playlist){config_ref(config), *target,
                          g_ptr_array_new_with_free_func(scene_destroy), TIME_NEVER, unix_ns};
    return playlist;
}

static void find_clock_period(struct playlist *playlist)
{
    for (guint i = 0; i < playlist->scenes->len; i++) {
        const GPtrArray *layers = playlist_scene(playlist, (int)i)->layers;
        for (guint j = 0; j < layers->len; j++) {
            const struct layer *layer = layers->pdata[j];
            int64_t period_ns = layer->config ? caption_period_ns(layer->config) : TIME_NEVER;
            playlist->clock_period_ns = MIN(playlist->clock_period_ns, period_ns);
        }
    }
}

static void warn_of_unused_tiles(const struct build_context *context)
{
    const GPtrArray *tiles = context->config->tiles;
    for (guint i = 0; i < tiles->len; i++)
        if (!g_hash_table_contains(context->used_tiles, tiles->pdata[i]))
            report_warning(context->report, section_place(tiles->pdata[i], NULL),
                           "no map uses this tile");
}

struct playlist *playlist_create(struct config *config, const struct target *target,
                                 struct cache *cache, int64_t unix_ns, bool lenient,
                                 struct report *report)
{
    struct playlist *playlist = allocate(config, target, unix_ns);
    g_autoptr(GHashTable) used_tiles = g_hash_table_new(NULL, NULL);
    struct build_context context = {config,
                                    .cache = cache,
                                    .used_tiles = used_tiles,
                                    .unix_ns = unix_ns,
                                    .lenient = lenient,
                                    .report = report};
    for (guint i = 0; i < config->scenes->len; i++) {
        const struct scene_config *scene = config->scenes->pdata[i];
        if (!display_config_shows(target->display, scene))
            continue;
        struct screen screen;
        screen_init(&screen, &target->panel, config_wall(config), target->display, scene, report);
        g_ptr_array_add(playlist->scenes, scene_create(scene, &screen, target->kernels, context));
    }
    if (report_error_count(report) > 0) {
        playlist_unref(playlist);
        return NULL;
    }
    find_clock_period(playlist);
    schedule_warn_of_gap(playlist, report);
    if (playlist->scenes->len == config->scenes->len)
        warn_of_unused_tiles(&context);
    return playlist;
}

struct playlist *playlist_refresh(struct playlist *playlist, int64_t unix_ns, bool read_files,
                                  struct report *report)
{
    struct playlist *fresh = allocate(playlist->config, &playlist->target, unix_ns);
    fresh->clock_period_ns = playlist->clock_period_ns;
    struct build_context context = {playlist->config, .cache = cache_create(), .unix_ns = unix_ns,
                                    .lenient = true, .report = report};
    playlist_fill_cache(playlist, context.cache);
    bool changed = false;
    for (guint i = 0; i < playlist->scenes->len; i++) {
        const struct scene *old = playlist->scenes->pdata[i];
        struct scene *scene = scene_refresh(old, read_files, context);
        g_ptr_array_add(fresh->scenes, scene);
        for (guint j = 0; j < scene->layers->len; j++)
            changed |= scene->layers->pdata[j] != old->layers->pdata[j];
    }
    cache_destroy(context.cache);
    if (changed)
        return fresh;
    playlist_unref(fresh);
    return playlist_ref(playlist);
}

struct playlist *playlist_ref(struct playlist *playlist)
{
    return playlist ? g_atomic_rc_box_acquire(playlist) : NULL;
}

static void playlist_finish(gpointer data)
{
    struct playlist *playlist = data;
    g_ptr_array_unref(playlist->scenes);
    config_unref(playlist->config);
}

void playlist_unref(struct playlist *playlist)
{
    if (playlist)
        g_atomic_rc_box_release_full(playlist, playlist_finish);
}

void playlist_fill_cache(const struct playlist *playlist, struct cache *cache)
{
    for (guint i = 0; i < playlist->scenes->len; i++) {
        const GPtrArray *layers = playlist_scene(playlist, (int)i)->layers;
        for (guint j = 0; j < layers->len; j++) {
            struct layer *layer = layers->pdata[j];
            for (guint k = 0; k < layer_texture_count(layer); k++)
                cache_add(cache, *layer_texture(layer, k));
            if (layer->words && layer->config->text.file)
                cache_add_text(cache, layer->config->text.file, layer->words);
        }
    }
}

int playlist_find_scene(const struct playlist *playlist, const char *name)
{
    for (guint i = 0; name && i < playlist->scenes->len; i++)
        if (g_str_equal(scene_name(playlist->scenes->pdata[i]), name))
            return (int)i;
    return -1;
}

static const struct layer *find_namesake(const struct playlist *old, const struct scene *scene,
                                         const struct layer *layer)
{
    int same = playlist_find_scene(old, scene_name(scene));
    const struct layer *found =
        same < 0 ? NULL : scene_find_layer(playlist_scene(old, same), layer_name(layer));
    for (guint i = 0; !found && i < old->scenes->len; i++)
        found = scene_find_layer(old->scenes->pdata[i], layer_name(layer));
    return found;
}

void playlist_continue(struct playlist *playlist, const struct playlist *old,
                       const struct instant *instant)
{
    if (playlist_screen(playlist)->on_wall || playlist_screen(old)->on_wall)
        return;
    for (guint i = 0; i < playlist->scenes->len; i++) {
        const struct scene *scene = playlist->scenes->pdata[i];
        for (guint j = 0; j < scene->layers->len; j++) {
            struct layer *layer = scene->layers->pdata[j];
            const struct layer *namesake = find_namesake(old, scene, layer);
            if (namesake && namesake != layer)
                layer_continue(layer, namesake, instant);
        }
    }
}
