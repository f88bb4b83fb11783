#include "compose/scanline.h"

// A shorter stretch is not worth the work at its ends, and goes by way of the scratch row.
#define SHORTEST_STREAMED_STRETCH 192

struct scanline *scanline_create(const struct kernels *kernels, int width)
{
    struct scanline *line = g_new0(struct scanline, 1);
    size_t row_bytes = ((size_t)width * sizeof(uint32_t) / KERNEL_PADDING + 3) * KERNEL_PADDING;
    uint8_t *scratch = g_aligned_alloc0(3, row_bytes, KERNEL_PADDING);
    line->kernels = kernels;
    line->width = width;
    line->scratch = line->indices = scratch;
    line->colors = (uint32_t *)(scratch + row_bytes);
    line->expanded = (uint32_t *)(scratch + 2 * row_bytes);
    line->of_indices = (struct coat){(uintptr_t)line->indices};
    line->of_colors = (struct coat){(uintptr_t)line->colors};
    line->of_expanded = (struct coat){(uintptr_t)line->expanded};
    return line;
}

void scanline_destroy(struct scanline *line)
{
    if (!line)
        return;
    scanline_destroy(line->behind);
    g_aligned_free(line->scratch);
    g_free(line);
}

void scanline_begin(struct scanline *line, const struct frame *frame, const struct area *area)
{
    for (int left = frame->layer_count;; left -= SCANLINE_DEPTH - 1, line = line->behind) {
        line->frame = frame;
        line->of_indices.palette = frame->shared_palette;
        line->start = area->start[X];
        line->end = area->end[X];
        if (left <= SCANLINE_DEPTH)
            return;
        if (!line->behind)
            line->behind = scanline_create(line->kernels, line->width);
    }
}

static void draw_stretches(struct scanline *line, int layer_count, int y, uint32_t *row);

static void look_up(struct scanline *line, int end)
{
    if (line->looked_up < end)
        line->kernels->expand(line->colors, line->looked_up, end, &line->of_indices);
    line->looked_up = end;
}

// The last cursor stands for all the layers that are left.
static void open_the_rest(struct scanline *line)
{
    struct scanline *behind = line->behind;
    draw_stretches(behind, line->unopened, line->y, NULL);
    bool indexed = behind->looked_up == behind->start;
    if (!indexed)
        look_up(behind, behind->end);
    line->repeats = MIN(line->repeats, behind->repeats);
    line->unopened = 0;
    *line->last_cursor++ =
        (struct cursor){INT_MAX, .coat = indexed ? behind->of_indices : behind->of_colors};
}

static bool open_another_layer(struct scanline *line, int x)
{
    if (line->last_cursor == line->cursors + SCANLINE_DEPTH - 1 && line->unopened > 1) {
        open_the_rest(line);
        return true;
    }
    while (line->unopened > 0)
        if (cursor_open(line->last_cursor, &line->frame->layers[--line->unopened], x, line->y,
                        &line->repeats)) {
            line->last_cursor++;
            return true;
        }
    return false;
}

// Fills in the coats that show at column `x`, and returns the backmost. `end` is set.
static int gather_coats(struct scanline *line, int x, int *end)
{
    int back = SCANLINE_DEPTH, nearest_end = line->end;
    for (struct cursor *cursor = line->cursors;
         cursor < line->last_cursor || open_another_layer(line, x); cursor++) {
        if (cursor->end <= x)
            cursor_seek(cursor, x, &line->repeats);
        nearest_end = MIN(nearest_end, cursor->end);
        if (cursor->clear)
            continue;
        line->coats[--back] = &cursor->coat;
        if (cursor->coat.kind == COAT_OPAQUE)
            break;
    }
    *end = nearest_end;
    return back;
}

static struct stack stack_of(const struct scanline *line, int back, int front)
{
    return (struct stack){line->coats + back, front - back};
}

// Streaming pays only on whole cache lines of the target.
static int line_start(const uint32_t *row, int x)
{
    return x - (int)((uintptr_t)(row + x) % LINE_BYTES / sizeof *row);
}

// The columns from `start` up to `end` that fill whole lines. There may be none.
struct whole_lines {
    int start, end;
};

static struct whole_lines whole_lines_of(const uint32_t *row, int start, int end)
{
    int first = MIN(line_start(row, start + LINE_PIXELS - 1), end);
    return (struct whole_lines){first, MAX(line_start(row, end), first)};
}

