#include "scene/color_path.h"

#include "scene/stock.h"

// Without byte shuffles, a lookup costs about as much as drawing this many layers in true colour
// rather than in 8 bits.
#define LAYERS_THAT_PAY_FOR_A_SLOW_LOOKUP 2.5

// The palette that is being put together.
struct merger {
    GHashTable *slots; // 1 + the index, by colour
    int size;          // counts on past the capacity, for the message
};

// A cycling ink changes colour by itself, so it shares its index with no other.
static void merge_inks(struct merger *merger, const struct inks *inks, uint8_t *slots)
{
    for (int i = 0; i < inks->count; i++) {
        gpointer ink = GUINT_TO_POINTER(inks->values[i]);
        int slot = GPOINTER_TO_INT(g_hash_table_lookup(merger->slots, ink)) - 1;
        if (slot < 0)
            slot = merger->size++;
        if (!ink_cycles(inks->values[i]))
            g_hash_table_insert(merger->slots, ink, GINT_TO_POINTER(slot + 1));
        slots[i] = (uint8_t)slot;
    }
}

// Counts the colours of the layers with hard edges, or says why they make no palette.
static bool count_colors(const GPtrArray *layers, int *count, GError **error)
{
    g_autoptr(GHashTable) slots = g_hash_table_new(NULL, NULL);
    struct merger merger = {.slots = slots};
    for (guint i = 0; i < layers->len; i++) {
        struct layer *layer = layers->pdata[i];
        for (guint j = 0; layer->config && j < layer_artwork_count(layer); j++) {
            const struct artwork *artwork = *layer_artwork(layer, j);
            if (artwork->soft)
                continue;
            if (!artwork_is_indexed(artwork))
                return fail(error, "[layer %s] has %d colours as it is shown", layer_name(layer),
                            artwork->color_count);
            merge_inks(&merger, &artwork->inks, (uint8_t[PALETTE_CAPACITY]){0});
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
        if (!layer->artwork || !layer->config) {
            sum += layer->tilemap != NULL;
            continue;
        }
        const struct bitmap *bitmap = layer->artwork->frames[0];
        double share = layer->artwork->soft ? 0 : bitmap_density(bitmap);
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
                           const struct kernels *kernels, const struct workshop *workshop)
{
    g_autoptr(GError) error = NULL;
    int count = 0;
    if (workshop->color_mode == COLOR_MODE_TRUECOLOR)
        return false;
    bool fits = count_colors(layers, &count, &error);
    if (workshop->color_mode == COLOR_MODE_AUTO)
        return fits && count > 0 &&
               (count < kernels->largest_shuffled_palette ||
                kernels->largest_shuffled_palette == PALETTE_CAPACITY ||
                overdraw(layers, workshop->screen) > LAYERS_THAT_PAY_FOR_A_SLOW_LOOKUP);
    if (!fits)
        report_error(workshop->report, section_place(&config->section, "color_mode"),
                     "indexed holds %d colours, but %s; write auto", PALETTE_CAPACITY,
                     error->message);
    return fits;
}

// A backdrop is the only thing that may not fit. The rows in which it shows are then true colour.
static bool apply_to_artwork(struct artwork **artwork, struct merger *merger, struct stock *stock,
                             GError **error)
{
    uint8_t slots[PALETTE_CAPACITY];
    if (!artwork_is_indexed(*artwork))
        return true;
    bool shares = merger && !(*artwork)->soft;
    if (shares)
        merge_inks(merger, &(*artwork)->inks, slots);
    shares = shares && merger->size <= PALETTE_CAPACITY;
    return (!shares && (*artwork)->cycles) ||
           stock_translate(stock, artwork, shares ? slots : NULL, error);
}

static bool apply_to_layers(GPtrArray *layers, bool backdrops, struct merger *merger,
                            struct stock *stock, GError **error)
{
    for (guint i = 0; i < layers->len; i++) {
        struct layer *layer = layers->pdata[i];
        for (guint j = 0; backdrops == !layer->config && j < layer_artwork_count(layer); j++)
            if (!apply_to_artwork(layer_artwork(layer, j), merger, stock, error))
                return false;
    }
    return true;
}

bool color_path_apply(GPtrArray *layers, const struct scene_config *config,
                      const struct kernels *kernels, const struct workshop *workshop)
{
    bool indexed = choose_indexed(layers, config, kernels, workshop);
    g_autoptr(GHashTable) slots = g_hash_table_new(NULL, NULL);
    struct merger *merger = indexed ? &(struct merger){.slots = slots} : NULL;
    GError *error = NULL;
    if (!apply_to_layers(layers, false, merger, workshop->stock, &error) ||
        !apply_to_layers(layers, true, merger, workshop->stock, &error))
        workshop_reject(workshop, &config->section, NULL, NULL, &error);
    return indexed;
}
