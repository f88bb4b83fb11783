#include "compose/span_iterator.h"

// Most values are within their period already, and dividing is slow.
static int wrap(int value, int period)
{
    return value < period ? value : value % period;
}

static bool position_open(struct row_position *position, const struct placement *layer, int x,
                          int y, const int phase[AXES], int *repeats)
{
    const struct bitmap *bitmap = layer->bitmap;
    int bitmap_y = wrap(y + phase[Y], layer->period[Y]);
    if (bitmap_y >= bitmap->height) {
        *repeats = MIN(*repeats, layer->period[Y] - bitmap_y);
        return false;
    }
    const struct bitmap_row *row = bitmap_row_at(bitmap, bitmap_y);
    // A bitmap that is one row over and over looks the same across its wrap, too.
    if (bitmap->row_count > 1 || bitmap->height < layer->period[Y] || layer->patterns)
        *repeats = MIN(*repeats, row->end - bitmap_y);
    const struct span *first = bitmap->spans + row->first_span;
    *position = (struct row_position){
        .layer = layer,
        .first = first,
        .span = first,
        .last = first + row->span_count,
        .bitmap_y = bitmap_y,
        .origin = x - wrap(x + phase[X], layer->period[X]),
        .row_bytes = row->bytes,
    };
    return row->span_count > 0;
}

// Moves on to the first span that ends after column `x`. It is usually near, but a map is long.
static void position_seek(struct row_position *position, int x)
{
    int period = position->layer->period[X];
    for (; x - position->origin >= period; position->origin += period)
        position->span = position->first;
    const struct span *span = position->span;
    x -= position->origin;
    for (ptrdiff_t leap = 256; leap > 0; leap /= 16)
        while (position->last - span >= leap && span[leap - 1].end <= x)
            span += leap;
    position->span = span;
}

// Returns the span at column `x`, or null, and lowers the iterator's end to where that changes.
static const struct span *position_follow(struct row_position *position, int x,
                                          struct span_iterator *iterator)
{
    position_seek(position, x);
    const struct span *span = position->span;
    bool within = span < position->last && span->start <= x - position->origin;
    int end = position->origin + (within                  ? span->end
                                  : span < position->last ? span->start
                                                          : position->layer->period[X]);
    iterator->end = MIN(iterator->end, end);
    return within ? span : nullptr;
}

static void take_span(struct span_iterator *iterator, const struct row_position *position,
                      const struct span *span)
{
    const struct bitmap *bitmap = position->layer->bitmap;
    ptrdiff_t first_column = (ptrdiff_t)span->offset - span->start - position->origin;
    const struct palette *palette = position->layer->palette;
    struct run *run = &iterator->run;
    run->origin = span->solid ? 0
                              : (uintptr_t)bitmap->pixels +
                                    (uintptr_t)first_column * bitmap_pixel_size(bitmap);
    run->kind = span->kind == SPAN_OPAQUE   ? RUN_OPAQUE
                : span->kind == SPAN_MASKED ? RUN_MASKED
                                            : RUN_BLENDED;
    run->ahead = position->row_bytes;
    run->color = palette ? palette->colors[span->value] : span->value;
    run->index = (uint8_t)span->value;
    run->palette = palette;
}

bool span_iterator_open(struct span_iterator *iterator, const struct placement *layer, int x, int y,
                        int *repeats)
{
    if (y >= layer->end[Y] || x >= layer->end[X])
        return false;
    *repeats = MIN(*repeats, (y < layer->start[Y] ? layer->start[Y] : layer->end[Y]) - y);
    iterator->clear = true;
    iterator->end = layer->start[X];
    iterator->y = y;
    return y >= layer->start[Y] && position_open(&iterator->position, layer,
                                                 MAX(x, layer->start[X]), y, layer->phase, repeats);
}

void span_iterator_seek(struct span_iterator *iterator, int x, int *repeats)
{
    struct row_position *position = &iterator->position, inner;
    const struct placement *layer = position->layer;
    iterator->end = x < layer->end[X] ? layer->end[X] : INT_MAX;
    const struct span *span = x < layer->end[X] ? position_follow(position, x, iterator) : nullptr;
    if (span && span->kind == SPAN_TILE) {
        const struct placement *pattern = &layer->patterns[span->value];
        const int phase[AXES] = {pattern->phase[X] + span->phase[X] -
                                     (pattern->anchored[X] ? 0 : position->origin),
                                 pattern->phase[Y] + span->phase[Y]};
        int y = pattern->anchored[Y] ? iterator->y : position->bitmap_y;
        position = &inner;
        span = position_open(position, pattern, x, y, phase, repeats)
                   ? position_follow(position, x, iterator)
                   : nullptr;
    }
    iterator->clear = !span;
    if (span)
        take_span(iterator, position, span);
}
