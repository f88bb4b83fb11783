#include "play/renderer.h"

#include <string.h>

void renderer_init(struct renderer *renderer, const struct target *target, int max_threads)
{
    *renderer = (struct renderer){
        .pool = render_pool_create(target->kernels, &target->panel, max_threads),
    };
}

void renderer_finish(struct renderer *renderer)
{
    g_clear_pointer(&renderer->pool, render_pool_destroy);
}

void renderer_invalidate(struct renderer *renderer)
{
    renderer->last_scene = nullptr;
    memset(renderer->buffers, 0, sizeof renderer->buffers);
}

// Notes damage in both buffers, and returns all that this one has missed.
static struct area take_stale_area(struct renderer *renderer, const struct surface *buffer,
                                   const struct area *damage)
{
    struct stale_buffer *buffers = renderer->buffers;
    struct area stale = {.end = {buffer->width, buffer->height}};
    for (int i = 0; i < 2; i++) {
        area_extend(&buffers[i].area, damage);
        if (buffers[i].pixels == buffer->pixels)
            stale = buffers[i].area;
    }
    if (buffers[0].pixels != buffer->pixels)
        buffers[1] = buffers[0];
    buffers[0] = (struct stale_buffer){.pixels = buffer->pixels};
    // Whole cache lines are quicker to write than parts of them.
    if (!area_is_empty(&stale)) {
        int cache_lines = (stale.end[X] + CACHE_LINE_PIXELS - 1) / CACHE_LINE_PIXELS;
        stale.start[X] -= stale.start[X] % CACHE_LINE_PIXELS;
        stale.end[X] = MIN(cache_lines * CACHE_LINE_PIXELS, buffer->width);
    }
    return stale;
}

struct area renderer_draw(struct renderer *renderer, const struct frame_state *state,
                          const struct surface *buffer)
{
    g_assert(buffer->width == state->scene->scene->screen.panel.width &&
             buffer->height == state->scene->scene->screen.panel.height);
    struct area damage = {};
    struct drawing drawing = {
        .frame = scene_state_frame(state->scene, state->tick, &damage),
        .fading = state->fading ? scene_state_frame(state->fading, state->tick, &damage) : nullptr,
        .weight = state->weight,
        .target = buffer,
    };
    if (state->fading || state->scene != renderer->last_scene)
        damage = (struct area){.end = {buffer->width, buffer->height}};
    renderer->last_scene = state->fading ? nullptr : state->scene;
    drawing.area = take_stale_area(renderer, buffer, &damage);
    render_pool_draw(renderer->pool, &drawing);
    return drawing.area;
}
