#include "play/renderer.h"

#include <string.h>

#include "play/scene_state.h"

void renderer_set_playlist(struct renderer *renderer, struct playlist *playlist)
{
    const struct target *target = &playlist->target;
    if (playlist == renderer->playlist)
        return;
    if (!renderer->playlist ||
        memcmp(&renderer->playlist->target.panel, &target->panel, sizeof target->panel) != 0) {
        render_pool_destroy(renderer->render_pool);
        renderer->render_pool =
            render_pool_create(target->kernels, &target->panel, renderer->max_threads);
    }
    g_clear_pointer(&renderer->scene_states, g_ptr_array_unref);
    renderer->scene_states = g_ptr_array_new_with_free_func(scene_state_destroy);
    for (guint i = 0; i < playlist->scenes->len; i++)
        g_ptr_array_add(renderer->scene_states, scene_state_create(playlist->scenes->pdata[i]));
    playlist_ref(playlist);
    playlist_unref(renderer->playlist);
    renderer->playlist = playlist;
    renderer_invalidate(renderer);
}

void renderer_finish(struct renderer *renderer)
{
    render_pool_destroy(renderer->render_pool);
    g_clear_pointer(&renderer->scene_states, g_ptr_array_unref);
    playlist_unref(renderer->playlist);
}

void renderer_invalidate(struct renderer *renderer)
{
    renderer->last_scene = NO_SCENE;
    memset(renderer->buffers, 0, sizeof renderer->buffers);
}

// Notes a change in both buffers, and returns all that the target has missed.
static struct area take_stale_area(struct renderer *renderer, const struct surface *target,
                                   const struct area *changed)
{
    struct stale_buffer *buffers = renderer->buffers;
    struct area stale = {.end = {target->width, target->height}};
    for (int i = 0; i < 2; i++) {
        area_extend(&buffers[i].area, changed);
        stale = buffers[i].pixels == target->pixels ? buffers[i].area : stale;
    }
    if (buffers[0].pixels != target->pixels)
        buffers[1] = buffers[0];
    buffers[0] = (struct stale_buffer){.pixels = target->pixels};
    // Whole cache lines are quicker to write than parts of them.
    if (!area_is_empty(&stale)) {
        stale.start[X] -= stale.start[X] % CACHE_LINE_PIXELS;
        stale.end[X] =
            MIN((stale.end[X] + CACHE_LINE_PIXELS - 1) / CACHE_LINE_PIXELS * CACHE_LINE_PIXELS,
                target->width);
    }
    return stale;
}

struct area renderer_draw(struct renderer *renderer, const struct frame_state *state,
                          const struct surface *target)
{
    struct area changed = {0};
    struct drawing drawing = {
        scene_state_at(renderer->scene_states->pdata[state->scene], &state->instant, &changed),
        .weight = state->weight, .target = target};
    if (state->fading != NO_SCENE)
        drawing.fading =
            scene_state_at(renderer->scene_states->pdata[state->fading], &state->instant, &changed);
    if (drawing.fading || state->scene != renderer->last_scene)
        changed = (struct area){.end = {target->width, target->height}};
    renderer->last_scene = drawing.fading ? NO_SCENE : state->scene;
    drawing.area = take_stale_area(renderer, target, &changed);
    render_pool_draw(renderer->render_pool, &drawing);
    return drawing.area;
}
