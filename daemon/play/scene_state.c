#include "play/scene_state.h"

#include <string.h>

// What goes with each of a layer's textures.
struct layer_textures {
    guint count;
    struct palette **palettes;  // the scene's shared one, one of its own, or null for true colour
    struct placement *patterns; // only tiles use theirs
    struct placement *patterns_before;
};

static struct palette *prepare_palette(struct scene_state *state, const struct texture *texture)
{
    if (!texture_is_indexed(texture))
        return nullptr;
    bool shares = state->scene->indexed && !texture->soft;
    struct palette *palette = shares ? &state->shared_palette : g_new0(struct palette, 1);
    texture_color(texture, 0, palette);
    return palette;
}

static void init_textures(struct scene_state *state, guint number)
{
    const struct layer *layer = scene_layer(state->scene, number);
    struct layer_textures *textures = &state->textures[number];
    guint count = layer_texture_count(layer);
    *textures = (struct layer_textures){
        .count = count,
        .palettes = g_new(struct palette *, count),
        .patterns = g_new0(struct placement, count),
        .patterns_before = g_new0(struct placement, count),
    };
    for (guint i = 0; i < count; i++) {
        textures->palettes[i] = prepare_palette(state, layer_texture(layer, i));
        textures->patterns[i].palette = textures->palettes[i];
    }
    state->placements[number] =
        (struct placement){.palette = layer->texture ? textures->palettes[0] : nullptr};
}

static void finish_textures(struct scene_state *state, guint number)
{
    struct layer_textures *textures = &state->textures[number];
    for (guint i = 0; i < textures->count; i++)
        if (textures->palettes[i] != &state->shared_palette)
            g_free(textures->palettes[i]);
    g_free(textures->palettes);
    g_free(textures->patterns);
    g_free(textures->patterns_before);
}

// Leaves the layers' states to the caller.
static struct scene_state *allocate(struct scene *scene)
{
    guint count = scene->layers->len;
    struct scene_state *state = g_new0(struct scene_state, 1);
    state->scene = scene_ref(scene);
    state->layers = g_new(struct layer_state, count);
    state->placements = g_new(struct placement, count);
    state->textures = g_new(struct layer_textures, count);
    state->frame = (struct frame){
        .layers = state->placements,
        .layer_count = (int)count,
        .shared_palette = &state->shared_palette,
    };
    for (guint i = 0; i < count; i++)
        init_textures(state, i);
    return state;
}

struct scene_state *scene_state_create(struct scene *scene, const struct drags *drags)
{
    struct scene_state *state = allocate(scene);
    for (guint i = 0; i < scene->layers->len; i++) {
        const struct layer *layer = scene_layer(scene, i);
        layer_state_init(&state->layers[i], layer, drags_find(drags, layer));
    }
    return state;
}

struct scene_state *scene_state_copy(const struct scene_state *state, int64_t tick)
{
    struct scene_state *copy = allocate(state->scene);
    for (guint i = 0; i < state->scene->layers->len; i++) {
        const struct layer_state *original = &state->layers[i];
        layer_state_init(&copy->layers[i], original->layer, original->drag);
        layer_state_continue(&copy->layers[i], original, tick);
    }
    return copy;
}

void scene_state_destroy(gpointer data)
{
    struct scene_state *state = data;
    for (guint i = 0; i < state->scene->layers->len; i++) {
        layer_state_finish(&state->layers[i]);
        finish_textures(state, i);
    }
    scene_unref(state->scene);
    g_free(state->layers);
    g_free(state->placements);
    g_free(state->textures);
    g_free(state);
}

// Returns whether it looks different.
static bool replace_layer(struct scene_state *state, guint number, int64_t tick, bool continues)
{
    const struct layer *successor = scene_layer(state->scene, number);
    struct layer_state old = state->layers[number];
    if (successor->texture == old.layer->texture && successor->tilemap == old.layer->tilemap) {
        state->layers[number].layer = successor;
        return false;
    }
    for (guint i = 0; i < layer_texture_count(successor); i++)
        g_assert(!texture_is_indexed(layer_texture(successor, i)) ||
                 layer_texture(successor, i)->soft);
    layer_state_init(&state->layers[number], successor, old.drag);
    if (continues)
        layer_state_continue(&state->layers[number], &old, tick);
    layer_state_finish(&old);

    if (state->placements[number].bitmap)
        placement_extend(&state->placements[number], &state->damage);
    finish_textures(state, number);
    init_textures(state, number);
    return true;
}

bool scene_state_replace(struct scene_state *state, struct scene *scene, int64_t tick,
                         bool continues)
{
    struct scene *old = state->scene;
    g_assert(scene->config == old->config && scene->layers->len == old->layers->len);
    state->scene = scene_ref(scene);
    bool differs = false;
    for (guint i = 0; i < scene->layers->len; i++)
        differs |= replace_layer(state, i, tick, continues);
    scene_unref(old);
    return differs;
}

void scene_state_follow_drags(struct scene_state *state, const struct drags *drags)
{
    for (guint i = 0; i < state->scene->layers->len; i++)
        state->layers[i].drag = drags_find(drags, state->layers[i].layer);
}

static bool has_moved(const struct placement *before, const struct placement *now)
{
    return before->bitmap != now->bitmap || before->phase[X] != now->phase[X] ||
           before->phase[Y] != now->phase[Y];
}

// Returns whether any colour has changed.
static bool cycle_palette(const struct texture *texture, struct palette *palette, int64_t tick)
{
    uint32_t colors[PALETTE_CAPACITY];
    memcpy(colors, palette->colors, sizeof colors);
    texture_color(texture, tick, palette);
    return memcmp(colors, palette->colors, sizeof colors) != 0;
}

static void update_layer(struct scene_state *state, guint number, int64_t tick, struct area *damage)
{
    const struct layer_state *layer = &state->layers[number];
    struct layer_textures *textures = &state->textures[number];
    struct placement *placement = &state->placements[number];
    const struct placement before = *placement;
    layer_state_place(layer, &state->scene->screen, tick, placement, textures->patterns);
    bool differs = has_moved(&before, placement);
    for (guint i = 0; i < textures->count; i++) {
        const struct texture *texture = layer_texture(layer->layer, i);
        differs |= has_moved(&textures->patterns_before[i], &textures->patterns[i]);
        textures->patterns_before[i] = textures->patterns[i];
        if (texture->cycles)
            differs |= cycle_palette(texture, textures->palettes[i], tick);
    }
    if (differs && before.bitmap)
        placement_extend(&before, damage);
    if (differs)
        placement_extend(placement, damage);
}

const struct frame *scene_state_frame(struct scene_state *state, int64_t tick, struct area *damage)
{
    area_extend(damage, &state->damage);
    state->damage = (struct area){};
    for (guint i = 0; i < state->scene->layers->len; i++)
        update_layer(state, i, tick, damage);
    return &state->frame;
}

const struct layer_state *scene_state_find_layer(const struct scene_state *state, const char *name)
{
    for (guint i = 0; name && i < state->scene->layers->len; i++)
        if (g_strcmp0(layer_name(state->layers[i].layer), name) == 0)
            return &state->layers[i];
    return nullptr;
}
