#include "source/cache.h"

#include <pthread.h>
#include <string.h>

struct cache {
    // Filled before the build, or used by one thread only.
    GHashTable *layers; // a list of placed_layers for each name
    GHashTable *tilemaps, *texts;
    GHashTable *last_texts; // by path

    pthread_mutex_t mutex; // guards the rest
    GHashTable *textures;  // a list for each key
    GHashTable *pictures;  // one of those, by the digest of its file
    GHashTable *palettes;  // their colours, by digest
    GHashTable *failures;  // a list for each path
};

struct placed_layer {
    const struct layer *layer;
    const struct screen *screen;
};

static GHashTable *create_table(GDestroyNotify destroy_value)
{
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                                 destroy_value);
}

static GHashTable *create_table_of_names(GDestroyNotify destroy_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, destroy_value);
}

// For a table of lists by name.
static void append_to_list(GHashTable *lists, const char *name, gpointer item,
                           GDestroyNotify destroy)
{
    if (!g_hash_table_contains(lists, name))
        g_hash_table_insert(lists, g_strdup(name), g_ptr_array_new_with_free_func(destroy));
    g_ptr_array_add(g_hash_table_lookup(lists, name), item);
}

static GBytes *key_of_digest(struct digest digest)
{
    return g_bytes_new(&digest, sizeof digest);
}

struct cache *cache_create(void)
{
    struct cache *cache = g_new(struct cache, 1);
    *cache = (struct cache){
        .layers = create_table_of_names((GDestroyNotify)g_ptr_array_unref),
        .tilemaps = create_table(tilemap_unref),
        .texts = create_table((GDestroyNotify)text_destroy),
        .last_texts = create_table_of_names(g_free),
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .textures = create_table((GDestroyNotify)g_ptr_array_unref),
        .pictures = create_table(nullptr),
        .palettes = create_table((GDestroyNotify)g_bytes_unref),
        .failures = create_table_of_names((GDestroyNotify)g_ptr_array_unref),
    };
    return cache;
}

void cache_destroy(struct cache *cache)
{
    GHashTable *tables[] = {cache->layers,   cache->tilemaps, cache->texts,    cache->last_texts,
                            cache->textures, cache->pictures, cache->palettes, cache->failures};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    pthread_mutex_destroy(&cache->mutex);
    g_free(cache);
}

void cache_drop_pixels(struct cache *cache)
{
    g_hash_table_remove_all(cache->tilemaps);
    g_hash_table_remove_all(cache->pictures);
    g_hash_table_remove_all(cache->textures);
}

static GPtrArray *textures_for(const struct cache *cache, GBytes *key)
{
    return key ? g_hash_table_lookup(cache->textures, key) : nullptr;
}

static void keep_texture(struct cache *cache, struct texture *texture)
{
    if (!texture->key)
        return;
    pthread_mutex_lock(&cache->mutex);
    GPtrArray *list = textures_for(cache, texture->key);
    if (!list) {
        list = g_ptr_array_new_with_free_func(texture_unref);
        g_hash_table_insert(cache->textures, g_bytes_ref(texture->key), list);
    }
    if (!g_ptr_array_find(list, texture, nullptr))
        g_ptr_array_add(list, texture_ref(texture));
    if (texture->notes)
        g_hash_table_insert(cache->pictures, key_of_digest(texture->notes->digest), texture);
    pthread_mutex_unlock(&cache->mutex);
}

static void keep_tilemap(struct cache *cache, struct tilemap *tilemap)
{
    if (tilemap->key)
        g_hash_table_insert(cache->tilemaps, g_bytes_ref(tilemap->key), tilemap_ref(tilemap));
}

void cache_add_layer(struct cache *cache, const struct layer *layer, const struct screen *screen)
{
    for (guint i = 0; i < layer_texture_count(layer); i++)
        keep_texture(cache, layer_texture(layer, i));
    if (layer->tilemap)
        keep_tilemap(cache, layer->tilemap);
    if (!layer->config)
        return;
    if (layer->text && layer->config->text.file)
        g_hash_table_insert(cache->last_texts, g_strdup(layer->config->text.file),
                            g_strdup(layer->text));
    const struct placed_layer placed = {.layer = layer, .screen = screen};
    append_to_list(cache->layers, layer_name(layer), g_memdup2(&placed, sizeof placed), g_free);
}

bool cache_has_broken_layer(struct cache *cache, const struct layer_config *config)
{
    const GPtrArray *list = g_hash_table_lookup(cache->layers, config->art.section.name);
    for (guint i = 0; list && i < list->len; i++) {
        const struct layer *layer = ((const struct placed_layer *)list->pdata[i])->layer;
        if (layer_is_broken(layer) &&
            section_equal(&layer->config->art.section, &config->art.section))
            return true;
    }
    return false;
}

