// A row is drawn in steps: gather the layers' spans as strokes, cull what is hidden, paint the rest
// back to front into a scratch row that stays in the cache, and emit that to the target.
#include "compose/compositor.h"

#include "compose/strokes.h"

// Enough to set the CPU's own prefetcher going.
#define PREFETCHED_LINES 3

struct compositor {
    const struct kernels *kernels;
    int width;
    void *scratch; // holds the four rows below
    uint8_t *indices;
    uint32_t *colors, *expanded;
    uint64_t *covered;
    struct stroke *strokes, *next_stroke; // room for two layers of a stroke a pixel

    const struct palette *shared_palette;
    const struct surface *target;
    enum { ROW_EMPTY, ROW_INDEXED, ROW_RGB } state;
    int emitted, painted; // the scratch row stands for the target's rows between these
};

struct compositor *compositor_create(const struct kernels *kernels, int width)
{
    struct compositor *compositor = g_new0(struct compositor, 1);
    compositor->kernels = kernels;
    compositor->width = width;
    size_t row_bytes = ((size_t)width * sizeof(uint32_t) / KERNEL_PADDING + 3) * KERNEL_PADDING;
    uint8_t *scratch = compositor->scratch = g_aligned_alloc0(4, row_bytes, KERNEL_PADDING);
    compositor->indices = scratch;
    compositor->colors = (uint32_t *)(scratch + row_bytes);
    compositor->expanded = (uint32_t *)(scratch + 2 * row_bytes);
    compositor->covered = (uint64_t *)(scratch + 3 * row_bytes);
    compositor->strokes = compositor->next_stroke = g_new(struct stroke, 2 * (size_t)width);
    return compositor;
}

void compositor_destroy(struct compositor *compositor)
{
    if (!compositor)
        return;
    g_aligned_free(compositor->scratch);
    g_free(compositor->strokes);
    g_free(compositor);
}

static const void *source_of(const struct stroke *stroke)
{
    return stroke->plane->pixels +
           (size_t)(stroke->offset + stroke->start) * (stroke->palette ? 1 : sizeof(uint32_t));
}

static void paint_indexed(struct compositor *compositor, const struct stroke *stroke)
{
    const struct kernels *kernels = compositor->kernels;
    const struct span *span = stroke->span;
    uint8_t *row = compositor->indices + stroke->start;
    size_t count = (size_t)(stroke->end - stroke->start);
    if (span->solid)
        kernels->fill(row, span->value * 0x01010101U, count);
    else if (span->kind == SPAN_OPAQUE)
        kernels->copy(row, source_of(stroke), count, ALL_LINES);
    else
        kernels->mask_indexed(row, source_of(stroke), count, (uint8_t)span->value);
}

static void paint_rgb(struct compositor *compositor, const struct stroke *stroke)
{
    const struct kernels *kernels = compositor->kernels;
    const struct span *span = stroke->span;
    uint32_t *row = compositor->colors + stroke->start,
             *expanded = compositor->expanded + stroke->start;
    size_t count = (size_t)(stroke->end - stroke->start);
    const uint32_t *source = expanded;
    if (span->solid) {
        uint32_t color = stroke->palette ? stroke->palette->colors[span->value] : span->value;
        kernels->fill(span->kind == SPAN_OPAQUE ? row : expanded, color, count * sizeof color);
        if (span->kind == SPAN_OPAQUE)
            return;
    } else if (stroke->palette) {
        kernels->expand(expanded, source_of(stroke), count, stroke->palette,
                        span->kind == SPAN_OPAQUE ? -1 : (int)span->value);
    } else {
        source = source_of(stroke);
    }

    if (span->kind == SPAN_OPAQUE)
        kernels->copy(row, source, count * sizeof *row, stroke->lines);
    else if (span->kind == SPAN_MASKED)
        kernels->mask_rgb(row, source, count, stroke->lines);
    else
        kernels->blend_rgb(row, source, count, stroke->lines);
}

static void switch_row_to_rgb(struct compositor *compositor)
{
    if (compositor->state == ROW_INDEXED)
        compositor->kernels->expand(compositor->colors, compositor->indices,
                                    (size_t)compositor->width, compositor->shared_palette, -1);
    compositor->state = ROW_RGB;
}

static void emit_painted_rows(struct compositor *compositor)
{
    const struct kernels *kernels = compositor->kernels;
    size_t width = (size_t)compositor->width;
    if (compositor->emitted == compositor->painted)
        return;
    if (compositor->painted - compositor->emitted > 1)
        switch_row_to_rgb(compositor);
    for (; compositor->emitted < compositor->painted; compositor->emitted++) {
        uint32_t *row = surface_row(compositor->target, compositor->emitted);
        if (compositor->state == ROW_INDEXED)
            kernels->emit_indexed(row, compositor->indices, width, compositor->shared_palette);
        else
            kernels->emit_rgb(row, compositor->colors, width);
    }
    compositor->state = ROW_EMPTY;
}

static void prefetch_start(const struct stroke *stroke)
{
    const char *first =
        (const char *)source_of(stroke) + (ptrdiff_t)__builtin_ctzll(stroke->lines) * LINE_BYTES;
    for (ptrdiff_t i = 0; i < PREFETCHED_LINES; i++)
        __builtin_prefetch(first + i * LINE_BYTES, 0, 2);
}

static void cull_strokes(struct compositor *compositor)
{
    compositor->kernels->fill(compositor->covered, 0,
                              ((size_t)compositor->width / CHAR_BIT / LINE_BYTES + 1) * LINE_BYTES);
    for (struct stroke *stroke = compositor->next_stroke; stroke > compositor->strokes;) {
        stroke_cull(--stroke, compositor->covered, compositor->kernels);
        if (stroke->start < stroke->end && !stroke->span->solid)
            prefetch_start(stroke);
    }
}

// The row before is emitted as late as can be, so that its stores drain while this one's loads
// are under way.
static void paint_strokes(struct compositor *compositor)
{
    cull_strokes(compositor);
    emit_painted_rows(compositor);
    for (const struct stroke *stroke = compositor->strokes; stroke < compositor->next_stroke;
         stroke++) {
        if (stroke->start == stroke->end)
            continue;
        if (!stroke->palette || stroke->palette != compositor->shared_palette)
            switch_row_to_rgb(compositor);
        if (compositor->state == ROW_RGB) {
            paint_rgb(compositor, stroke);
        } else {
            compositor->state = ROW_INDEXED;
            paint_indexed(compositor, stroke);
        }
    }
    compositor->next_stroke = compositor->strokes;
}

void compositor_draw(struct compositor *compositor, const struct frame *frame,
                     const struct surface *target)
{
    compositor->shared_palette = frame->shared_palette;
    compositor->target = target;
    compositor->emitted = compositor->painted = 0;
    while (compositor->painted < target->height) {
        int repeats = target->height - compositor->painted;
        int backmost = frame->layer_count - 1;
        while (backmost > 0 && !placement_hides_row(&frame->layers[backmost], compositor->painted,
                                                    compositor->width))
            backmost--;
        for (int i = backmost; i < frame->layer_count; i++) {
            if (compositor->next_stroke - compositor->strokes > compositor->width)
                paint_strokes(compositor);
            int alike =
                strokes_gather(&compositor->next_stroke, &frame->layers[i], compositor->painted);
            repeats = MIN(repeats, alike);
        }
        paint_strokes(compositor);
        compositor->painted += repeats;
    }
    emit_painted_rows(compositor);
    compositor->kernels->finish_frame();
}
