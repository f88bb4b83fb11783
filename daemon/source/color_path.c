#include "source/color_path.h"

// Without byte shuffles, a lookup costs about as much as drawing this many layers in true colour
// rather than in 8 bits.
#define LAYERS_THAT_PAY_FOR_A_SLOW_LOOKUP 2.5

// The palette that is being put together.
struct merger {
    GHashTable *slots; // 1 + the index, by colour
    int size;          // counts on past the capacity, for the message
};

// A cycling colour changes by itself, so it shares its index with no other.
static void merge_colors(struct merger *merger, const struct color_table *color_table,
                         uint8_t *slots)
{
    for (int i = 0; i < color_table->count; i++) {
        gpointer color = GUINT_TO_POINTER(color_table->values[i]);
        int slot = GPOINTER_TO_INT(g_hash_table_lookup(merger->slots, color)) - 1;
        if (slot < 0)
            slot = merger->size++;
        if (!color_cycles(color_table->values[i]))
            g_hash_table_insert(merger->slots, color, GINT_TO_POINTER(slot + 1));
        slots[i] = (uint8_t)slot;
    }
}

// Counts the colours of the layers with hard edges, or says why they make no palette.
static bool count_colors(const GPtrArray *layers, int *count, GError **error)
{
    g_autoptr(GHashTable) slots = g_hash_table_new(nullptr, nullptr);
    struct merger merger = {.slots = slots};
    for (guint i = 0; i < layers->len; i++) {
        struct layer *layer = layers->pdata[i];
        for (guint j = 0; layer->config && j < layer_texture_count(layer); j++) {
            const struct texture *texture = layer_texture(layer, j);
            if (texture->soft)
                continue;
            if (!texture_is_indexed(texture))
                return fail(error, "[layer %s] has %d colours as it is shown", layer_name(layer),
                            texture->color_count);
            merge_colors(&merger, &texture->color_table, (uint8_t[PALETTE_CAPACITY]){});
        }
        if (merger.size > PALETTE_CAPACITY)
            return fail(error, "[layer %s] brings the scene to %d colours", layer_name(layer),
                        merger.size);
    }
    *count = merger.size;
    return true;
}

// How many times over the layers' stored pixels cover a row of the screen, on average.
static double overdraw(const GPtrArray *layers, const struct screen *screen)
{
    double sum = 0;
    for (guint i = 0; i < layers->len; i++) {
        const struct layer *layer = layers->pdata[i];
        if (!layer->texture || !layer->config) {
            sum += layer->tilemap != nullptr;
            continue;
        }
        const struct bitmap *bitmap = layer->texture->frames[0];
        double share = layer->texture->soft ? 0 : bitmap_density(bitmap);
        for (int axis = X; axis < AXES; axis++) {
            const struct layout *layout = &layer->layout[axis];
            int room = layout->period == PERIOD_NEVER ? screen->size[axis] : layout->period;
            share *= MIN(1, (double)layout->size / room);
        }
        sum += share;
    }
    return sum;
}

static bool choose_indexed(const GPtrArray *layers, const struct scene_config *config,
                           const struct kernels *kernels, const struct build_context *context)
{
    g_autoptr(GError) error = nullptr;
    int count = 0;
    if (config->color_mode == COLOR_MODE_TRUECOLOR)
        return false;
    bool fits = count_colors(layers, &count, &error);
    if (config->color_mode == COLOR_MODE_AUTO)
        return fits && count > 0 &&
               (count < kernels->max_shuffled_palette ||
                kernels->max_shuffled_palette == PALETTE_CAPACITY ||
                overdraw(layers, context->screen) > LAYERS_THAT_PAY_FOR_A_SLOW_LOOKUP);
    if (fits)
        return true;
    g_prefix_error(&error, "indexed holds %d colours, but ", PALETTE_CAPACITY);
    struct problem *problem = build_problem(&config->section, "color_mode", nullptr, error);
    problem_append(problem, "; write auto");
    report_add(context->report, problem);
    return false;
}

// A backdrop is the only thing that may not fit. The rows in which it shows are then true colour.
static bool apply_to_texture(struct texture **texture, struct merger *merger, struct cache *cache,
                             GError **error)
{
    uint8_t slots[PALETTE_CAPACITY];
    if (!texture_is_indexed(*texture))
        return true;
    bool shares = merger && !(*texture)->soft;
    if (shares)
        merge_colors(merger, &(*texture)->color_table, slots);
    shares = shares && merger->size <= PALETTE_CAPACITY;
    return (!shares && (*texture)->cycles) ||
           cache_translate(cache, texture, shares ? slots : nullptr, error);
}

// Only a tile map from the cache is shared, and that has no indexed texture to replace.
static struct texture **texture_of(struct layer *layer, guint number)
{
    return layer->tilemap ? &tilemap_tile(layer->tilemap, number)->texture : &layer->texture;
}

// A layer whose copy there is no memory for is broken.
static void apply_to_layer(struct layer *layer, struct merger *merger, struct cache *cache)
{
    g_autoptr(GError) error = nullptr;
    for (guint i = 0; !error && i < layer_texture_count(layer); i++)
        apply_to_texture(texture_of(layer, i), merger, cache, &error);
    if (!error)
        return;
    layer_clear(layer);
    layer_add_problem(layer, build_problem(&layer->config->art.section, nullptr, nullptr, error));
}

bool color_path_apply(GPtrArray *layers, const struct kernels *kernels,
                      const struct build_context *context)
{
    const struct scene_config *config = context->scene;
    bool indexed = choose_indexed(layers, config, kernels, context);
    g_autoptr(GHashTable) slots = g_hash_table_new(nullptr, nullptr);
    struct merger *merger = indexed ? &(struct merger){.slots = slots} : nullptr;
    for (guint i = 0; i < layers->len; i++)
        if (((struct layer *)layers->pdata[i])->config)
            apply_to_layer(layers->pdata[i], merger, context->cache);
    for (guint i = 0; i < layers->len; i++) {
        struct layer *backdrop = layers->pdata[i];
        g_autoptr(GError) error = nullptr;
        if (!backdrop->config &&
            !apply_to_texture(&backdrop->texture, merger, context->cache, &error))
            report_error(context->report, section_place(&config->section, "background"), "%s",
                         error->message);
    }
    return indexed;
}

void color_path_leave_palette(struct layer *layer, struct cache *cache)
{
    apply_to_layer(layer, nullptr, cache);
}
