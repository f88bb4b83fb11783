// Every kernel set against the scalar one, and that against a pixel-by-pixel reference, on random
// layers. A failure prints the seed, which --seed takes.
#include <string.h>

#include "compose/compositor.h"

#define MAX_LAYERS 40
#define GUARD 0xa5

struct sample {
    struct bitmap *bitmap;
    uint32_t *pixels; // as bitmap_add_row takes them
    struct palette own_palette;
};

struct trial {
    int width, height, layer_count;
    struct palette shared_palette;
    struct sample samples[MAX_LAYERS];
    struct placement layers[MAX_LAYERS];
};

static int roll(int least, int most)
{
    return g_test_rand_int_range(least, most + 1);
}

// Small numbers are as likely as large ones.
static int roll_size(int most)
{
    return roll(1, roll(0, 1) ? MIN(most, 9) : most);
}

static uint32_t random_color(bool translucent)
{
    int alpha = translucent ? roll(1, 255) : 255;
    return color_of((uint32_t)alpha, (uint32_t)roll(0, alpha), (uint32_t)roll(0, alpha),
                    (uint32_t)roll(0, alpha));
}

static void fill_palette(struct palette *palette, bool translucent)
{
    static const int sizes[] = {1, 2, 16, 17, 64, 65, 96, 97, 128, 129, 256, 256};
    for (int i = sizes[roll(0, G_N_ELEMENTS(sizes) - 1)] - 1; i >= 0; i--)
        palette_set(palette, i, random_color(translucent));
}

static void fill_row(uint32_t *row, int width, const struct palette *palette, bool holes,
                     bool translucent)
{
    int longest = roll_size(700);
    for (int x = 0; x < width;) {
        bool clear = holes && roll(0, 2) == 0, flat = roll(0, 3) == 0,
             soft = translucent && roll(0, 1);
        for (int start = x, end = x + roll(1, longest); x < MIN(end, width); x++)
            row[x] = clear               ? (palette ? INDEX_CLEAR : COLOR_CLEAR)
                     : flat && x > start ? row[start]
                     : palette           ? (uint32_t)roll(0, palette->size - 1)
                                         : random_color(soft);
    }
}

static void make_bitmap(struct sample *sample, const struct palette *palette,
                        enum bitmap_format format, bool bottom)
{
    int width = roll_size(2500), height = roll_size(12);
    bool translucent = !bottom && roll(0, 1);
    sample->pixels = g_new(uint32_t, (size_t)width *(size_t)height);
    sample->bitmap = bitmap_create(width, height, format, height, nullptr);
    for (int y = 0, count; y < height; y += count) {
        uint32_t *row = sample->pixels + (ptrdiff_t)y * width;
        fill_row(row, width, palette, !bottom && roll(0, 5), translucent);
        count = roll(0, 2) ? 1 : roll(1, height - y);
        for (ptrdiff_t i = 1; i < count; i++)
            memcpy(row + i * width, row, (size_t)width * sizeof *row);
        g_assert_true(bitmap_add_row(sample->bitmap, row, count, nullptr));
    }
    bitmap_seal(sample->bitmap);
}

static void add_layer(struct trial *trial, bool all_shared)
{
    bool bottom = trial->layer_count == 0;
    struct sample *sample = &trial->samples[trial->layer_count];
    struct placement *layer = &trial->layers[trial->layer_count++];
    int kind = all_shared ? 0 : roll(0, bottom ? 3 : 4);
    if (kind >= 3)
        fill_palette(&sample->own_palette, kind == 4);
    layer->palette = kind == 0   ? &trial->shared_palette
                     : kind >= 3 ? &sample->own_palette
                                 : nullptr;
    make_bitmap(sample, layer->palette,
                !layer->palette ? BITMAP_RGB
                : kind == 4     ? BITMAP_INDEXED_SOFT
                                : BITMAP_INDEXED,
                bottom);
    layer->bitmap = sample->bitmap;
    for (int axis = X; axis < AXES; axis++) {
        int room = axis == X ? trial->width : trial->height;
        int size = axis == X ? layer->bitmap->width : layer->bitmap->height;
        bool clipped = !bottom && roll(0, 3) == 0, once = !bottom && roll(0, 4) == 0;
        layer->start[axis] = clipped ? roll(0, room) : 0;
        layer->end[axis] = clipped ? roll(layer->start[axis], room) : room;
        layer->period[axis] =
            once ? PERIOD_NEVER : size + (bottom || roll(0, 1) ? 0 : roll_size(room));
        // Any speed, forwards or backwards, comes to some phase.
        layer->phase[axis] =
            (roll(-room, size) % layer->period[axis] + layer->period[axis]) % layer->period[axis];
    }
}

static uint32_t reference_pixel(const struct trial *trial, int layer_count, const int at[AXES])
{
    uint32_t screen = 0;
    for (int i = 0; i < layer_count; i++) {
        const struct placement *layer = &trial->layers[i];
        g_assert(layer->period[X] > 0 && layer->period[Y] > 0);
        int x = (at[X] + layer->phase[X]) % layer->period[X],
            y = (at[Y] + layer->phase[Y]) % layer->period[Y];
        if (at[X] < layer->start[X] || at[X] >= layer->end[X] || at[Y] < layer->start[Y] ||
            at[Y] >= layer->end[Y] || x >= layer->bitmap->width || y >= layer->bitmap->height)
            continue;
        uint32_t color = trial->samples[i].pixels[y * layer->bitmap->width + x], result = 0;
        if (layer->palette)
            color = color == INDEX_CLEAR ? COLOR_CLEAR : layer->palette->colors[color];
        for (int channel = 0; channel < 4; channel++)
            result |= (color_channel(color, channel) +
                       (color_channel(screen, channel) * (255 - color_alpha(color)) + 127) / 255)
                      << (8 * channel);
        screen = result;
    }
    return screen;
}

