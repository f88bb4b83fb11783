// The kernels in vectors of any width. This file is compiled once for each header in isa/, which
// gives the width and the few operations that C's vector extensions lack:
//
//   stream(to, v)               an aligned store that bypasses the cache
//   stream_fence()              makes those stores visible
//   divide_by_255(v)            rounded, and exact for any product of two bytes
//   deal(v)                     puts bytes in the order that interleave takes them in
//   interleave(channels, out)   four dealt vectors of bytes to four of pixels
//   shuffle_slice(table, v)     table[v] where v < SLICE_ENTRIES, and 0 elsewhere
//
// MAX_SHUFFLED_PALETTE is where shuffling slice by slice stops beating a load a pixel.
#include <string.h>

#include "compose/kernels.h"

#include ISA_HEADER

#define VECTOR_PIXELS (VECTOR_BYTES / sizeof(uint32_t))
#define CACHE_LINE_VECTORS (CACHE_LINE_BYTES / VECTOR_BYTES)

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

#define EACH_VECTOR _Pragma("GCC unroll 4") for (size_t i = 0; i < CACHE_LINE_VECTORS; i++)

// Hardware prefetchers lose position of many short runs, so the next row's cache line is fetched
// early.
INLINE void fetch_cache_line(const struct run *run, size_t at, bytes cache_line[CACHE_LINE_VECTORS])
{
    __builtin_prefetch(run_at(run, at + run->ahead), 0, 2);
    EACH_VECTOR
        cache_line[i] = load(run_at(run, at + i * VECTOR_BYTES));
}

static void stack_indexed(uint8_t *restrict row, int start, int end, struct stack stack)
{
    const struct run *base = stack.runs[0];
    for (size_t at = (size_t)start; at < (size_t)end; at += CACHE_LINE_BYTES) {
        bytes screen[CACHE_LINE_VECTORS], picture[CACHE_LINE_VECTORS];
        EACH_VECTOR
            screen[i] = (bytes){} + base->index;
        if (base->origin)
            fetch_cache_line(base, at, screen);
        for (int depth = 1; depth < stack.depth; depth++) {
            fetch_cache_line(stack.runs[depth], at, picture);
            EACH_VECTOR {
                bytes mask = (bytes)(picture[i] == stack.runs[depth]->index);
                screen[i] = (screen[i] & mask) | (picture[i] & ~mask);
            }
        }
        EACH_VECTOR
            store(row + at + i * VECTOR_BYTES, screen[i]);
    }
}

INLINE void fetch_colors(const struct run *run, size_t x, bytes cache_line[CACHE_LINE_VECTORS])
{
    if (run->origin)
        fetch_cache_line(run, x * sizeof(uint32_t), cache_line);
    else
        EACH_VECTOR
            cache_line[i] = (bytes)((pixels){} + run->color);
}

INLINE bytes weigh(bytes first, shorts first_share, bytes second, shorts second_share)
{
    shorts blue_red = ((shorts)first & 0xff) * first_share + ((shorts)second & 0xff) * second_share;
    shorts green_alpha = ((shorts)first >> 8) * first_share + ((shorts)second >> 8) * second_share;
    return (bytes)(divide_by_255(blue_red) | divide_by_255(green_alpha) << 8);
}

INLINE void cover_cache_line(bytes screen[CACHE_LINE_VECTORS],
                             const bytes picture[CACHE_LINE_VECTORS], const struct run *run)
{
    if (run->kind == RUN_MASKED) {
        EACH_VECTOR
            screen[i] = (screen[i] & (bytes)((pixels)picture[i] == COLOR_CLEAR)) | picture[i];
    } else if (run->kind == RUN_BLENDED) {
        EACH_VECTOR {
            pixels through = ~(pixels)picture[i] >> 24;
            screen[i] = picture[i] +
                        weigh(screen[i], (shorts)(through | through << 16), (bytes){}, (shorts){});
        }
    } else {
        shorts share = (shorts){} + run->weight;
        EACH_VECTOR
            screen[i] = weigh(screen[i], 255 - share, picture[i], share);
    }
}

