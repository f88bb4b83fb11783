#include "scene/texture.h"

#include <string.h>

struct texture *texture_ref(struct texture *texture)
{
    return texture ? g_atomic_rc_box_acquire(texture) : nullptr;
}

static void texture_finish(gpointer data)
{
    struct texture *texture = data;
    for (int i = 0; i < texture->frame_count; i++)
        bitmap_destroy(texture->frames[i]);
    if (texture->cycles)
        g_array_unref(texture->cycles);
    texture_unref(texture->indexed);
    image_notes_unref(texture->notes);
    g_bytes_unref(texture->key);
    g_free(texture->frames);
    g_free(texture->frame_ends);
}

void texture_unref(gpointer texture)
{
    if (texture)
        g_atomic_rc_box_release_full(texture, texture_finish);
}

const struct bitmap *texture_bitmap(const struct texture *texture, int64_t tick)
{
    int64_t beat =
        ratio_floor_times(texture->tempo, tick) % texture->frame_ends[texture->frame_count - 1];
    int frame = 0;
    while (texture->frame_ends[frame] <= beat)
        frame++;
    return texture->frames[frame];
}

// With each step, a colour moves on to the next higher index of its range.
static void cycle_colors(uint32_t colors[PALETTE_CAPACITY], const struct cycle *cycle, int64_t tick)
{
    uint32_t before[PALETTE_CAPACITY];
    memcpy(before, colors, sizeof before);
    int length = cycle->last - cycle->first + 1;
    int64_t steps = ratio_floor_times(cycle->steps, tick);
    for (int i = 0; i < length; i++)
        colors[cycle->first + i] = before[cycle->first + floor_modulo(i - steps, length)];
}

void texture_color(const struct texture *texture, int64_t tick, struct palette *palette)
{
    uint32_t colors[PALETTE_CAPACITY];
    memcpy(colors, texture->source_palette, sizeof colors);
    for (guint i = 0; texture->cycles && i < texture->cycles->len; i++)
        cycle_colors(colors, &g_array_index(texture->cycles, struct cycle, i), tick);
    for (int i = 0; i < texture->color_table.count; i++) {
        uint32_t color = texture->color_table.values[i];
        if (color_cycles(color))
            color = color_premultiply(
                color_with_alpha(colors[color_channel(color, 0)], table_color_alpha(color)),
                texture->opacity);
        palette_set(palette, texture->slots[i], color);
    }
}
