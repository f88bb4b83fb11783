#include "compose/scanline.h"

// A shorter segment is not worth the work at its ends, and goes by way of the scratch row.
#define MIN_STREAMED_SEGMENT 192

struct scanline *scanline_create(const struct kernels *kernels, int width)
{
    struct scanline *scanline = g_new0(struct scanline, 1);
    size_t row_bytes = ((size_t)width * sizeof(uint32_t) / KERNEL_PADDING + 3) * KERNEL_PADDING;
    uint8_t *scratch = g_aligned_alloc0(3, row_bytes, KERNEL_PADDING);
    scanline->kernels = kernels;
    scanline->width = width;
    scanline->scratch = scanline->indices = scratch;
    scanline->colors = (uint32_t *)(scratch + row_bytes);
    scanline->expanded = (uint32_t *)(scratch + 2 * row_bytes);
    scanline->of_indices = (struct run){.origin = (uintptr_t)scanline->indices};
    scanline->of_colors = (struct run){.origin = (uintptr_t)scanline->colors};
    scanline->of_expanded = (struct run){.origin = (uintptr_t)scanline->expanded};
    return scanline;
}

void scanline_destroy(struct scanline *scanline)
{
    if (!scanline)
        return;
    scanline_destroy(scanline->behind);
    g_aligned_free(scanline->scratch);
    g_free(scanline);
}

void scanline_begin(struct scanline *scanline, const struct frame *frame, const struct area *area)
{
    for (int left = frame->layer_count;; left -= SCANLINE_DEPTH - 1, scanline = scanline->behind) {
        scanline->frame = frame;
        scanline->of_indices.palette = frame->shared_palette;
        scanline->start = area->start[X];
        scanline->end = area->end[X];
        if (left <= SCANLINE_DEPTH)
            return;
        if (!scanline->behind)
            scanline->behind = scanline_create(scanline->kernels, scanline->width);
    }
}

static void draw_segments(struct scanline *scanline, int layer_count, int y, uint32_t *row);

static void look_up(struct scanline *scanline, int end)
{
    if (scanline->looked_up < end)
        scanline->kernels->expand(scanline->colors, scanline->looked_up, end,
                                  &scanline->of_indices);
    scanline->looked_up = end;
}

// The last iterator stands for all the layers that are left.
static void open_the_rest(struct scanline *scanline)
{
    struct scanline *behind = scanline->behind;
    draw_segments(behind, scanline->unopened, scanline->y, nullptr);
    bool indexed = behind->looked_up == behind->start;
    if (!indexed)
        look_up(behind, behind->end);
    scanline->repeats = MIN(scanline->repeats, behind->repeats);
    scanline->unopened = 0;
    *scanline->last_iterator++ = (struct span_iterator){
        .end = INT_MAX,
        .run = indexed ? behind->of_indices : behind->of_colors,
    };
}

static bool open_another_layer(struct scanline *scanline, int x)
{
    if (scanline->last_iterator == scanline->iterators + SCANLINE_DEPTH - 1 &&
        scanline->unopened > 1) {
        open_the_rest(scanline);
        return true;
    }
    while (scanline->unopened > 0)
        if (span_iterator_open(scanline->last_iterator,
                               &scanline->frame->layers[--scanline->unopened], x, scanline->y,
                               &scanline->repeats)) {
            scanline->last_iterator++;
            return true;
        }
    return false;
}

// Fills in the runs that show at column `x`, and returns the backmost. `end` is set.
static int gather_runs(struct scanline *scanline, int x, int *end)
{
    int back = SCANLINE_DEPTH, nearest_end = scanline->end;
    for (struct span_iterator *iterator = scanline->iterators;
         iterator < scanline->last_iterator || open_another_layer(scanline, x); iterator++) {
        if (iterator->end <= x)
            span_iterator_seek(iterator, x, &scanline->repeats);
        nearest_end = MIN(nearest_end, iterator->end);
        if (iterator->clear)
            continue;
        scanline->runs[--back] = &iterator->run;
        if (iterator->run.kind == RUN_OPAQUE)
            break;
    }
    *end = nearest_end;
    return back;
}

static struct stack stack_of(const struct scanline *scanline, int back, int front)
{
    return (struct stack){.runs = scanline->runs + back, .depth = front - back};
}

// Streaming pays only on whole cache lines of the target.
static int cache_line_start(const uint32_t *row, int x)
{
    return x - (int)((uintptr_t)(row + x) % CACHE_LINE_BYTES / sizeof *row);
}

// The columns from `start` up to `end` that fill whole cache lines. There may be none.
struct aligned_columns {
    int start, end;
};

static struct aligned_columns aligned_columns_of(const uint32_t *row, int start, int end)
{
    int first = MIN(cache_line_start(row, start + CACHE_LINE_PIXELS - 1), end);
    return (struct aligned_columns){.start = first, .end = MAX(cache_line_start(row, end), first)};
}

static void write_stack(const struct kernels *kernels, uint32_t *row, int start, int end,
                        struct stack stack)
{
    struct aligned_columns whole = aligned_columns_of(row, start, end);
    if (start < whole.start)
        kernels_scalar.emit_rgb(row, start, whole.start, stack);
    kernels->emit_rgb(row, whole.start, whole.end, stack);
    if (whole.end < end)
        kernels_scalar.emit_rgb(row, whole.end, end, stack);
}

