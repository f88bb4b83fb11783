#include "compose/cursor.h"

// Most values are within their period already, and dividing is slow.
static int wrap(int value, int period)
{
    return value < period ? value : value % period;
}

static bool track_open(struct track *track, const struct placement *layer, int x, int y,
                       const int phase[AXES], int *repeats)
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
    *track = (struct track){layer,     first,
                            first,     first + row->span_count,
                            bitmap_y,  x - wrap(x + phase[X], layer->period[X]),
                            row->bytes};
    return row->span_count > 0;
}

// Moves on to the first span that ends after column `x`. It is usually near, but a map is long.
static void track_seek(struct track *track, int x)
{
    int period = track->layer->period[X];
    for (; x - track->origin >= period; track->origin += period)
        track->span = track->first;
    const struct span *span = track->span;
    x -= track->origin;
    for (ptrdiff_t leap = 256; leap > 0; leap /= 16)
        while (track->last - span >= leap && span[leap - 1].end <= x)
            span += leap;
    track->span = span;
}

// Returns the span at column `x`, or NULL, and lowers the cursor's end to where that changes.
static const struct span *track_follow(struct track *track, int x, struct cursor *cursor)
{
    track_seek(track, x);
    const struct span *span = track->span;
    bool within = span < track->last && span->start <= x - track->origin;
    int end = track->origin + (within               ? span->end
                               : span < track->last ? span->start
                                                    : track->layer->period[X]);
    cursor->end = MIN(cursor->end, end);
    return within ? span : NULL;
}

static void take_span(struct cursor *cursor, const struct track *track, const struct span *span)
{
    const struct bitmap *bitmap = track->layer->bitmap;
    ptrdiff_t first_column = (ptrdiff_t)span->offset - span->start - track->origin;
    const struct palette *palette = track->layer->palette;
    struct coat *coat = &cursor->coat;
    coat->origin = span->solid ? 0
                               : (uintptr_t)bitmap->pixels +
                                     (uintptr_t)first_column * bitmap_pixel_size(bitmap);
    coat->kind = span->kind == SPAN_OPAQUE   ? COAT_OPAQUE
                 : span->kind == SPAN_MASKED ? COAT_MASKED
                                             : COAT_BLENDED;
    coat->ahead = track->row_bytes;
    coat->color = palette ? palette->colors[span->value] : span->value;
    coat->index = (uint8_t)span->value;
    coat->palette = palette;
}

bool cursor_open(struct cursor *cursor, const struct placement *layer, int x, int y, int *repeats)
{
    if (y >= layer->end[Y] || x >= layer->end[X])
        return false;
    *repeats = MIN(*repeats, (y < layer->start[Y] ? layer->start[Y] : layer->end[Y]) - y);
    cursor->clear = true;
    cursor->end = layer->start[X];
    cursor->y = y;
    return y >= layer->start[Y] &&
           track_open(&cursor->track, layer, MAX(x, layer->start[X]), y, layer->phase, repeats);
}

void cursor_seek(struct cursor *cursor, int x, int *repeats)
{
    struct track *track = &cursor->track, inner;
    const struct placement *layer = track->layer;
    cursor->end = x < layer->end[X] ? layer->end[X] : INT_MAX;
    const struct span *span = x < layer->end[X] ? track_follow(track, x, cursor) : NULL;
    if (span && span->kind == SPAN_TILE) {
        const struct placement *pattern = &layer->patterns[span->value];
        const int phase[AXES] = {pattern->phase[X] + span->phase[X] -
                                     (pattern->anchored[X] ? 0 : track->origin),
                                 pattern->phase[Y] + span->phase[Y]};
        int y = pattern->anchored[Y] ? cursor->y : track->bitmap_y;
        track = &inner;
        span = track_open(track, pattern, x, y, phase, repeats) ? track_follow(track, x, cursor)
                                                                : NULL;
    }
    cursor->clear = !span;
    if (span)
        take_span(cursor, track, span);
}