static void write_stack(const struct kernels *kernels, uint32_t *row, int start, int end,
                        struct stack stack)
{
    struct whole_lines whole = whole_lines_of(row, start, end);
    if (start < whole.start)
        kernels_scalar.emit_rgb(row, start, whole.start, stack);
    kernels->emit_rgb(row, whole.start, whole.end, stack);
    if (whole.end < end)
        kernels_scalar.emit_rgb(row, whole.end, end, stack);
}

static void write_colors(const struct scanline *line, uint32_t *row, int start, int end)
{
    const struct coat *colors = &line->of_colors;
    write_stack(line->kernels, row, start, end, (struct stack){&colors, 1});
}

static void write_indices(const struct scanline *line, uint32_t *row)
{
    struct whole_lines whole = whole_lines_of(row, line->start, line->end);
    kernels_scalar.emit_indexed(row, line->start, whole.start, &line->of_indices);
    line->kernels->emit_indexed(row, whole.start, whole.end, &line->of_indices);
    kernels_scalar.emit_indexed(row, whole.end, line->end, &line->of_indices);
}

void scanline_write(const struct scanline *line, uint32_t *row, struct stack stack)
{
    write_stack(line->kernels, row, line->start, line->end, stack);
}

// Leaves only true-colour coats, by drawing what must be drawn for that. Returns the backmost.
static int turn_into_rgb(struct scanline *line, int back, int start, int end)
{
    bool expanded_in_use = false;
    for (int i = back; i < SCANLINE_DEPTH; i++) {
        const struct coat *coat = line->coats[i];
        if (!coat->palette || !coat->origin)
            continue;
        if (expanded_in_use) {
            line->kernels->stack_rgb(line->colors, start, end, stack_of(line, back, i));
            line->coats[back = i - 1] = &line->of_colors;
        }
        line->kernels->expand(line->expanded, start, end, coat);
        line->of_expanded.kind = coat->kind;
        line->coats[i] = &line->of_expanded;
        expanded_in_use = true;
    }
    return back;
}

// With a `row` of the target, most of a long stretch goes straight there.
static void draw_rgb(struct scanline *line, uint32_t *row, int start, int end, struct stack stack)
{
    const struct kernels *kernels = line->kernels;
    if (row && end - start >= SHORTEST_STREAMED_STRETCH) {
        struct whole_lines whole = whole_lines_of(row, start, end);
        kernels->stack_rgb(line->colors, start, whole.start, stack);
        kernels->emit_rgb(row, whole.start, whole.end, stack);
        write_colors(line, row, line->written, whole.start);
        start = line->written = whole.end;
    }
    kernels->stack_rgb(line->colors, start, end, stack);
}

static void draw_stretches(struct scanline *line, int layer_count, int y, uint32_t *row)
{
    line->y = y;
    line->repeats = PERIOD_NEVER;
    line->unopened = layer_count;
    line->last_cursor = line->cursors;
    line->looked_up = line->written = line->start;
    for (int start = line->start, end; start < line->end; start = end) {
        int back = gather_coats(line, start, &end), shared = back;
        while (shared < SCANLINE_DEPTH &&
               line->coats[shared]->palette == line->frame->shared_palette)
            shared++;
        if (shared > back)
            line->kernels->stack_indexed(line->indices, start, end, stack_of(line, back, shared));
        if (shared == SCANLINE_DEPTH)
            continue;
        look_up(line, shared > back ? end : start);
        line->looked_up = end;
        if (shared > back)
            line->coats[back = shared - 1] = &line->of_colors;
        back = turn_into_rgb(line, back, start, end);
        bool in_place = line->coats[back] == &line->of_colors;
        draw_rgb(line, line->repeats == 1 && !in_place ? row : NULL, start, end,
                 stack_of(line, back, SCANLINE_DEPTH));
    }
}

int scanline_paint(struct scanline *line, int y)
{
    draw_stretches(line, line->frame->layer_count, y, NULL);
    look_up(line, line->end);
    return y + line->repeats;
}

int scanline_draw(struct scanline *line, const struct surface *target, int y, int limit)
{
    draw_stretches(line, line->frame->layer_count, y, surface_row(target, y));
    if (line->repeats == 1 && line->looked_up == line->start) {
        write_indices(line, surface_row(target, y));
        return y + 1;
    }
    look_up(line, line->end);
    for (limit = MIN(limit, y + line->repeats); y < limit; y++)
        write_colors(line, surface_row(target, y), line->written, line->end);
    return y;
}
