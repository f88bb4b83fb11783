// A row is drawn in three passes: gather the layers' spans as strokes, strike out what opaque
// strokes hide, and paint the rest back to front into a scratch row that stays in the cache.
#include "compose/compositor.h"

#include "base/ratio.h"

// What is hidden is tracked in this many blocks a row, a bit each.
#define BLOCKS 64

// The part of a span that lies on the row.
struct stroke {
    int start, end;
    const struct span *span;
    const uint8_t *pixels; // at `start`
    const struct palette *palette;
    uint64_t visible_blocks;
};

struct compositor {
    const struct kernels *kernels;
    int width, block_shift;
    void *scratch; // holds the three rows below
    uint8_t *indices;
    uint32_t *colors, *expanded;
    struct stroke *strokes; // room for two layers of a stroke a pixel
    int stroke_count;

    const struct palette *shared_palette;
    enum { ROW_EMPTY, ROW_INDEXED, ROW_RGB } state;
};

struct compositor *compositor_create(const struct kernels *kernels, int width)
{
    struct compositor *compositor = g_new0(struct compositor, 1);
    compositor->kernels = kernels;
    compositor->width = width;
    while (BLOCKS << compositor->block_shift < width)
        compositor->block_shift++;
    size_t row_bytes = ((size_t)width * sizeof(uint32_t) / KERNEL_PADDING + 3) * KERNEL_PADDING;
    uint8_t *scratch = compositor->scratch = g_aligned_alloc0(3, row_bytes, KERNEL_PADDING);
    compositor->indices = scratch + KERNEL_PADDING;
    compositor->colors = (uint32_t *)(compositor->indices + row_bytes);
    compositor->expanded = (uint32_t *)(compositor->indices + 2 * row_bytes);
    compositor->strokes = g_new(struct stroke, 2 * (size_t)width);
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

static const struct span *first_span_ending_after(const struct span *spans, uint32_t count, int x)
{
    while (count > 0) {
        uint32_t half = count / 2;
        bool before = spans[half].end <= x;
        spans += before ? half + 1 : 0;
        count = before ? count - half - 1 : half;
    }
    return spans;
}

static int gather(struct compositor *compositor, const struct placement *layer, int y);

static int gather_window(struct compositor *compositor, struct placement pattern,
                         const struct span *window, const struct stroke *opening, int origin,
                         int line)
{
    pattern.start[X] = opening->start;
    pattern.end[X] = opening->end;
    pattern.start[Y] = 0;
    pattern.end[Y] = PERIOD_NEVER;
    pattern.phase[X] += window->phase[X] + (int)floor_modulo(-origin, pattern.period[X]);
    pattern.phase[Y] += window->phase[Y];
    return gather(compositor, &pattern, line);
}

// Gathers one copy of a plane's row, whose column 0 lies at `origin`. Returns for how many rows
// what its windows show stays the same.
static int gather_copy(struct compositor *compositor, const struct placement *layer, int line,
                       int origin)
{
    const struct plane *plane = layer->plane;
    const struct plane_row *row = &plane->rows[line];
    const struct span *span = plane->spans + row->first_span, *last = span + row->span_count;
    int from = layer->start[X] - origin, to = layer->end[X] - origin, repeats = PERIOD_NEVER;
    if (from > 0)
        span = first_span_ending_after(span, row->span_count, from);
    for (; span < last && span->start < to; span++) {
        int start = MAX(span->start, from);
        struct stroke stroke = {origin + start, origin + MIN(span->end, to), span,
                                .palette = layer->palette};
        if (span->kind == SPAN_WINDOW) {
            int alike = gather_window(compositor, layer->patterns[span->value], span, &stroke,
                                      origin, line);
            repeats = MIN(repeats, alike);
            continue;
        }
        if (!span->solid)
            stroke.pixels = plane->pixels + span->offset +
                            (size_t)(start - span->start) * plane_pixel_size(plane);
        compositor->strokes[compositor->stroke_count++] = stroke;
    }
    return repeats;
}

// Returns for how many rows from `y` on the layer looks the same.
static int gather(struct compositor *compositor, const struct placement *layer, int y)
{
    if (y < layer->start[Y])
        return layer->start[Y] - y;
    if (y >= layer->end[Y] || layer->start[X] >= layer->end[X])
        return PERIOD_NEVER;
    int line = (y + layer->phase[Y]) % layer->period[Y];
    if (line >= layer->plane->height)
        return layer->period[Y] - line;

    // A plane that is one row over and over looks the same across its wrap, too.
    const struct plane_row *rows = layer->plane->rows;
    int repeats = layer->end[Y] - y;
    if (rows[0].repeats < layer->period[Y] || layer->patterns)
        repeats = MIN(repeats, rows[line].repeats);
    int origin = layer->start[X] - (layer->start[X] + layer->phase[X]) % layer->period[X];
    for (; rows[line].span_count > 0 && origin < layer->end[X]; origin += layer->period[X]) {
        int alike = gather_copy(compositor, layer, line, origin);
        repeats = MIN(repeats, alike);
    }
    return repeats;
}

// The bits from `first` up to `end`.
static uint64_t block_range(int first, int end)
{
    return first < end ? UINT64_MAX >> (BLOCKS - (end - first)) << first : 0;
}

static void find_visible_blocks(struct compositor *compositor)
{
    int shift = compositor->block_shift, round_up = (1 << shift) - 1;
    uint64_t hidden = 0;
    int cover_start = -1, cover_end = 0; // of opaque strokes that touch
    for (int i = compositor->stroke_count - 1; i >= 0; i--) {
        struct stroke *stroke = &compositor->strokes[i];
        stroke->visible_blocks =
            block_range(stroke->start >> shift, (stroke->end + round_up) >> shift) & ~hidden;
        if (stroke->span->kind != SPAN_OPAQUE)
            continue;
        if (stroke->end != cover_start)
            cover_end = stroke->end == compositor->width ? stroke->end + round_up : stroke->end;
        cover_start = stroke->start;
        hidden |= block_range((cover_start + round_up) >> shift, cover_end >> shift);
    }
}

static void paint_indexed(struct compositor *compositor, const struct stroke *stroke, int start,
                          size_t count)
{
    const struct kernels *kernels = compositor->kernels;
    const struct span *span = stroke->span;
    uint8_t *row = compositor->indices + start;
    if (span->solid)
        kernels->fill(row, span->value * 0x01010101U, count);
    else if (span->kind == SPAN_OPAQUE)
        kernels->copy(row, stroke->pixels + (start - stroke->start), count);
    else
        kernels->mask_indexed(row, stroke->pixels + (start - stroke->start), count,
                              (uint8_t)span->value);
}

static void paint_rgb(struct compositor *compositor, const struct stroke *stroke, int start,
                      size_t count)
{
    const struct kernels *kernels = compositor->kernels;
    const struct span *span = stroke->span;
    uint32_t *row = compositor->colors + start, *expanded = compositor->expanded + start;
    const uint32_t *source = expanded;
    if (span->solid) {
        uint32_t color = stroke->palette ? stroke->palette->colors[span->value] : span->value;
        kernels->fill(span->kind == SPAN_OPAQUE ? row : expanded, color, count * sizeof color);
        if (span->kind == SPAN_OPAQUE)
            return;
    } else if (stroke->palette) {
        kernels->expand(expanded, stroke->pixels + (start - stroke->start), count, stroke->palette,
                        span->kind == SPAN_OPAQUE ? -1 : (int)span->value);
    } else {
        source = (const uint32_t *)stroke->pixels + (start - stroke->start);
    }

    if (span->kind == SPAN_OPAQUE)
        kernels->copy(row, source, count * sizeof *row);
    else if (span->kind == SPAN_MASKED)
        kernels->mask_rgb(row, source, count);
    else
        kernels->blend_rgb(row, source, count);
}

static void switch_row_to_rgb(struct compositor *compositor)
{
    if (compositor->state == ROW_INDEXED)
        compositor->kernels->expand(compositor->colors, compositor->indices,
                                    (size_t)compositor->width, compositor->shared_palette, -1);
    compositor->state = ROW_RGB;
}

static void paint(struct compositor *compositor, const struct stroke *stroke)
{
    bool shared = stroke->palette && stroke->palette == compositor->shared_palette;
    if (!shared)
        switch_row_to_rgb(compositor);
    else if (compositor->state == ROW_EMPTY)
        compositor->state = ROW_INDEXED;

    for (uint64_t blocks = stroke->visible_blocks; blocks;) {
        int first = __builtin_ctzll(blocks);
        // At a byte a pixel, painting across hidden blocks is cheaper than stopping for them.
        blocks = compositor->state == ROW_INDEXED ? 0 : blocks & (blocks + (1ULL << first));
        int last = BLOCKS - 1 - __builtin_clzll(stroke->visible_blocks & ~blocks);
        int start = MAX(stroke->start, first << compositor->block_shift);
        int end = MIN(stroke->end, (last + 1) << compositor->block_shift);
        if (compositor->state == ROW_INDEXED)
            paint_indexed(compositor, stroke, start, (size_t)(end - start));
        else
            paint_rgb(compositor, stroke, start, (size_t)(end - start));
    }
}

static void paint_strokes(struct compositor *compositor)
{
    find_visible_blocks(compositor);
    for (int i = 0; i < compositor->stroke_count; i++)
        if (compositor->strokes[i].visible_blocks)
            paint(compositor, &compositor->strokes[i]);
    compositor->stroke_count = 0;
}

// Returns how many of the target's rows from `y` on the scratch row stands for.
static int compose_row(struct compositor *compositor, const struct frame *frame, int y, int most)
{
    compositor->state = ROW_EMPTY;
    for (int i = 0; i < frame->layer_count; i++) {
        if (compositor->stroke_count > compositor->width)
            paint_strokes(compositor);
        int alike = gather(compositor, &frame->layers[i], y);
        most = MIN(most, alike);
    }
    paint_strokes(compositor);
    return most;
}

void compositor_draw(struct compositor *compositor, const struct frame *frame,
                     const struct surface *target)
{
    const struct kernels *kernels = compositor->kernels;
    size_t width = (size_t)compositor->width;
    compositor->shared_palette = frame->shared_palette;
    for (int y = 0; y < target->height;) {
        int count = compose_row(compositor, frame, y, target->height - y);
        if (compositor->state == ROW_INDEXED && count == 1) {
            kernels->emit_indexed(surface_row(target, y++), compositor->indices, width,
                                  frame->shared_palette);
            continue;
        }
        switch_row_to_rgb(compositor);
        while (count-- > 0)
            kernels->emit_rgb(surface_row(target, y++), compositor->colors, width);
    }
    kernels->finish_frame();
}
