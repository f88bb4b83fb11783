// Plain C: the specification of the vector kernels, and what other CPUs run.
#include <string.h>

#include "compose/kernels.h"

static void stack_indexed(uint8_t *row, int start, int end, struct stack stack)
{
    if (stack.runs[0]->origin)
        memmove(row + start, run_at(stack.runs[0], (size_t)start), (size_t)(end - start));
    else
        memset(row + start, (int)stack.runs[0]->index, (size_t)(end - start));
    for (int i = 1; i < stack.depth; i++) {
        const uint8_t *picture = run_at(stack.runs[i], (size_t)start), key = stack.runs[i]->index;
        for (int x = start; x < end; x++, picture++) {
            uint8_t mask = *picture == key ? 0xff : 0;
            row[x] = (uint8_t)((row[x] & mask) | (*picture & ~mask));
        }
    }
}

static uint32_t weigh(uint32_t first, uint32_t first_share, uint32_t second, uint32_t second_share)
{
    uint32_t sum = 0;
    for (int channel = 0; channel < 4; channel++)
        sum |= (color_channel(first, channel) * first_share +
                color_channel(second, channel) * second_share + 127) /
                   255
               << (8 * channel);
    return sum;
}

static uint32_t cover(uint32_t screen, uint32_t picture, const struct run *run)
{
    if (run->kind == RUN_MIXED)
        return weigh(screen, 255U - run->weight, picture, run->weight);
    if (run->kind == RUN_BLENDED)
        return picture + weigh(screen, 255 - color_alpha(picture), 0, 0);
    uint32_t mask = picture == COLOR_CLEAR ? UINT32_MAX : 0;
    return (screen & mask) | picture;
}

static uint32_t color_at(const struct run *run, int x)
{
    return run->origin ? *(const uint32_t *)run_at(run, (size_t)x * sizeof(uint32_t)) : run->color;
}

static void stack_rgb(uint32_t *row, int start, int end, struct stack stack)
{
    if (stack.depth == 1 && stack.runs[0]->origin) {
        memmove(row + start, run_at(stack.runs[0], (size_t)start * sizeof *row),
                (size_t)(end - start) * sizeof *row);
        return;
    }
    for (int x = start; x < end; x++) {
        uint32_t screen = color_at(stack.runs[0], x);
        for (int i = 1; i < stack.depth; i++)
            screen = cover(screen, color_at(stack.runs[i], x), stack.runs[i]);
        row[x] = screen;
    }
}

static void expand(uint32_t *row, int start, int end, const struct run *run)
{
    const uint8_t *index = run_at(run, (size_t)start);
    int key = run->kind == RUN_OPAQUE ? -1 : run->index;
    for (int x = start; x < end; x++, index++)
        row[x] = *index == key ? COLOR_CLEAR : run->palette->colors[*index];
}

static void finish_frame(void)
{
}

const struct kernels kernels_scalar = {
    .name = "scalar",
    .max_shuffled_palette = 0,
    .stack_indexed = stack_indexed,
    .stack_rgb = stack_rgb,
    .expand = expand,
    .emit_rgb = stack_rgb,
    .emit_indexed = expand,
    .finish_frame = finish_frame,
};
