// Plain C: the specification of the vector kernels, and what other CPUs run.
#include <string.h>

#include "compose/kernels.h"

// Eight pixels at a time.
static uint64_t cull(uint8_t *covered, const struct shade *shade)
{
    uint64_t lines = 0;
    for (int x = shade->start / 8 * 8; x < shade->end; x += 8) {
        unsigned within = 0xffU << MAX(shade->start - x, 0) & 0xffU >> MAX(x + 8 - shade->end, 0);
        unsigned opaque = within;
        if (shade->opaque_bits) {
            const uint8_t *bits = shade->opaque_bits + (shade->offset + x) / 8;
            opaque &= (bits[0] | (unsigned)bits[1] << 8) >> (shade->offset + x) % 8;
        }
        if ((shade->translucent ? within : opaque) & ~covered[x / 8])
            lines |= UINT64_C(1) << (x / LINE_PIXELS - shade->start / LINE_PIXELS);
        covered[x / 8] |= (uint8_t)opaque;
    }
    return lines;
}

static void fill(void *row, uint32_t pattern, size_t bytes)
{
    size_t words = bytes / sizeof pattern;
    for (size_t i = 0; i < words; i++)
        memcpy((char *)row + i * sizeof pattern, &pattern, sizeof pattern);
    memcpy((char *)row + words * sizeof pattern, &pattern, bytes % sizeof pattern);
}

static void copy(void *row, const void *source, size_t bytes, G_GNUC_UNUSED uint64_t lines)
{
    memcpy(row, source, bytes);
}

static void mask_indexed(uint8_t *row, const uint8_t *source, size_t count, uint8_t key)
{
    for (size_t i = 0; i < count; i++) {
        uint8_t mask = source[i] == key ? 0xff : 0;
        row[i] = (uint8_t)((row[i] & mask) | (source[i] & ~mask));
    }
}

static void mask_rgb(uint32_t *row, const uint32_t *source, size_t count,
                     G_GNUC_UNUSED uint64_t lines)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t mask = source[i] == COLOR_CLEAR ? UINT32_MAX : 0;
        row[i] = (row[i] & mask) | source[i];
    }
}

static void blend_rgb(uint32_t *row, const uint32_t *source, size_t count,
                      G_GNUC_UNUSED uint64_t lines)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t through = 255 - color_alpha(source[i]), behind = 0;
        for (int channel = 0; channel < 4; channel++)
            behind |= (color_channel(row[i], channel) * through + 127) / 255 << (8 * channel);
        row[i] = source[i] + behind;
    }
}

static void expand(uint32_t *row, const uint8_t *source, size_t count,
                   const struct palette *palette, int key)
{
    for (size_t i = 0; i < count; i++)
        row[i] = source[i] == key ? COLOR_CLEAR : palette->colors[source[i]];
}

static void mix_rgb(uint32_t *row, const uint32_t *first, const uint32_t *second, size_t count,
                    int weight)
{
    for (size_t i = 0; i < count; i++) {
        row[i] = 0;
        for (int channel = 0; channel < 4; channel++)
            row[i] |= (color_channel(first[i], channel) * (255 - weight) +
                       color_channel(second[i], channel) * weight + 127) /
                          255
                      << (8 * channel);
    }
}

static void emit_rgb(uint32_t *frame, const uint32_t *row, size_t count)
{
    memcpy(frame, row, count * sizeof *row);
}

static void emit_indexed(uint32_t *frame, const uint8_t *row, size_t count,
                         const struct palette *palette)
{
    expand(frame, row, count, palette, -1);
}

static void finish_frame(void)
{
}

const struct kernels kernels_scalar = {
    "scalar",  0,      cull,    fill,     copy,         mask_indexed, mask_rgb,
    blend_rgb, expand, mix_rgb, emit_rgb, emit_indexed, finish_frame,
};
