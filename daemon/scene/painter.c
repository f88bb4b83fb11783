#include "scene/painter.h"

#include <string.h>

#include "scene/arrangement.h"

void painter_set_show(struct painter *painter, struct show *show)
{
    const struct venue *venue = &show->venue;
    if (show == painter->show)
        return;
    if (!painter->show ||
        memcmp(&painter->show->venue.panel, &venue->panel, sizeof venue->panel) != 0) {
        crew_destroy(painter->crew);
        painter->crew = crew_create(venue->kernels, &venue->panel, painter->most_threads);
    }
    g_clear_pointer(&painter->arrangements, g_ptr_array_unref);
    painter->arrangements = g_ptr_array_new_with_free_func(arrangement_destroy);
    for (guint i = 0; i < show->scenes->len; i++)
        g_ptr_array_add(painter->arrangements, arrangement_create(show->scenes->pdata[i]));
    show_ref(show);
    show_unref(painter->show);
    painter->show = show;
    painter_forget(painter);
}

void painter_finish(struct painter *painter)
{
    crew_destroy(painter->crew);
    g_clear_pointer(&painter->arrangements, g_ptr_array_unref);
    show_unref(painter->show);
}

void painter_forget(struct painter *painter)
{
    painter->last_scene = NO_SCENE;
    memset(painter->buffers, 0, sizeof painter->buffers);
}

// Notes a change in both buffers, and returns all that the target has missed.
static struct area take_stale_area(struct painter *painter, const struct surface *target,
                                   const struct area *changed)
{
    struct stale_buffer *buffers = painter->buffers;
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

struct area painter_draw(struct painter *painter, const struct cue *cue,
                         const struct surface *target)
{
    struct area changed = {0};
    struct drawing drawing = {
        arrangement_at(painter->arrangements->pdata[cue->scene], &cue->instant, &changed),
        .weight = cue->weight, .target = target};
    if (cue->fading != NO_SCENE)
        drawing.fading =
            arrangement_at(painter->arrangements->pdata[cue->fading], &cue->instant, &changed);
    if (drawing.fading || cue->scene != painter->last_scene)
        changed = (struct area){.end = {target->width, target->height}};
    painter->last_scene = drawing.fading ? NO_SCENE : cue->scene;
    drawing.area = take_stale_area(painter, target, &changed);
    crew_draw(painter->crew, &drawing);
    return drawing.area;
}