static uint32_t reference_fade(const struct trial *trial, const struct drawing *drawing,
                               const int at[AXES])
{
    uint32_t color = reference_pixel(trial, trial->layer_count, at), mixed = 0;
    if (!drawing->fading)
        return color;
    uint32_t old = reference_pixel(trial, drawing->fading->layer_count, at);
    for (int channel = 0; channel < 4; channel++)
        mixed |= (color_channel(color, channel) * drawing->weight +
                  color_channel(old, channel) * (255 - drawing->weight) + 127) /
                     255
                 << (8 * channel);
    return mixed;
}

static struct area random_area(const struct trial *trial)
{
    struct area area = {.end = {trial->width, trial->height}};
    for (int axis = X; axis < AXES && roll(0, 1); axis++) {
        area.start[axis] = roll(0, area.end[axis]);
        area.end[axis] = roll(area.start[axis], area.end[axis]);
    }
    return area;
}

// The buffers are compared whole, so a write into the padding of a row shows too.
static void check_trial(const struct trial *trial)
{
    size_t pitch = sizeof(uint32_t) * (size_t)(trial->width + (roll(0, 1) ? 0 : roll_size(40)));
    size_t lead = (size_t)roll(0, 16),
           size = sizeof(uint32_t) * (lead + 16) + pitch * (size_t)trial->height;
    g_autofree uint32_t *expected = memset(g_malloc(size), GUARD, size), *actual = g_malloc(size);
    struct surface surface = {expected + lead, trial->width, trial->height, pitch};
    struct frame frame = {trial->layers, trial->layer_count, &trial->shared_palette};
    struct frame fewer = {trial->layers, roll(1, trial->layer_count), &trial->shared_palette};
    struct drawing drawing = {&frame, roll(0, 3) ? nullptr : &fewer, roll(0, FULL_WEIGHT), &surface,
                              random_area(trial)};
    for (int y = drawing.area.start[Y]; y < drawing.area.end[Y]; y++)
        for (int x = drawing.area.start[X]; x < drawing.area.end[X]; x++)
            surface_row(&surface, y)[x] = reference_fade(trial, &drawing, (const int[]){x, y});

    surface.pixels = actual + lead;
    for (int level = 0; kernels_supported(level); level++) {
        struct compositor *compositor = compositor_create(kernels_supported(level), trial->width);
        memset(actual, GUARD, size);
        compositor_draw(compositor, &drawing);
        if (memcmp(actual, expected, size) != 0)
            g_test_fail_printf("%s differs at %dx%d", kernels_supported(level)->name, trial->width,
                               trial->height);
        compositor_destroy(compositor);
    }
}

static void test_random_layers(void)
{
    for (int round = 0; round < 600 && !g_test_failed(); round++) {
        g_autofree struct trial *trial = g_new0(struct trial, 1);
        trial->width = roll_size(2100);
        trial->height = roll_size(14);
        fill_palette(&trial->shared_palette, false);
        for (int count = roll(1, round % 8 ? 6 : MAX_LAYERS); count > 0; count--)
            add_layer(trial, round % 3 == 0);
        check_trial(trial);
        for (int i = 0; i < trial->layer_count; i++) {
            bitmap_destroy(trial->samples[i].bitmap);
            g_free(trial->samples[i].pixels);
        }
    }
}

static void test_blend_is_exact_for_every_value(void)
{
    static alignas(CACHE_LINE_BYTES) uint32_t row[256], source[256];
    for (int level = 0; kernels_supported(level); level++)
        for (uint32_t alpha = 0; alpha < 256; alpha++) {
            for (uint32_t value = 0; value < 256; value++) {
                row[value] = color_of(255, value, value, value);
                source[value] = color_of(alpha, alpha, alpha / 2, 0);
            }
            const struct run *runs[] = {&(struct run){(uintptr_t)row},
                                        &(struct run){(uintptr_t)source, RUN_BLENDED}};
            kernels_supported(level)->stack_rgb(row, 0, 256, (struct stack){runs, 2});
            for (uint32_t value = 0; value < 256; value++) {
                uint32_t behind = (value * (255 - alpha) + 127) / 255;
                g_assert_cmphex(row[value], ==,
                                color_of(255, alpha + behind, alpha / 2 + behind, behind));
            }
        }
}

static void test_cap(void)
{
    g_assert_true(kernels_choose("scalar", nullptr) == &kernels_scalar);
    g_assert_null(kernels_choose("mmx", nullptr));
#if defined(__aarch64__)
    g_assert_cmpstr(kernels_choose(nullptr, nullptr)->name, ==, "neon");
#elif defined(__x86_64__)
    g_assert_cmpstr(kernels_choose("sse2", nullptr)->name, ==, "sse2");
#endif
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, nullptr);
    g_test_add_func("/compositor/random-layers", test_random_layers);
    g_test_add_func("/compositor/blend", test_blend_is_exact_for_every_value);
    g_test_add_func("/compositor/cap", test_cap);
    return g_test_run();
}
