#include "scene/stock.h"

#include <string.h>

struct stock {
    GHashTable *artworks; // a list for each recipe
    GHashTable *texts;
};

struct stock *stock_create(void)
{
    struct stock *stock = g_new(struct stock, 1);
    stock->artworks =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    stock->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return stock;
}

void stock_destroy(struct stock *stock)
{
    g_hash_table_unref(stock->artworks);
    g_hash_table_unref(stock->texts);
    g_free(stock);
}

static GPtrArray *list_for(const struct stock *stock, const char *recipe)
{
    return recipe ? g_hash_table_lookup(stock->artworks, recipe) : NULL;
}

void stock_add(struct stock *stock, struct artwork *artwork)
{
    if (!artwork->recipe)
        return;
    GPtrArray *list = list_for(stock, artwork->recipe);
    if (!list) {
        list = g_ptr_array_new_with_free_func(artwork_unref);
        g_hash_table_insert(stock->artworks, g_strdup(artwork->recipe), list);
    }
    if (!g_ptr_array_find(list, artwork, NULL))
        g_ptr_array_add(list, artwork_ref(artwork));
}

const struct artwork *stock_sample(const struct stock *stock, const char *recipe)
{
    const GPtrArray *list = list_for(stock, recipe);
    return list ? list->pdata[0] : NULL;
}

static bool has_shape(const struct artwork *artwork, const struct layout layout[AXES])
{
    for (int axis = X; axis < AXES; axis++) {
        const struct layout *own = &artwork->layout[axis], *wanted = &layout[axis];
        if (own->size != wanted->size || own->picture_start != wanted->picture_start ||
            own->picture_size != wanted->picture_size || own->period != wanted->period)
            return false;
    }
    return true;
}

struct artwork *stock_take(const struct stock *stock, const char *recipe,
                           const struct layout layout[AXES])
{
    const GPtrArray *list = list_for(stock, recipe);
    for (guint i = 0; list && i < list->len; i++) {
        struct artwork *artwork = list->pdata[i];
        if (has_shape(artwork, layout))
            return artwork_ref(artwork->indexed ? artwork->indexed : artwork);
    }
    return NULL;
}

static bool has_slots(const struct artwork *artwork, const uint8_t *slots)
{
    return slots ? artwork_is_indexed(artwork) &&
                       memcmp(artwork->slots, slots, (size_t)artwork->inks.count) == 0
                 : !artwork_is_indexed(artwork);
}

bool stock_translate(struct stock *stock, struct artwork **artwork, const uint8_t *slots,
                     GError **error)
{
    if (has_slots(*artwork, slots))
        return true;
    struct artwork *copy = NULL;
    const GPtrArray *list = list_for(stock, (*artwork)->recipe);
    for (guint i = 0; list && i < list->len && !copy; i++)
        if (has_shape(list->pdata[i], (*artwork)->layout) && has_slots(list->pdata[i], slots))
            copy = artwork_ref(list->pdata[i]);
    if (!copy && !(copy = artwork_translate(*artwork, slots, error)))
        return false;
    stock_add(stock, copy);
    artwork_unref(*artwork);
    *artwork = copy;
    return true;
}

void stock_add_text(struct stock *stock, const char *path, const char *text)
{
    g_hash_table_insert(stock->texts, g_strdup(path), g_strdup(text));
}

const char *stock_text(const struct stock *stock, const char *path)
{
    return g_hash_table_lookup(stock->texts, path);
}