const struct layer *cache_find_layer(struct cache *cache, const struct layer_config *config,
                                     const struct screen *screen)
{
    const GPtrArray *list = g_hash_table_lookup(cache->layers, config->art.section.name);
    for (guint i = list ? list->len : 0; i-- > 0;) {
        const struct placed_layer *placed = list->pdata[i];
        if (screen_equal(placed->screen, screen) &&
            section_equal(&placed->layer->config->art.section, &config->art.section))
            return placed->layer;
    }
    return nullptr;
}

void cache_add_texture(struct cache *cache, GBytes *key, struct texture *texture)
{
    g_assert(!texture->key);
    texture->key = key ? g_bytes_ref(key) : nullptr;
    keep_texture(cache, texture);
}

struct texture *cache_create_texture(struct cache *cache, GBytes *key, struct image *image,
                                     const struct texture_options *options, GArray *cycles,
                                     const struct layout layout[AXES], GError **error)
{
    struct texture *texture = texture_create(image, options, cycles, layout, error);
    if (texture)
        cache_add_texture(cache, key, texture);
    return texture;
}

const struct texture *cache_find_picture(struct cache *cache, struct digest digest)
{
    g_autoptr(GBytes) key = key_of_digest(digest);
    pthread_mutex_lock(&cache->mutex);
    const struct texture *texture = g_hash_table_lookup(cache->pictures, key);
    pthread_mutex_unlock(&cache->mutex);
    return texture;
}

const double *cache_natural_size(struct cache *cache, GBytes *key)
{
    pthread_mutex_lock(&cache->mutex);
    const GPtrArray *list = textures_for(cache, key);
    const struct texture *texture = list ? list->pdata[0] : nullptr;
    pthread_mutex_unlock(&cache->mutex);
    return texture ? texture->natural_size : nullptr;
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

struct texture *cache_find_texture(struct cache *cache, GBytes *key,
                                   const struct layout layout[AXES])
{
    struct texture *found = nullptr;
    pthread_mutex_lock(&cache->mutex);
    const GPtrArray *list = textures_for(cache, key);
    for (guint i = 0; list && i < list->len && !found; i++)
        if (has_shape(list->pdata[i], layout))
            found = list->pdata[i];
    pthread_mutex_unlock(&cache->mutex);
    return found ? texture_ref(found->indexed ? found->indexed : found) : nullptr;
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
    struct texture *copy = nullptr;
    pthread_mutex_lock(&cache->mutex);
    const GPtrArray *list = textures_for(cache, (*texture)->key);
    for (guint i = 0; list && i < list->len && !copy; i++)
        if (has_shape(list->pdata[i], (*texture)->layout) && has_slots(list->pdata[i], slots))
            copy = texture_ref(list->pdata[i]);
    pthread_mutex_unlock(&cache->mutex);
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

struct tilemap *cache_find_tilemap(struct cache *cache, GBytes *key)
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

const char *cache_last_text(struct cache *cache, const char *path)
{
    return g_hash_table_lookup(cache->last_texts, path);
}

static void failure_destroy(gpointer data)
{
    struct decode_failure *failure = data;
    g_error_free(failure->error);
    g_free(failure);
}

void cache_add_failure(struct cache *cache, const char *path, const struct decode_failure *failure)
{
    struct decode_failure *copy = g_memdup2(failure, sizeof *failure);
    copy->error = g_error_copy(failure->error);
    pthread_mutex_lock(&cache->mutex);
    append_to_list(cache->failures, path, copy, failure_destroy);
    pthread_mutex_unlock(&cache->mutex);
}

const struct decode_failure *cache_find_failure(struct cache *cache, const char *path, guint number)
{
    pthread_mutex_lock(&cache->mutex);
    const GPtrArray *list = g_hash_table_lookup(cache->failures, path);
    const struct decode_failure *failure =
        list && number < list->len ? list->pdata[number] : nullptr;
    pthread_mutex_unlock(&cache->mutex);
    return failure;
}

int cache_find_palette(struct cache *cache, struct digest digest, uint32_t colors[PALETTE_CAPACITY])
{
    g_autoptr(GBytes) key = key_of_digest(digest);
    pthread_mutex_lock(&cache->mutex);
    GBytes *known = g_hash_table_lookup(cache->palettes, key);
    size_t size = known ? g_bytes_get_size(known) : 0;
    if (known)
        memcpy(colors, g_bytes_get_data(known, nullptr), size);
    pthread_mutex_unlock(&cache->mutex);
    return (int)(size / sizeof *colors);
}

void cache_add_palette(struct cache *cache, struct digest digest, const uint32_t *colors, int count)
{
    pthread_mutex_lock(&cache->mutex);
    g_hash_table_insert(cache->palettes, key_of_digest(digest),
                        g_bytes_new(colors, (size_t)count * sizeof *colors));
    pthread_mutex_unlock(&cache->mutex);
}