static void write_colors(const struct scanline *scanline, uint32_t *row, int start, int end)
{
    const struct run *colors = &scanline->of_colors;
    write_stack(scanline->kernels, row, start, end, (struct stack){.runs = &colors, .depth = 1});
}

static void write_indices(const struct scanline *scanline, uint32_t *row)
{
    struct aligned_columns whole = aligned_columns_of(row, scanline->start, scanline->end);
    kernels_scalar.emit_indexed(row, scanline->start, whole.start, &scanline->of_indices);
    scanline->kernels->emit_indexed(row, whole.start, whole.end, &scanline->of_indices);
    kernels_scalar.emit_indexed(row, whole.end, scanline->end, &scanline->of_indices);
}

void scanline_write(const struct scanline *scanline, uint32_t *row, struct stack stack)
{
    write_stack(scanline->kernels, row, scanline->start, scanline->end, stack);
}

// Leaves only true-colour runs, by drawing what must be drawn for that. Returns the backmost.
static int convert_to_rgb(struct scanline *scanline, int back, int start, int end)
{
    bool expanded_in_use = false;
    for (int i = back; i < SCANLINE_DEPTH; i++) {
        const struct run *run = scanline->runs[i];
        if (!run->palette || !run->origin)
            continue;
        if (expanded_in_use) {
            scanline->kernels->stack_rgb(scanline->colors, start, end, stack_of(scanline, back, i));
            back = i - 1;
            scanline->runs[back] = &scanline->of_colors;
        }
        scanline->kernels->expand(scanline->expanded, start, end, run);
        scanline->of_expanded.kind = run->kind;
        scanline->runs[i] = &scanline->of_expanded;
        expanded_in_use = true;
    }
    return back;
}

// With a `row` of the target, most of a long segment goes straight there.
static void draw_rgb(struct scanline *scanline, uint32_t *row, int start, int end,
                     struct stack stack)
{
    const struct kernels *kernels = scanline->kernels;
    if (row && end - start >= MIN_STREAMED_SEGMENT) {
        struct aligned_columns whole = aligned_columns_of(row, start, end);
        kernels->stack_rgb(scanline->colors, start, whole.start, stack);
        kernels->emit_rgb(row, whole.start, whole.end, stack);
        write_colors(scanline, row, scanline->written, whole.start);
        start = scanline->written = whole.end;
    }
    kernels->stack_rgb(scanline->colors, start, end, stack);
}

// Returns the backmost run that is not in the frame's shared palette.
static int skip_shared_runs(const struct scanline *scanline, int back)
{
    while (back < SCANLINE_DEPTH &&
           scanline->runs[back]->palette == scanline->frame->shared_palette)
        back++;
    return back;
}

// Draws the runs that gather_runs has left, from `back` on. Those at the back that share the
// palette are combined as indices, and the others go over that in true colour.
static void draw_segment(struct scanline *scanline, uint32_t *row, int start, int end, int back)
{
    int first_rgb = skip_shared_runs(scanline, back);
    bool has_indices = first_rgb > back;
    if (has_indices)
        scanline->kernels->stack_indexed(scanline->indices, start, end,
                                         stack_of(scanline, back, first_rgb));
    // The lookup is put off, since one over many segments is quicker.
    if (first_rgb >= SCANLINE_DEPTH)
        return;

    if (has_indices) {
        look_up(scanline, end);
        back = first_rgb - 1;
        scanline->runs[back] = &scanline->of_colors;
    } else {
        look_up(scanline, start);
        scanline->looked_up = end;
    }
    back = convert_to_rgb(scanline, back, start, end);

    // A row that repeats is copied from the scratch row, so all of it must be there.
    bool streams = scanline->repeats == 1 && scanline->runs[back] != &scanline->of_colors;
    draw_rgb(scanline, streams ? row : nullptr, start, end,
             stack_of(scanline, back, SCANLINE_DEPTH));
}

// Draws the backmost `layer_count` layers of row `y` into the scratch rows and, if it is given,
// partly straight into `row`.
static void draw_segments(struct scanline *scanline, int layer_count, int y, uint32_t *row)
{
    scanline->y = y;
    scanline->repeats = PERIOD_NEVER;
    scanline->unopened = layer_count;
    scanline->last_iterator = scanline->iterators;
    scanline->looked_up = scanline->start;
    scanline->written = scanline->start;
    int start = scanline->start;
    while (start < scanline->end) {
        int end;
        int back = gather_runs(scanline, start, &end);
        draw_segment(scanline, row, start, end, back);
        start = end;
    }
}

int scanline_paint(struct scanline *scanline, int y)
{
    draw_segments(scanline, scanline->frame->layer_count, y, nullptr);
    look_up(scanline, scanline->end);
    return y + scanline->repeats;
}

int scanline_draw(struct scanline *scanline, const struct surface *target, int y, int limit)
{
    draw_segments(scanline, scanline->frame->layer_count, y, surface_row(target, y));
    if (scanline->repeats == 1 && scanline->looked_up == scanline->start) {
        write_indices(scanline, surface_row(target, y));
        return y + 1;
    }
    look_up(scanline, scanline->end);
    for (limit = MIN(limit, y + scanline->repeats); y < limit; y++)
        write_colors(scanline, surface_row(target, y), scanline->written, scanline->end);
    return y;
}