// A cache line goes through all the runs in registers, and is stored once.
INLINE void combine_runs(uint32_t *row, int start, int end, struct stack stack, bool streaming)
{
    const struct run base = {
        .origin = stack.runs[0]->origin,
        .ahead = stack.runs[0]->ahead,
        .color = stack.runs[0]->color,
    };
    for (size_t x = (size_t)start; x < (size_t)end; x += CACHE_LINE_PIXELS) {
        bytes screen[CACHE_LINE_VECTORS], picture[CACHE_LINE_VECTORS];
        fetch_colors(&base, x, screen);
        for (int depth = 1; depth < stack.depth; depth++) {
            fetch_colors(stack.runs[depth], x, picture);
            cover_cache_line(screen, picture, stack.runs[depth]);
        }
        EACH_VECTOR (streaming ? stream : store)
            (row + x + i * VECTOR_PIXELS, screen[i]);
    }
}

// The commonest depth gets a loop of its own.
INLINE void combine_stack(uint32_t *row, int start, int end, struct stack stack, bool streaming)
{
    if (stack.depth == 1)
        combine_runs(row, start, end, (struct stack){.runs = stack.runs, .depth = 1}, streaming);
    else
        combine_runs(row, start, end, stack, streaming);
}

static void stack_rgb(uint32_t *row, int start, int end, struct stack stack)
{
    combine_stack(row, start, end, stack, false);
}

static void emit_rgb(uint32_t *row, int start, int end, struct stack stack)
{
    combine_stack(row, start, end, stack, true);
}

// One vector of indices to four of colours. With three channels, the palette is opaque.
INLINE void look_up(const struct palette *palette, const uint8_t *indices, int channel_count,
                    bytes colors[4])
{
#if MAX_SHUFFLED_PALETTE > 0
    if (palette->size <= MAX_SHUFFLED_PALETTE) {
        bytes channels[4] = {{}, {}, {}, channel_count == 4 ? (bytes){} : ~(bytes){}};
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
        pixels quarter = {};
#pragma GCC unroll 16
        for (size_t lane = 0; lane < VECTOR_PIXELS; lane++)
            quarter[lane] = palette->colors[indices[i * VECTOR_PIXELS + lane]];
        colors[i] = (bytes)quarter;
    }
}

static void expand(uint32_t *restrict row, int start, int end, const struct run *run)
{
    for (size_t x = (size_t)start; x < (size_t)end; x += VECTOR_BYTES) {
        bytes colors[4], holes[4] = {};
        if (run->kind == RUN_BLENDED)
            look_up(run->palette, run_at(run, x), 4, colors);
        else
            look_up(run->palette, run_at(run, x), 3, colors);
        if (run->kind != RUN_OPAQUE) {
            bytes hole = (bytes)(deal(load(run_at(run, x))) == run->index);
            interleave((bytes[]){hole, hole, hole, hole}, holes);
        }
#pragma GCC unroll 16
        for (size_t i = 0; i < 4; i++)
            store(row + x + i * VECTOR_PIXELS, colors[i] & ~holes[i]);
    }
}

static void emit_indexed(uint32_t *row, int start, int end, const struct run *run)
{
    const uint8_t *indices = run_at(run, 0);
    const struct palette *palette = run->palette;
    for (size_t x = (size_t)start; x < (size_t)end; x += VECTOR_BYTES) {
        bytes colors[4];
        look_up(palette, indices + x, 3, colors);
#pragma GCC unroll 16
        for (size_t i = 0; i < 4; i++)
            if (i * VECTOR_PIXELS < CACHE_LINE_PIXELS || x + i * VECTOR_PIXELS < (size_t)end)
                stream(row + x + i * VECTOR_PIXELS, colors[i]);
    }
}

const struct kernels G_PASTE(kernels_, ISA) = {
    .name = G_STRINGIFY(ISA),
    .max_shuffled_palette = MAX_SHUFFLED_PALETTE,
    .stack_indexed = stack_indexed,
    .stack_rgb = stack_rgb,
    .expand = expand,
    .emit_rgb = emit_rgb,
    .emit_indexed = emit_indexed,
    .finish_frame = stream_fence,
};
