#include "scene/layer.h"

#include "base/clock.h"

struct layer *layer_copy(const struct layer *layer)
{
    struct layer *copy = g_atomic_rc_box_new(struct layer);
    *copy = *layer;
    copy->texture = texture_ref(layer->texture);
    copy->tilemap = tilemap_ref(layer->tilemap);
    copy->text = g_strdup(layer->text);
    copy->problem = g_strdup(layer->problem);
    copy->remarks = g_strdupv(layer->remarks);
    return copy;
}

struct layer *layer_ref(struct layer *layer)
{
    return g_atomic_rc_box_acquire(layer);
}

static void layer_finish(gpointer data)
{
    struct layer *layer = data;
    texture_unref(layer->texture);
    tilemap_unref(layer->tilemap);
    g_free(layer->text);
    g_free(layer->problem);
    g_strfreev(layer->remarks);
}

void layer_unref(gpointer layer)
{
    g_atomic_rc_box_release_full(layer, layer_finish);
}

bool layer_is_outdated(const struct layer *layer, const struct change_event *change)
{
    const struct next_change *next = &layer->next_change;
    bool built_before = layer->built_ns < change->changed_ns;
    if (change->file)
        return built_before && g_strcmp0(next->file, change->file) == 0;
    if (next->unix_ns == TIME_NEVER)
        return false;
    return built_before || change->unix_ns >= next->unix_ns || change->unix_ns < layer->unix_ns;
}

static bool is_zero(const struct ratio velocity[AXES])
{
    return velocity[X].numerator == 0 && velocity[Y].numerator == 0;
}

bool layer_is_still(const struct layer *layer)
{
    for (guint i = 0; i < layer_texture_count(layer); i++) {
        if (texture_is_animated(layer_texture(layer, i)) || !is_zero(layer->velocity))
            return false;
        if (layer->tilemap && !is_zero(tilemap_tile(layer->tilemap, i)->velocity))
            return false;
    }
    return true;
}

guint layer_texture_count(const struct layer *layer)
{
    if (layer->tilemap)
        return layer->tilemap->tiles->len;
    return layer->texture ? 1 : 0;
}

struct texture *layer_texture(const struct layer *layer, guint number)
{
    g_assert(number < layer_texture_count(layer));
    return layer->tilemap ? tilemap_tile(layer->tilemap, number)->texture : layer->texture;
}
