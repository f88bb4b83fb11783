#include "compose/frame.h"

#include "compose/span_iterator.h"

bool placement_shows_at(const struct placement *layer, const int at[AXES])
{
    struct span_iterator iterator;
    int repeats = 0;
    if (at[X] < layer->start[X] || !span_iterator_open(&iterator, layer, at[X], at[Y], &repeats))
        return false;
    span_iterator_seek(&iterator, at[X], &repeats);
    const struct run *run = &iterator.run;
    if (iterator.clear || !run->origin || run->kind == RUN_OPAQUE)
        return !iterator.clear;
    return run->palette
               ? *(const uint8_t *)run_at(run, (size_t)at[X]) != run->index
               : *(const uint32_t *)run_at(run, (size_t)at[X] * sizeof(uint32_t)) != COLOR_CLEAR;
}

void placement_extend(const struct placement *layer, struct area *area)
{
    struct area own;
    for (int axis = X; axis < AXES; axis++) {
        int size = axis == X ? layer->bitmap->width : layer->bitmap->height,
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
