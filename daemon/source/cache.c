#include "source/cache.h"

#include <string.h>

struct cache {
    GHashTable *textures; // a list for each key
    GHashTable *texts;
};

struct cache *cache_create(void)
{
    struct cache *cache = g_new(struct cache, 1);
    cache->textures =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    cache->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return cache;
}

void cache_destroy(struct cache *cache)
{
    g_hash_table_unref(cache->textures);
    g_hash_table_unref(cache->texts);
    g_free(cache);
}

static GPtrArray *list_for(const struct cache *cache, const char *key)
{
    return key ? g_hash_table_lookup(cache->textures, key) : NULL;
}

void cache_add(struct cache *cache, struct texture *texture)
{
    if (!texture->key)
        return;
    GPtrArray *list = list_for(cache, texture->key);
    if (!list) {
        list = g_ptr_array_new_with_free_func(texture_unref);
        g_hash_table_insert(cache->textures, g_strdup(texture->key), list);
    }
    if (!g_ptr_array_find(list, texture, NULL))
        g_ptr_array_add(list, texture_ref(texture));
}

const struct texture *cache_sample(const struct cache *cache, const char *key)
{
    const GPtrArray *list = list_for(cache, key);
    return list ? list->pdata[0] : NULL;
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

struct texture *cache_take(const struct cache *cache, const char *key,
                           const struct layout layout[AXES])
{
    const GPtrArray *list = list_for(cache, key);
    for (guint i = 0; list && i < list->len; i++) {
        struct texture *texture = list->pdata[i];
        if (has_shape(texture, layout))
            return texture_ref(texture->indexed ? texture->indexed : texture);
    }
    return NULL;
}

static bool has_slots(const struct texture *texture, const uint8_t *slots)
{
    return slots ? texture_is_indexed(texture) &&
                       memcmp(texture->slots, slots, (size_t)texture->color_table.count) == 0
                 : !texture_is_indexed(texture);
}

bool cache_translate(struct cache *cache, struct texture **texture, const uint8_t *slots,
                     GError **error)
{
    if (has_slots(*texture, slots))
        return true;
    struct texture *copy = NULL;
    const GPtrArray *list = list_for(cache, (*texture)->key);
    for (guint i = 0; list && i < list->len && !copy; i++)
        if (has_shape(list->pdata[i], (*texture)->layout) && has_slots(list->pdata[i], slots))
            copy = texture_ref(list->pdata[i]);
    if (!copy && !(copy = texture_translate(*texture, slots, error)))
        return false;
    cache_add(cache, copy);
    texture_unref(*texture);
    *texture = copy;
    return true;
}

void cache_add_text(struct cache *cache, const char *path, const char *text)
{
    g_hash_table_insert(cache->texts, g_strdup(path), g_strdup(text));
}

const char *cache_text(const struct cache *cache, const char *path)
{
    return g_hash_table_lookup(cache->texts, path);
}
