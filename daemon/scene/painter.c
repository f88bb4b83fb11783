#include "scene/painter.h"

struct cycler {
    const struct artwork *artwork;
    struct palette *palette;
};

struct painter {
    struct scene *scene;
    struct compositor *compositor;
    struct placement *layers, *patterns;
    struct palette shared_palette;
    GPtrArray *own_palettes;
    GArray *cyclers;
};

static const struct palette *prepare_palette(struct painter *painter, const struct artwork *artwork)
{
    if (!artwork_is_indexed(artwork))
        return NULL;
    struct cycler cycler = {artwork, &painter->shared_palette};
    if (!artwork->shares_palette) {
        cycler.palette = g_new0(struct palette, 1);
        g_ptr_array_add(painter->own_palettes, cycler.palette);
    }
    artwork_color(artwork, 0, cycler.palette);
    if (artwork->cycles)
        g_array_append_val(painter->cyclers, cycler);
    return cycler.palette;
}

struct painter *painter_create(struct scene *scene)
{
    struct painter *painter = g_new0(struct painter, 1);
    painter->scene = scene_ref(scene);
    painter->compositor = compositor_create(scene->kernels, scene->screen.panel.width);
    painter->own_palettes = g_ptr_array_new_with_free_func(g_free);
    painter->cyclers = g_array_new(FALSE, FALSE, sizeof(struct cycler));
    guint artwork_count = 0;
    for (guint i = 0; i < scene->layers->len; i++)
        artwork_count += layer_artwork_count(scene->layers->pdata[i]);
    painter->layers = g_new0(struct placement, scene->layers->len);
    struct placement *pattern = painter->patterns = g_new0(struct placement, artwork_count);
    for (guint i = 0; i < scene->layers->len; i++) {
        const struct layer *layer = scene->layers->pdata[i];
        for (guint j = 0; j < layer_artwork_count(layer); j++, pattern++)
            (layer->tilemap ? pattern : &painter->layers[i])->palette =
                prepare_palette(painter, layer_artwork(layer, j));
    }
    return painter;
}

void painter_destroy(struct painter *painter)
{
    if (!painter)
        return;
    compositor_destroy(painter->compositor);
    g_ptr_array_unref(painter->own_palettes);
    g_array_unref(painter->cyclers);
    g_free(painter->layers);
    g_free(painter->patterns);
    scene_unref(painter->scene);
    g_free(painter);
}

void painter_draw(struct painter *painter, int64_t tick, const struct surface *target)
{
    const struct scene *scene = painter->scene;
    for (guint i = 0; i < painter->cyclers->len; i++) {
        const struct cycler *cycler = &g_array_index(painter->cyclers, struct cycler, i);
        artwork_color(cycler->artwork, tick, cycler->palette);
    }
    struct placement *patterns = painter->patterns;
    for (guint i = 0; i < scene->layers->len; i++) {
        const struct layer *layer = scene->layers->pdata[i];
        layer_place(layer, &scene->screen, tick, &painter->layers[i], patterns);
        patterns += layer_artwork_count(layer);
    }
    struct frame frame = {painter->layers, (int)scene->layers->len, &painter->shared_palette};
    compositor_draw(painter->compositor, &frame, target);
}
