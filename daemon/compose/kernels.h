// The inner loops, once for each instruction set. kernels_scalar.c says what each must do.
#pragma once

#include "base/error.h"
#include "compose/palette.h"

// Kernels work in whole vectors: they may read this many bytes to either side of a source, and
// rewrite as many around a part of a row with what was there. The frame gets exact writes only.
#define KERNEL_PADDING ((size_t)256)

struct kernels {
    const char *name;
    int largest_shuffled_palette; // lookups in larger ones cost a load a pixel

    // Into a scratch row. `pattern` is an RGB pixel, or an index four times over.
    void (*fill)(void *row, uint32_t pattern, size_t bytes);
    void (*copy)(void *row, const void *source, size_t bytes);
    void (*mask_indexed)(uint8_t *row, const uint8_t *source, size_t count, uint8_t key);
    void (*mask_rgb)(uint32_t *row, const uint32_t *source, size_t count);
    void (*blend_rgb)(uint32_t *row, const uint32_t *source, size_t count);
    // Indices to colours. `key` becomes clear, unless it is negative. It overwrites the padding.
    void (*expand)(uint32_t *row, const uint8_t *source, size_t count,
                   const struct palette *palette, int key);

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
