#include "play/drags.h"

#include <math.h>

#define SLIDING_SECONDS 0.3 // for the distance to fall by a factor of e

struct drags {
    GHashTable *by_name; // only of layers that have been dragged
    bool returned;
};

struct drags *drags_create(void)
{
    struct drags *drags = g_new(struct drags, 1);
    *drags = (struct drags){
        .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .returned = true,
    };
    return drags;
}

void drags_destroy(struct drags *drags)
{
    g_hash_table_unref(drags->by_name);
    g_free(drags);
}

void drags_pull(struct drags *drags, const struct scene *scene, const double distance[AXES])
{
    for (guint i = 0; i < scene->layers->len; i++) {
        const struct layer *layer = scene_layer(scene, i);
        if (layer->depth == 0)
            continue;
        struct drag *drag = g_hash_table_lookup(drags->by_name, layer_name(layer));
        if (!drag) {
            drag = g_new0(struct drag, 1);
            g_hash_table_insert(drags->by_name, g_strdup(layer_name(layer)), drag);
        }
        for (int axis = X; axis < AXES; axis++) {
            drag->total[axis] += distance[axis] * layer->depth;
            drag->unreturned[axis] += distance[axis] * layer->depth;
        }
        drags->returned = false;
    }
}

void drags_slide_back(struct drags *drags, double seconds)
{
    if (drags->returned)
        return;
    drags->returned = true;
    GHashTableIter each;
    gpointer value;
    for (g_hash_table_iter_init(&each, drags->by_name);
         g_hash_table_iter_next(&each, nullptr, &value);) {
        double *left = ((struct drag *)value)->unreturned;
        for (int axis = X; axis < AXES; axis++) {
            left[axis] = fabs(left[axis]) < 0.5 ? 0 : left[axis] * exp(-seconds / SLIDING_SECONDS);
            drags->returned &= left[axis] == 0;
        }
    }
}

bool drags_have_returned(const struct drags *drags)
{
    return drags->returned;
}

static gboolean is_gone(gpointer name, [[maybe_unused]] gpointer drag, gpointer layers)
{
    return sections_find(layers, name) == nullptr;
}

void drags_prune(struct drags *drags, const struct config *config)
{
    g_hash_table_foreach_remove(drags->by_name, is_gone, config->layers);
}

struct drag drags_find(const struct drags *drags, const struct layer *layer)
{
    const struct drag *drag = nullptr;
    if (layer_name(layer) && g_hash_table_size(drags->by_name) > 0)
        drag = g_hash_table_lookup(drags->by_name, layer_name(layer));
    return drag ? *drag : (struct drag){};
}
