// The inner loops, once for each instruction set. kernels_scalar.c says what each must do.
#pragma once

#include "base/error.h"
#include "compose/palette.h"

// Kernels work in whole vectors: they may read this many bytes to either side of a source, and
// rewrite as many around a part of a row with what was there. The frame gets exact writes only.
#define KERNEL_PADDING ((size_t)256)

#define LINE_BYTES 64
#define LINE_PIXELS 16
#define ALL_LINES UINT64_MAX

// A stretch of RGB pixels on a row, as far as it hides and is hidden.
struct shade {
    int start, end;
    const uint8_t *opaque_bits; // NULL if all are opaque
    ptrdiff_t offset;           // column x has bit number offset + x
    bool translucent;           // what is not opaque shows as well
};

struct kernels {
    const char *name;
    int largest_shuffled_palette; // lookups in larger ones cost a load a pixel

    // `covered` has a bit for each pixel of the row, and gains the shade's opaque ones. Returns the
    // `lines` in which the shade shows.
    uint64_t (*cull)(uint8_t *covered, const struct shade *shade);

    // Into a scratch row. `pattern` is an RGB pixel, or an index four times over. `lines` has a bit
    // for each of the row's cache lines from the first that is touched; those with a 0 will be
    // hidden, and may be left out. More than 64 lines take ALL_LINES.
    void (*fill)(void *row, uint32_t pattern, size_t bytes);
    void (*copy)(void *row, const void *source, size_t bytes, uint64_t lines);
    void (*mask_indexed)(uint8_t *row, const uint8_t *source, size_t count, uint8_t key);
    void (*mask_rgb)(uint32_t *row, const uint32_t *source, size_t count, uint64_t lines);
    void (*blend_rgb)(uint32_t *row, const uint32_t *source, size_t count, uint64_t lines);
    // Indices to colours. `key` becomes clear, unless it is negative. It overwrites the padding.
    void (*expand)(uint32_t *row, const uint8_t *source, size_t count,
                   const struct palette *palette, int key);
    // `weight` 255ths of the second row and the rest of the first. It overwrites the padding.
    void (*mix_rgb)(uint32_t *row, const uint32_t *first, const uint32_t *second, size_t count,
                    int weight);

    // Into the frame, past the cache. The palette is opaque.
    void (*emit_rgb)(uint32_t *frame, const uint32_t *row, size_t count);
    void (*emit_indexed)(uint32_t *frame, const uint8_t *row, size_t count,
                         const struct palette *palette);
    void (*finish_frame)(void);
};

extern const struct kernels kernels_scalar, kernels_sse2, kernels_avx2, kernels_avx512,
    kernels_neon;

// The sets that this CPU runs, slowest first, and then NULL.
const struct kernels *kernels_supported(int level);
// The fastest of them that is not above the set named `cap`, which may be NULL.
const struct kernels *kernels_choose(const char *cap, GError **error);
