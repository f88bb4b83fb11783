#include "compose/scanline.h"

// Enough to set the CPU's own prefetcher going.
#define PREFETCHED_LINES 3

void scanline_init(struct scanline *line, const struct kernels *kernels, int width)
{
    size_t row_bytes = ((size_t)width * sizeof(uint32_t) / KERNEL_PADDING + 3) * KERNEL_PADDING;
    uint8_t *scratch = g_aligned_alloc0(4, row_bytes, KERNEL_PADDING);
    *line = (struct scanline){
        .kernels = kernels,
        .width = width,
        .scratch = scratch,
        .indices = scratch,
        .colors = (uint32_t *)(scratch + row_bytes),
        .expanded = (uint32_t *)(scratch + 2 * row_bytes),
        .covered = (uint64_t *)(scratch + 3 * row_bytes),
        .strokes = g_new(struct stroke, 2 * (size_t)width),
    };
}

void scanline_finish(struct scanline *line)
{
    g_aligned_free(line->scratch);
    g_free(line->strokes);
}

void scanline_begin(struct scanline *line, const struct frame *frame, const struct area *area)
{
    line->frame = frame;
    line->start = area->start[X];
    line->end = area->end[X];
}

static void paint_indexed(struct scanline *line, const struct stroke *stroke)
{
    const struct kernels *kernels = line->kernels;
    const struct span *span = stroke->span;
    uint8_t *row = line->indices + stroke->start;
    size_t count = (size_t)(stroke->end - stroke->start);
    if (span->solid)
        kernels->fill(row, span->value * 0x01010101U, count);
    else if (span->kind == SPAN_OPAQUE)
        kernels->copy(row, stroke_source(stroke), count, ALL_LINES);
    else
        kernels->mask_indexed(row, stroke_source(stroke), count, (uint8_t)span->value);
}

static void paint_rgb(struct scanline *line, const struct stroke *stroke)
{
    const struct kernels *kernels = line->kernels;
    const struct span *span = stroke->span;
    uint32_t *row = line->colors + stroke->start, *expanded = line->expanded + stroke->start;
    size_t count = (size_t)(stroke->end - stroke->start);
    const uint32_t *source = expanded;
    if (span->solid) {
        uint32_t color = stroke->palette ? stroke->palette->colors[span->value] : span->value;
        kernels->fill(span->kind == SPAN_OPAQUE ? row : expanded, color, count * sizeof color);
        if (span->kind == SPAN_OPAQUE)
            return;
    } else if (stroke->palette) {
        kernels->expand(expanded, stroke_source(stroke), count, stroke->palette,
                        span->kind == SPAN_OPAQUE ? -1 : (int)span->value);
    } else {
        source = stroke_source(stroke);
    }

    if (span->kind == SPAN_OPAQUE)
        kernels->copy(row, source, count * sizeof *row, stroke->lines);
    else if (span->kind == SPAN_MASKED)
        kernels->mask_rgb(row, source, count, stroke->lines);
    else
        kernels->blend_rgb(row, source, count, stroke->lines);
}

static void switch_to_rgb(struct scanline *line)
{
    if (line->state == ROW_INDEXED)
        line->kernels->expand(line->colors + line->start, line->indices + line->start,
                              (size_t)(line->end - line->start), line->frame->shared_palette, -1);
    line->state = ROW_RGB;
}

const uint32_t *scanline_colors(struct scanline *line)
{
    switch_to_rgb(line);
    return line->colors + line->start;
}

void scanline_queue(struct scanline *line, const struct surface *target, int start, int end)
{
    line->target = target;
    line->queued_start = start;
    line->queued_end = end;
}

void scanline_flush(struct scanline *line)
{
    size_t count = (size_t)(line->end - line->start);
    bool look_up = line->state == ROW_INDEXED && line->queued_end - line->queued_start == 1;
    for (; line->queued_start < line->queued_end; line->queued_start++) {
        uint32_t *row = surface_row(line->target, line->queued_start) + line->start;
        if (look_up)
            line->kernels->emit_indexed(row, line->indices + line->start, count,
                                        line->frame->shared_palette);
        else
            line->kernels->emit_rgb(row, scanline_colors(line), count);
    }
    line->state = ROW_EMPTY;
}

static void prefetch_start(const struct stroke *stroke)
{
    const char *first = (const char *)stroke_source(stroke) +
                        (ptrdiff_t)__builtin_ctzll(stroke->lines) * LINE_BYTES;
    for (ptrdiff_t i = 0; i < PREFETCHED_LINES; i++)
        __builtin_prefetch(first + i * LINE_BYTES, 0, 2);
}

static void cull_strokes(struct scanline *line)
{
    line->kernels->fill(line->covered, 0,
                        ((size_t)line->width / CHAR_BIT / LINE_BYTES + 1) * LINE_BYTES);
    for (struct stroke *stroke = line->next_stroke; stroke > line->strokes;) {
        stroke_cull(--stroke, line->covered, line->kernels);
        if (stroke->start < stroke->end && !stroke->span->solid)
            prefetch_start(stroke);
    }
}

static void paint_strokes(struct scanline *line)
{
    for (const struct stroke *stroke = line->strokes; stroke < line->next_stroke; stroke++) {
        if (stroke->start == stroke->end)
            continue;
        if (!stroke->palette || stroke->palette != line->frame->shared_palette)
            switch_to_rgb(line);
        if (line->state == ROW_RGB) {
            paint_rgb(line, stroke);
        } else {
            line->state = ROW_INDEXED;
            paint_indexed(line, stroke);
        }
    }
}

int scanline_paint(struct scanline *line, int y)
{
    const struct placement *layers = line->frame->layers;
    int count = line->frame->layer_count, backmost = count - 1, repeats = PERIOD_NEVER;
    while (backmost > 0 && !placement_hides_row(&layers[backmost], y, line->start, line->end))
        backmost--;
    // Only a row with more strokes than pixels takes a second round.
    for (int next = backmost; next < count;) {
        bool first_round = next == backmost;
        line->next_stroke = line->strokes;
        while (next < count && line->next_stroke - line->strokes <= line->width) {
            int alike =
                strokes_gather(&line->next_stroke, &layers[next++], y, line->start, line->end);
            repeats = MIN(repeats, alike);
        }
        cull_strokes(line);
        if (first_round)
            scanline_flush(line);
        paint_strokes(line);
    }
    return y + repeats;
}
