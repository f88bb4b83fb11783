#include "play/scene_state.h"

#include <string.h>

#include "play/layer_state.h"

// What goes with one texture.
struct part {
    const struct texture *texture;
    struct palette *palette; // NULL in true colour
    struct placement before;
};

struct scene_state {
    const struct scene *scene;
    struct frame frame;
    struct placement *layers;
    struct placement *patterns; // one for each part, though only tiles use theirs
    struct part *parts;
    struct palette shared_palette;
    GPtrArray *own_palettes;
};

static struct palette *prepare_palette(struct scene_state *scene_state,
                                       const struct texture *texture)
{
    if (!texture_is_indexed(texture))
        return NULL;
    struct palette *palette = &scene_state->shared_palette;
    if (!scene_state->scene->indexed || texture->soft) {
        palette = g_new0(struct palette, 1);
        g_ptr_array_add(scene_state->own_palettes, palette);
    }
    texture_color(texture, 0, palette);
    return palette;
}

struct scene_state *scene_state_create(const struct scene *scene)
{
    struct scene_state *scene_state = g_new0(struct scene_state, 1);
    guint part_count = 0;
    for (guint i = 0; i < scene->layers->len; i++)
        part_count += layer_texture_count(scene->layers->pdata[i]);
    scene_state->scene = scene;
    scene_state->own_palettes = g_ptr_array_new_with_free_func(g_free);
    scene_state->layers = g_new0(struct placement, scene->layers->len);
    scene_state->patterns = g_new0(struct placement, part_count);
    scene_state->parts = g_new0(struct part, part_count);
    scene_state->frame =
        (struct frame){scene_state->layers, (int)scene->layers->len, &scene_state->shared_palette};
    for (guint i = 0, number = 0; i < scene->layers->len; i++) {
        struct layer *layer = scene->layers->pdata[i];
        for (guint j = 0; j < layer_texture_count(layer); j++, number++) {
            struct part *part = &scene_state->parts[number];
            part->texture = *layer_texture(layer, j);
            part->palette = prepare_palette(scene_state, part->texture);
            (layer->tilemap ? &scene_state->patterns[number] : &scene_state->layers[i])->palette =
                part->palette;
        }
    }
    return scene_state;
}

void scene_state_destroy(gpointer data)
{
    struct scene_state *scene_state = data;
    g_ptr_array_unref(scene_state->own_palettes);
    g_free(scene_state->layers);
    g_free(scene_state->patterns);
    g_free(scene_state->parts);
    g_free(scene_state);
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
    if (!part->texture->cycles)
        return changed;
    uint32_t colors[PALETTE_CAPACITY];
    memcpy(colors, part->palette->colors, sizeof colors);
    texture_color(part->texture, tick, part->palette);
    return changed || memcmp(colors, part->palette->colors, sizeof colors) != 0;
}

const struct frame *scene_state_at(struct scene_state *scene_state, const struct instant *instant,
                                   struct area *changed)
{
    const struct scene *scene = scene_state->scene;
    for (guint i = 0, number = 0; i < scene->layers->len; i++) {
        const struct layer *layer = scene->layers->pdata[i];
        struct placement *placement = &scene_state->layers[i], before = *placement;
        layer_place(layer, &scene->screen, instant, placement, &scene_state->patterns[number]);
        bool differs = has_moved(&before, placement);
        for (guint j = 0; j < layer_texture_count(layer); j++, number++)
            differs |= update_part(&scene_state->parts[number], &scene_state->patterns[number],
                                   instant->tick);
        if (differs && before.bitmap)
            placement_extend(&before, changed);
        if (differs)
            placement_extend(placement, changed);
    }
    return &scene_state->frame;
}
