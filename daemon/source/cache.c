#include "source/cache.h"

#include <string.h>

struct cache {
    GHashTable *textures; // a list for each key
    GHashTable *tilemaps, *texts;
    GHashTable *last_texts; // by path
};

static GHashTable *create_table(GDestroyNotify destroy_value)
{
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                 destroy_value);
}

struct cache *cache_create(void)
{
    struct cache *cache = g_new(struct cache, 1);
    *cache = (struct cache){
        .textures = create_table((GDestroyNotify)g_ptr_array_unref),
        .tilemaps = create_table(tilemap_unref),
        .texts = create_table((GDestroyNotify)text_destroy),
        .last_texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    return cache;
}

void cache_destroy(struct cache *cache)
{
    g_hash_table_unref(cache->textures);
    g_hash_table_unref(cache->tilemaps);
    g_hash_table_unref(cache->texts);
    g_hash_table_unref(cache->last_texts);
    g_free(cache);
}

static GPtrArray *textures_for(const struct cache *cache, GBytes *key)
{
    return key ? g_hash_table_lookup(cache->textures, key) : NULL;
}

static void keep_texture(struct cache *cache, struct texture *texture)
{
    if (!texture->key)
        return;
    GPtrArray *list = textures_for(cache, texture->key);
    if (!list) {
        list = g_ptr_array_new_with_free_func(texture_unref);
        g_hash_table_insert(cache->textures, g_bytes_ref(texture->key), list);
    }
    if (!g_ptr_array_find(list, texture, NULL))
        g_ptr_array_add(list, texture_ref(texture));
}

static void keep_tilemap(struct cache *cache, struct tilemap *tilemap)
{
    if (tilemap->key)
        g_hash_table_insert(cache->tilemaps, g_bytes_ref(tilemap->key), tilemap_ref(tilemap));
}

void cache_add_playlist(struct cache *cache, const struct playlist *playlist)
{
    for (struct layer_iterator each = {.playlist = playlist}; playlist_next_layer(&each);) {
        const struct layer *layer = each.layer;
        for (guint i = 0; i < layer_texture_count(layer); i++)
            keep_texture(cache, layer_texture(layer, i));
        if (layer->tilemap)
            keep_tilemap(cache, layer->tilemap);
        if (layer->text && layer->next_change.file)
            g_hash_table_insert(cache->last_texts, g_strdup(layer->next_change.file),
                                g_strdup(layer->text));
    }
}

struct texture *cache_create_texture(struct cache *cache, GBytes *key, struct image *image,
                                     const struct texture_options *options, GArray *cycles,
                                     const struct layout layout[AXES], GError **error)
{
    struct texture *texture = texture_create(image, options, cycles, layout, error);
    if (!texture)
        return NULL;
    g_assert(!texture->key);
    texture->key = key ? g_bytes_ref(key) : NULL;
    keep_texture(cache, texture);
    return texture;
}

const int *cache_natural_size(const struct cache *cache, GBytes *key)
{
    const GPtrArray *list = textures_for(cache, key);
    return list ? ((const struct texture *)list->pdata[0])->natural_size : NULL;
}

static bool has_shape(const struct texture *texture, const struct layout layout[AXES])
{
    for (int axis = X; axis < AXES; axis++) {
        const struct layout *own = &texture->layout[axis], *wanted = &layout[axis];
        if (own->size != wanted->size || own->picture_start != wanted->picture_start ||
            own->picture_size != wanted->picture_size || own->period != wanted->period)
            return false;
    }
    return true;
}

struct texture *cache_find_texture(const struct cache *cache, GBytes *key,
                                   const struct layout layout[AXES])
{
    const GPtrArray *list = textures_for(cache, key);
    for (guint i = 0; list && i < list->len; i++) {
        struct texture *texture = list->pdata[i];
        if (has_shape(texture, layout))
            return texture_ref(texture->indexed ? texture->indexed : texture);
    }
    return NULL;
}

static bool has_slots(const struct texture *texture, const uint8_t *slots)
{
    if (!slots)
        return !texture_is_indexed(texture);
    return texture_is_indexed(texture) &&
           memcmp(texture->slots, slots, (size_t)texture->color_table.count) == 0;
}

bool cache_translate(struct cache *cache, struct texture **texture, const uint8_t *slots,
                     GError **error)
{
    if (has_slots(*texture, slots))
        return true;
    struct texture *copy = NULL;
    const GPtrArray *list = textures_for(cache, (*texture)->key);
    for (guint i = 0; list && i < list->len && !copy; i++)
        if (has_shape(list->pdata[i], (*texture)->layout) && has_slots(list->pdata[i], slots))
            copy = texture_ref(list->pdata[i]);
    if (!copy)
        copy = texture_translate(*texture, slots, error);
    if (!copy)
        return false;
    keep_texture(cache, copy);
    texture_unref(*texture);
    *texture = copy;
    return true;
}

void cache_add_tilemap(struct cache *cache, GBytes *key, struct tilemap *tilemap)
{
    g_assert(!tilemap->key);
    tilemap->key = g_bytes_ref(key);
    keep_tilemap(cache, tilemap);
}

struct tilemap *cache_find_tilemap(const struct cache *cache, GBytes *key)
{
    return tilemap_ref(g_hash_table_lookup(cache->tilemaps, key));
}

const struct text *cache_lay_out_text(struct cache *cache, const struct text_request *request,
                                      GError **error)
{
    g_autoptr(GBytes) key = text_request_key(request);
    struct text *text = g_hash_table_lookup(cache->texts, key);
    if (text)
        return text;
    text = text_create(request, error);
    if (text)
        g_hash_table_insert(cache->texts, g_bytes_ref(text_key(text)), text);
    return text;
}

const char *cache_last_text(const struct cache *cache, const char *path)
{
    return g_hash_table_lookup(cache->last_texts, path);
}
