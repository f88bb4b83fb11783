#include "scene/scene.h"

struct scene *scene_create(const struct scene_config *config, const struct screen *screen)
{
    struct scene *scene = g_atomic_rc_box_new(struct scene);
    *scene = (struct scene){
        .config = config,
        .screen = *screen,
        .layers = g_ptr_array_new_with_free_func(layer_unref),
    };
    return scene;
}

struct scene *scene_ref(struct scene *scene)
{
    return g_atomic_rc_box_acquire(scene);
}

static void scene_finish(gpointer data)
{
    struct scene *scene = data;
    g_ptr_array_unref(scene->layers);
}

void scene_unref(gpointer scene)
{
    g_atomic_rc_box_release_full(scene, scene_finish);
}

static bool has_any(const struct scene *scene, GHashTable *layers)
{
    for (guint i = 0; i < scene->layers->len; i++)
        if (g_hash_table_contains(layers, scene_layer(scene, i)))
            return true;
    return false;
}

struct scene *scene_replace_layers(struct scene *scene, GHashTable *successors)
{
    if (!has_any(scene, successors))
        return scene_ref(scene);
    struct scene *copy = scene_create(scene->config, &scene->screen);
    copy->indexed = scene->indexed;
    for (guint i = 0; i < scene->layers->len; i++) {
        struct layer *successor = g_hash_table_lookup(successors, scene_layer(scene, i));
        g_ptr_array_add(copy->layers, layer_ref(successor ? successor : scene_layer(scene, i)));
    }
    return copy;
}

bool scene_is_still(const struct scene *scene)
{
    for (guint i = 0; i < scene->layers->len; i++)
        if (!layer_is_still(scene_layer(scene, i)))
            return false;
    return true;
}

// With the indexed texture that it may be a copy of, and leaving out what has been counted.
static size_t texture_bytes(struct texture *texture, GHashTable *counted)
{
    if (!texture || !g_hash_table_add(counted, texture))
        return 0;
    size_t bytes = texture_bytes(texture->indexed, counted);
    for (int frame = 0; frame < texture->frame_count; frame++)
        bytes += bitmap_bytes(texture->frames[frame]);
    return bytes;
}

size_t scene_bytes(const struct scene *scene)
{
    g_autoptr(GHashTable) counted = g_hash_table_new(nullptr, nullptr);
    size_t bytes = 0;
    for (guint i = 0; i < scene->layers->len; i++) {
        const struct layer *layer = scene_layer(scene, i);
        if (layer->tilemap && g_hash_table_add(counted, layer->tilemap))
            bytes += bitmap_bytes(layer->tilemap->bitmap);
        for (guint j = 0; j < layer_texture_count(layer); j++)
            bytes += texture_bytes(layer_texture(layer, j), counted);
    }
    return bytes;
}
