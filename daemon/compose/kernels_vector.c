// The kernels in vectors of any width. This file is compiled once for each header in isa/, which
// gives the width and the few operations that C's vector extensions lack:
//
//   stream(to, v)               an aligned store that bypasses the cache
//   stream_fence()              makes those stores visible
//   nonzero_shorts(v)           a bit for each 16-bit lane that is not 0
//   deal(v)                     puts bytes in the order that interleave takes them in
//   interleave(channels, out)   four dealt vectors of bytes to four of pixels
//   shuffle_slice(table, v)     table[v] where v < SLICE_ENTRIES, and 0 elsewhere
//
// LARGEST_SHUFFLED_PALETTE is where shuffling slice by slice stops beating a load a pixel.
#include <string.h>

#include "compose/kernels.h"

#include ISA_HEADER

#define VECTOR_PIXELS (VECTOR_BYTES / sizeof(uint32_t))
#define VECTOR_BITS (VECTOR_BYTES * CHAR_BIT)
#define LINE_VECTORS (LINE_BYTES / VECTOR_BYTES)

typedef uint16_t shorts __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t pixels __attribute__((vector_size(VECTOR_BYTES)));

INLINE bytes load(const void *from)
{
    bytes vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

INLINE void store(void *to, bytes vector)
{
    memcpy(to, &vector, sizeof vector);
}

INLINE bytes select_bytes(bytes mask, bytes where_set, bytes elsewhere)
{
    return (where_set & mask) | (elsewhere & ~mask);
}

#define EDGE(bits)                                                                                 \
    {                                                                                              \
        [0 ... LINE_BYTES - 1] = 0xff, (1 << (bits)) - 1                                           \
    }
static const uint8_t edges[CHAR_BIT][2 * LINE_BYTES] = {EDGE(0), EDGE(1), EDGE(2), EDGE(3),
                                                        EDGE(4), EDGE(5), EDGE(6), EDGE(7)};

// One vector of a line that has 0xff in its first `count` bytes.
INLINE bytes first_bytes(size_t count, size_t vector)
{
    return load(&edges[0][LINE_BYTES - count + vector * VECTOR_BYTES]);
}

// The first `count` bits set, for any count.
INLINE bytes first_bits(int count)
{
    size_t bits = (size_t)CLAMP(count, 0, VECTOR_BITS);
    return load(&edges[bits % CHAR_BIT][LINE_BYTES - bits / CHAR_BIT]);
}

// A 16-bit lane of the masks stands for a cache line of pixels.
static uint64_t cull(uint8_t *covered, const struct shade *given)
{
    uint64_t lines = 0;
    const struct shade shade = *given; // the compiler cannot know that `covered` is elsewhere
    int start = shade.start, end = shade.end;
    for (int x = start & -VECTOR_BITS; x < end; x += VECTOR_BITS) {
        bytes within = first_bits(end - x) & ~first_bits(start - x), opaque = within;
        if (shade.opaque_bits) {
            const uint8_t *bits = shade.opaque_bits + ((shade.offset + x) >> 3);
            int shift = (int)(shade.offset & 7);
            opaque &= (bytes)((shorts)load(bits) >> shift | (shorts)load(bits + 1) << (8 - shift));
        }
        uint8_t *at = covered + (size_t)x / CHAR_BIT;
        uint64_t shown = nonzero_shorts((shade.translucent ? within : opaque) & ~load(at));
        store(at, load(at) | opaque);
        int line = (x >> 4) - (start >> 4);
        lines |= shown << MAX(line, 0) >> MAX(-line, 0);
    }
    return lines;
}

// Rounded, and exact for any product of two bytes.
INLINE shorts divide_by_255(shorts value)
{
    value += 128;
    return (value + (value >> 8)) >> 8;
}

enum operation { FILL, COPY, MASK_INDEXED, MASK_RGB, BLEND_RGB };

INLINE bytes combine(enum operation operation, bytes screen, const uint8_t *source, bytes constant)
{
    if (operation == FILL)
        return constant;
    bytes picture = load(source);
    if (operation == COPY)
        return picture;
    if (operation == MASK_INDEXED)
        return select_bytes((bytes)(picture == constant), screen, picture);
    if (operation == MASK_RGB)
        return (screen & (bytes)((pixels)picture == COLOR_CLEAR)) | picture;

    pixels through = ~(pixels)picture >> 24;
    shorts factor = (shorts)(through | through << 16);
    shorts blue_red = divide_by_255(((shorts)screen & 0xff) * factor);
    shorts green_alpha = divide_by_255(((shorts)screen >> 8) * factor);
    return picture + (bytes)(blue_red | green_alpha << 8);
}

INLINE void paint_line(enum operation operation, uint8_t *row, const uint8_t *source,
                       bytes constant)
{
#pragma GCC unroll 16
    for (size_t at = 0; at < LINE_BYTES; at += VECTOR_BYTES)
        store(row + at, combine(operation, load(row + at), source + at, constant));
}

// Goes along the row's own aligned lines, and then puts back what lies outside the stretch.
INLINE void paint(enum operation operation, void *target, const void *from, size_t size,
                  uint64_t lines, bytes constant)
{
    size_t lead = (uintptr_t)target % LINE_BYTES, end = lead + size;
    uint8_t *row = (uint8_t *)target - lead;
    const uint8_t *source = (const uint8_t *)from - lead;
    bytes before[LINE_VECTORS], after[LINE_VECTORS];
    size_t last = (end - 1) / LINE_BYTES * LINE_BYTES;
#pragma GCC unroll 16
    for (size_t i = 0; i < LINE_VECTORS; i++) {
        before[i] = load(row + i * VECTOR_BYTES);
        after[i] = load(row + last + i * VECTOR_BYTES);
    }
    if (lines == ALL_LINES)
        for (size_t at = 0; at <= last; at += LINE_BYTES)
            paint_line(operation, row + at, source + at, constant);
    else
        for (; lines; lines &= lines - 1) {
            size_t at = (size_t)__builtin_ctzll(lines) * LINE_BYTES;
            paint_line(operation, row + at, source + at, constant);
        }
#pragma GCC unroll 16
    for (size_t i = 0; i < LINE_VECTORS; i++) {
        uint8_t *first = row + i * VECTOR_BYTES;
        store(first, select_bytes(first_bytes(lead, i), before[i], load(first)));
        store(first + last, select_bytes(first_bytes(end - last, i), load(first + last), after[i]));
    }
}

static void fill(void *row, uint32_t pattern, size_t size)
{
    paint(FILL, row, row, size, ALL_LINES, (bytes)((pixels){0} + pattern));
}

static void copy(void *row, const void *source, size_t size, uint64_t lines)
{
    paint(COPY, row, source, size, lines, (bytes){0});
}

static void mask_indexed(uint8_t *row, const uint8_t *source, size_t count, uint8_t key)
{
    paint(MASK_INDEXED, row, source, count, ALL_LINES, (bytes){0} + key);
}

static void mask_rgb(uint32_t *row, const uint32_t *source, size_t count, uint64_t lines)
{
    paint(MASK_RGB, row, source, count * sizeof *row, lines, (bytes){0});
}

static void blend_rgb(uint32_t *row, const uint32_t *source, size_t count, uint64_t lines)
{
    paint(BLEND_RGB, row, source, count * sizeof *row, lines, (bytes){0});
}

// One vector of indices to four of colours. With three channels, the palette is opaque.
INLINE void look_up(const struct palette *palette, const uint8_t *indices, int channel_count,
                    bytes colors[4])
{
#if LARGEST_SHUFFLED_PALETTE > 0
    if (palette->size <= LARGEST_SHUFFLED_PALETTE) {
        bytes channels[4] = {{0}, {0}, {0}, channel_count == 4 ? (bytes){0} : ~(bytes){0}};
        bytes index = deal(load(indices));
        for (int first = 0; first < palette->size; first += SLICE_ENTRIES) {
#pragma GCC unroll 16
            for (int i = 0; i < channel_count; i++)
                channels[i] |= shuffle_slice(&palette->channels[i][first], index);
            index -= SLICE_ENTRIES;
        }
        interleave(channels, colors);
        return;
    }
#endif
    (void)channel_count;
#pragma GCC unroll 16
    for (size_t i = 0; i < 4; i++) {
        pixels quarter = {0};
#pragma GCC unroll 16
        for (size_t lane = 0; lane < VECTOR_PIXELS; lane++)
            quarter[lane] = palette->colors[indices[i * VECTOR_PIXELS + lane]];
        colors[i] = (bytes)quarter;
    }
}

static void expand(uint32_t *row, const uint8_t *source, size_t count,
                   const struct palette *palette, int key)
{
    for (size_t at = 0; at < count; at += VECTOR_BYTES) {
        bytes colors[4], holes[4] = {{0}};
        look_up(palette, source + at, 4, colors);
        if (key >= 0) {
            bytes hole = (bytes)(deal(load(source + at)) == (uint8_t)key);
            interleave((bytes[]){hole, hole, hole, hole}, holes);
        }
#pragma GCC unroll 16
        for (size_t i = 0; i < 4; i++)
            store(row + at + i * VECTOR_PIXELS, colors[i] & ~holes[i]);
    }
}

static void mix_rgb(uint32_t *row, const uint32_t *first, const uint32_t *second, size_t count,
                    int weight)
{
    uint16_t share = (uint16_t)weight, rest = (uint16_t)(255 - weight);
    for (size_t at = 0; at < count; at += VECTOR_PIXELS) {
        shorts a = (shorts)load(first + at), b = (shorts)load(second + at);
        shorts blue_red = divide_by_255((a & 0xff) * rest + (b & 0xff) * share);
        shorts green_alpha = divide_by_255((a >> 8) * rest + (b >> 8) * share);
        store(row + at, (bytes)(blue_red | green_alpha << 8));
    }
}

// Streaming pays only on whole cache lines, so a row's ragged ends take ordinary stores.
INLINE size_t pixels_before_line(const uint32_t *frame, size_t count)
{
    return MIN(count, -(uintptr_t)frame % LINE_BYTES / sizeof *frame);
}

INLINE size_t whole_lines_end(size_t at, size_t count)
{
    return count - (count - at) % (LINE_BYTES / sizeof(uint32_t));
}

static void emit_rgb(uint32_t *frame, const uint32_t *row, size_t count)
{
    size_t at = pixels_before_line(frame, count), end = whole_lines_end(at, count);
    if (at > 0)
        memcpy(frame, row, at * sizeof *row);
    for (; at < end; at += VECTOR_PIXELS)
        stream(frame + at, load(row + at));
    if (end < count)
        memcpy(frame + end, row + end, (count - end) * sizeof *row);
}

static void emit_indexed(uint32_t *frame, const uint8_t *row, size_t count,
                         const struct palette *palette)
{
    size_t at = pixels_before_line(frame, count), end = whole_lines_end(at, count);
    if (at > 0)
        kernels_scalar.emit_indexed(frame, row, at, palette);
    for (; at < end; at += VECTOR_BYTES) {
        bytes colors[4];
        look_up(palette, row + at, 3, colors);
#pragma GCC unroll 16
        for (size_t i = 0; i < 4; i++)
            if (at + i * VECTOR_PIXELS < end)
                stream(frame + at + i * VECTOR_PIXELS, colors[i]);
    }
    if (end < count)
        kernels_scalar.emit_indexed(frame + end, row + end, count - end, palette);
}

const struct kernels G_PASTE(kernels_, ISA) = {
    G_STRINGIFY(ISA),
    LARGEST_SHUFFLED_PALETTE,
    cull,
    fill,
    copy,
    mask_indexed,
    mask_rgb,
    blend_rgb,
    expand,
    mix_rgb,
    emit_rgb,
    emit_indexed,
    stream_fence,
};
