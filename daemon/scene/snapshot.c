#include "scene/snapshot.h"

#include "base/memory.h"

static bool allocate(struct surface *surface, int width, int height, GError **error)
{
    *surface = (struct surface){
        .width = width, .height = height, .pitch = (size_t)width * sizeof(uint32_t)};
    surface->pixels = memory_allocate((uint64_t)surface->pitch * (uint64_t)height, error);
    if (!surface->pixels)
        g_prefix_error(error, "a picture of %dx%d ", width, height);
    return surface->pixels != NULL;
}

bool snapshot_init(struct snapshot *snapshot, struct show *show, bool upright, GError **error)
{
    const struct screen *screen = show_screen(show);
    *snapshot = (struct snapshot){.painter.most_threads = 1};
    painter_set_show(&snapshot->painter, show);
    if (!allocate(&snapshot->panel, screen->panel.width, screen->panel.height, error))
        return false;
    snapshot->picture = snapshot->panel;
    bool rotated = screen->rotation.flipped[X] || screen->rotation.flipped[Y];
    return !upright || !rotated ||
           allocate(&snapshot->picture, screen->upright_size[X], screen->upright_size[Y], error);
}

void snapshot_finish(struct snapshot *snapshot)
{
    if (snapshot->picture.pixels != snapshot->panel.pixels)
        memory_free(snapshot->picture.pixels);
    memory_free(snapshot->panel.pixels);
    painter_finish(&snapshot->painter);
}

void snapshot_draw(struct snapshot *snapshot, const struct cue *cue)
{
    const struct surface *panel = &snapshot->panel;
    if (cue) {
        painter_draw(&snapshot->painter, cue, panel);
    } else {
        for (size_t i = 0; i < (size_t)panel->width * (size_t)panel->height; i++)
            panel->pixels[i] = COLOR_BLACK;
        painter_forget(&snapshot->painter);
    }
    if (snapshot->picture.pixels != snapshot->panel.pixels)
        screen_rotate_upright(show_screen(snapshot->painter.show), &snapshot->panel,
                              &snapshot->picture);
}
