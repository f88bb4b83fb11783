// The inner loops, once for each instruction set. kernels_scalar.c says what each must do.
#pragma once

#include "base/error.h"
#include "compose/palette.h"

// Kernels work in whole cache lines: they may read this many bytes past a source, and overwrite as
// many past their part of a scratch row. The frame gets exact writes only.
#define KERNEL_PADDING ((size_t)256)

#define CACHE_LINE_BYTES 64
#define CACHE_LINE_PIXELS 16

// One layer's part in a segment of a row. In a stack of runs, the first is opaque.
struct run {
    uintptr_t origin; // where column 0 would be stored; 0 if all its pixels are alike
    enum { RUN_OPAQUE, RUN_MASKED, RUN_BLENDED, RUN_MIXED } kind;
    uint32_t ahead;                // bytes from a pixel to about where the next row's is stored
    uint32_t color;                // of pixels that are all alike
    uint8_t index;                 // of those; otherwise the one that is clear
    uint8_t weight;                // in a mix, out of 255
    const struct palette *palette; // null if the pixels are colours
};

struct stack {
    const struct run *const *runs; // back to front
    int depth;
};

// Each draws the columns of a row from `start` up to `end`.
struct kernels {
    const char *name;
    int max_shuffled_palette; // lookups in larger ones cost a load a pixel

    // Into a scratch row, which may be one of the runs. Indexed runs are masked.
    void (*stack_indexed)(uint8_t *row, int start, int end, struct stack stack);
    void (*stack_rgb)(uint32_t *row, int start, int end, struct stack stack);
    // Indices to colours. Unless the run is opaque, its `index` becomes clear.
    void (*expand)(uint32_t *row, int start, int end, const struct run *run);

    // Into whole, aligned cache lines of the frame, past the cache. An indexed run is opaque.
    void (*emit_rgb)(uint32_t *row, int start, int end, struct stack stack);
    void (*emit_indexed)(uint32_t *row, int start, int end, const struct run *run);
    void (*finish_frame)(void);
};

static inline const void *run_at(const struct run *run, size_t bytes)
{
    // A pointer could not stand for column 0, which may lie outside all that is stored.
    return (const void *)(run->origin + bytes); // NOLINT(performance-no-int-to-ptr)
}

extern const struct kernels kernels_scalar, kernels_sse2, kernels_avx2, kernels_avx512,
    kernels_neon;

// The sets that this CPU runs, slowest first, and then null.
const struct kernels *kernels_supported(int level);
// The fastest of them that is not above the set named `cap`, which may be null.
const struct kernels *kernels_choose(const char *cap, GError **error);
