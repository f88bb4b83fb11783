#include "scene/arrangement.h"

#include <string.h>

#include "scene/movement.h"

// What goes with one artwork.
struct part {
    const struct artwork *artwork;
    struct palette *palette; // NULL in true colour
    struct placement before;
};

struct arrangement {
    const struct scene *scene;
    struct frame frame;
    struct placement *layers;
    struct placement *patterns; // one for each part, though only tiles use theirs
    struct part *parts;
    struct palette shared_palette;
    GPtrArray *own_palettes;
};

static struct palette *prepare_palette(struct arrangement *arrangement,
                                       const struct artwork *artwork)
{
    if (!artwork_is_indexed(artwork))
        return NULL;
    struct palette *palette = &arrangement->shared_palette;
    if (!arrangement->scene->indexed || artwork->soft) {
        palette = g_new0(struct palette, 1);
        g_ptr_array_add(arrangement->own_palettes, palette);
    }
    artwork_color(artwork, 0, palette);
    return palette;
}

struct arrangement *arrangement_create(const struct scene *scene)
{
    struct arrangement *arrangement = g_new0(struct arrangement, 1);
    guint part_count = 0;
    for (guint i = 0; i < scene->layers->len; i++)
        part_count += layer_artwork_count(scene->layers->pdata[i]);
    arrangement->scene = scene;
    arrangement->own_palettes = g_ptr_array_new_with_free_func(g_free);
    arrangement->layers = g_new0(struct placement, scene->layers->len);
    arrangement->patterns = g_new0(struct placement, part_count);
    arrangement->parts = g_new0(struct part, part_count);
    arrangement->frame =
        (struct frame){arrangement->layers, (int)scene->layers->len, &arrangement->shared_palette};
    for (guint i = 0, number = 0; i < scene->layers->len; i++) {
        struct layer *layer = scene->layers->pdata[i];
        for (guint j = 0; j < layer_artwork_count(layer); j++, number++) {
            struct part *part = &arrangement->parts[number];
            part->artwork = *layer_artwork(layer, j);
            part->palette = prepare_palette(arrangement, part->artwork);
            (layer->tilemap ? &arrangement->patterns[number] : &arrangement->layers[i])->palette =
                part->palette;
        }
    }
    return arrangement;
}

void arrangement_destroy(gpointer data)
{
    struct arrangement *arrangement = data;
    g_ptr_array_unref(arrangement->own_palettes);
    g_free(arrangement->layers);
    g_free(arrangement->patterns);
    g_free(arrangement->parts);
    g_free(arrangement);
}

static bool has_moved(const struct placement *before, const struct placement *now)
{
    return before->bitmap != now->bitmap || before->phase[X] != now->phase[X] ||
           before->phase[Y] != now->phase[Y];
}

// Returns whether it looks different.
static bool update_part(struct part *part, const struct placement *pattern, int64_t tick)
{
    bool changed = has_moved(&part->before, pattern);
    part->before = *pattern;
    if (!part->artwork->cycles)
        return changed;
    uint32_t colors[PALETTE_CAPACITY];
    memcpy(colors, part->palette->colors, sizeof colors);
    artwork_color(part->artwork, tick, part->palette);
    return changed || memcmp(colors, part->palette->colors, sizeof colors) != 0;
}

const struct frame *arrangement_at(struct arrangement *arrangement, const struct instant *instant,
                                   struct area *changed)
{
    const struct scene *scene = arrangement->scene;
    for (guint i = 0, number = 0; i < scene->layers->len; i++) {
        const struct layer *layer = scene->layers->pdata[i];
        struct placement *placement = &arrangement->layers[i], before = *placement;
        layer_place(layer, &scene->screen, instant, placement, &arrangement->patterns[number]);
        bool differs = has_moved(&before, placement);
        for (guint j = 0; j < layer_artwork_count(layer); j++, number++)
            differs |= update_part(&arrangement->parts[number], &arrangement->patterns[number],
                                   instant->tick);
        if (differs && before.bitmap)
            placement_extend(&before, changed);
        if (differs)
            placement_extend(placement, changed);
    }
    return &arrangement->frame;
}
