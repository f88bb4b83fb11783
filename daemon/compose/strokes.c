#include "compose/strokes.h"

#define WORD_BITS 64

// Most values are within their period already, and dividing is slow.
static int wrap(int value, int period)
{
    return value < period ? value : value % period;
}

bool placement_hides_row(const struct placement *layer, int y, int start, int end)
{
    const struct plane *plane = layer->plane;
    if (y < layer->start[Y] || y >= layer->end[Y] || layer->start[X] > start || layer->end[X] < end)
        return false;
    int line = wrap(y + layer->phase[Y], layer->period[Y]);
    return line < plane->height && plane_row_at(plane, line)->opaque &&
           (layer->period[X] == plane->width ||
            wrap(start + layer->phase[X], layer->period[X]) + end - start <= plane->width);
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

// Where a placement is drawn: its own clip and phase, or those that a window gives it.
struct opening {
    int start, end;
    int phase[AXES];
};

static int gather_row(struct stroke **next, const struct placement *layer,
                      const struct opening *opening, int y);

// Gathers one copy of a plane's row, whose column 0 lies at `origin`. Returns for how many rows
// what its windows show stays the same.
static int gather_copy(struct stroke **next, const struct placement *layer,
                       const struct opening *opening, int y, int line, int origin)
{
    const struct plane *plane = layer->plane;
    const struct plane_row *row = plane_row_at(plane, line);
    const struct span *span = plane->spans + row->first_span, *last = span + row->span_count;
    int from = opening->start - origin, to = opening->end - origin, repeats = PERIOD_NEVER;
    if (from > 0)
        span = first_span_ending_after(span, row->span_count, from);
    for (; span < last && span->start < to; span++) {
        int start = origin + MAX(span->start, from), end = origin + MIN(span->end, to);
        if (span->kind == SPAN_WINDOW) {
            const struct placement *pattern = &layer->patterns[span->value];
            struct opening window = {
                start,
                end,
                {pattern->phase[X] + span->phase[X] - (pattern->anchored[X] ? 0 : origin),
                 pattern->phase[Y] + span->phase[Y]}};
            int alike = gather_row(next, pattern, &window, pattern->anchored[Y] ? y : line);
            repeats = MIN(repeats, alike);
        } else {
            *(*next)++ =
                (struct stroke){start,          end,
                                span,           plane,
                                layer->palette, (ptrdiff_t)span->offset - span->start - origin,
                                ALL_LINES};
        }
    }
    return repeats;
}

static int gather_row(struct stroke **next, const struct placement *layer,
                      const struct opening *opening, int y)
{
    int line = wrap(y + opening->phase[Y], layer->period[Y]);
    if (line >= layer->plane->height)
        return layer->period[Y] - line;

    // A plane that is one row over and over looks the same across its wrap, too.
    const struct plane_row *row = plane_row_at(layer->plane, line);
    bool uniform = layer->plane->rows[0].end == layer->period[Y] && !layer->patterns;
    int repeats = uniform ? PERIOD_NEVER : row->end - line;
    if (row->span_count == 0)
        return repeats;
    int origin = opening->start - wrap(opening->start + opening->phase[X], layer->period[X]);
    for (; origin < opening->end; origin += layer->period[X]) {
        int alike = gather_copy(next, layer, opening, y, line, origin);
        repeats = MIN(repeats, alike);
    }
    return repeats;
}

int strokes_gather(struct stroke **next, const struct placement *layer, int y, int start, int end)
{
    struct opening opening = {
        MAX(layer->start[X], start), MIN(layer->end[X], end), {layer->phase[X], layer->phase[Y]}};
    if (y >= layer->end[Y] || opening.start >= opening.end)
        return PERIOD_NEVER;
    if (y < layer->start[Y])
        return layer->start[Y] - y;
    int repeats = gather_row(next, layer, &opening, y);
    return MIN(repeats, layer->end[Y] - y);
}

// Memory is what true colour waits for, so only the cache lines with a visible pixel are read.
static void cull_by_line(struct stroke *stroke, uint64_t *covered, const struct kernels *kernels)
{
    enum span_kind kind = stroke->span->kind;
    struct shade shade = {stroke->start, stroke->end, NULL, stroke->offset, kind == SPAN_BLENDED};
    if (kind != SPAN_OPAQUE) {
        shade.opaque_bits = stroke->plane->opaque_bits + KERNEL_PADDING;
        const uint8_t *next_row =
            shade.opaque_bits +
            (size_t)(stroke->offset + stroke->start + stroke->plane->width) / CHAR_BIT;
        __builtin_prefetch(next_row);
        __builtin_prefetch(next_row + LINE_BYTES);
    }
    stroke->lines = kernels->cull((uint8_t *)covered, &shade);
    stroke->end = stroke->lines ? stroke->end : stroke->start;
}

// At a byte a pixel or none, it is cheaper to paint across what is hidden than to stop for it.
static void cull_ends(struct stroke *stroke, uint64_t *covered)
{
    unsigned start = (unsigned)stroke->start, back = (unsigned)stroke->end - 1;
    unsigned first = start / WORD_BITS, last = back / WORD_BITS, from = first, to = last + 1;
    // For the moment, what lies outside the stroke counts as covered.
    uint64_t before = ~(UINT64_MAX << start % WORD_BITS),
             after = UINT64_MAX << back % WORD_BITS << 1;
    uint64_t unset[] = {before & ~covered[first], after & ~covered[last]};
    covered[first] |= before;
    covered[last] |= after;
    while (from < to && covered[from] == UINT64_MAX)
        from++;
    while (from < to && covered[to - 1] == UINT64_MAX)
        to--;
    if (stroke->span->kind == SPAN_OPAQUE)
        for (unsigned word = from; word < to; word++)
            covered[word] = UINT64_MAX;
    covered[first] &= ~unset[0];
    covered[last] &= ~unset[1];
    stroke->start = MAX(stroke->start, (int)(from * WORD_BITS));
    stroke->end = from < to ? MIN(stroke->end, (int)(to * WORD_BITS)) : stroke->start;
}

void stroke_cull(struct stroke *stroke, uint64_t *covered, const struct kernels *kernels)
{
    if (stroke->palette || stroke->span->solid)
        cull_ends(stroke, covered);
    else
        cull_by_line(stroke, covered, kernels);
}
