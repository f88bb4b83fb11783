#include "compose/frame.h"

#include "compose/strokes.h"

bool placement_shows_at(const struct placement *layer, const int at[AXES])
{
    struct stroke stroke, *next = &stroke;
    strokes_gather(&next, layer, at[Y], at[X], at[X] + 1);
    if (next == &stroke)
        return false;
    if (stroke.span->solid || stroke.span->kind == SPAN_OPAQUE)
        return true;
    const void *pixel = stroke_source(&stroke);
    return stroke.plane->format != PLANE_RGB ? *(const uint8_t *)pixel != stroke.span->value
                                             : *(const uint32_t *)pixel != COLOR_CLEAR;
}

void placement_extend(const struct placement *layer, struct area *area)
{
    struct area own;
    for (int axis = X; axis < AXES; axis++) {
        int size = axis == X ? layer->plane->width : layer->plane->height,
            period = layer->period[axis];
        int start = layer->start[axis], end = layer->end[axis];
        // How far into their periods the clip's first and last pixels lie.
        int first = (start + layer->phase[axis]) % period,
            last = (MAX(end - 1, 0) + layer->phase[axis]) % period;
        own.start[axis] = first < size ? start : start + period - first;
        own.end[axis] = last < size ? end : end - (last - size + 1);
    }
    area_extend(area, &own);
}
