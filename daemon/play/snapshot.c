#include "play/snapshot.h"

#include <string.h>

#include "base/memory.h"

static bool allocate(struct surface *surface, int width, int height, GError **error)
{
    *surface = (struct surface){
        .width = width,
        .height = height,
        .pitch = (size_t)width * sizeof(uint32_t),
    };
    surface->pixels = memory_allocate((uint64_t)surface->pitch * (uint64_t)height, error);
    if (!surface->pixels)
        g_prefix_error(error, "a picture of %dx%d ", width, height);
    return surface->pixels != nullptr;
}

bool snapshot_init(struct snapshot *snapshot, const struct playlist *playlist, bool upright,
                   GError **error)
{
    const struct screen *screen = playlist_screen(playlist);
    *snapshot = (struct snapshot){.screen = *screen};
    renderer_init(&snapshot->renderer, &playlist->target, 1);
    if (!allocate(&snapshot->panel, screen->panel.width, screen->panel.height, error))
        return false;
    snapshot->upright = snapshot->panel;
    if (!upright || screen->rotation.degrees == 0)
        return true;
    return allocate(&snapshot->upright, screen->upright_size[X], screen->upright_size[Y], error);
}

void snapshot_finish(struct snapshot *snapshot)
{
    if (snapshot->upright.pixels != snapshot->panel.pixels)
        memory_free(snapshot->upright.pixels);
    memory_free(snapshot->panel.pixels);
    renderer_finish(&snapshot->renderer);
}

void snapshot_draw(struct snapshot *snapshot, const struct frame_state *state)
{
    const struct surface *panel = &snapshot->panel;
    if (state) {
        renderer_draw(&snapshot->renderer, state, panel);
        return;
    }
    for (size_t i = 0; i < (size_t)panel->width * (size_t)panel->height; i++)
        panel->pixels[i] = COLOR_BLACK;
    renderer_invalidate(&snapshot->renderer);
}

void snapshot_copy(struct snapshot *snapshot, const struct surface *buffer)
{
    const struct surface *panel = &snapshot->panel;
    g_assert(buffer->width == panel->width && buffer->height == panel->height);
    for (int y = 0; y < panel->height; y++)
        memcpy(surface_row(panel, y), surface_row(buffer, y), panel->pitch);
    renderer_invalidate(&snapshot->renderer);
}

const struct surface *snapshot_picture(struct snapshot *snapshot)
{
    if (snapshot->upright.pixels != snapshot->panel.pixels)
        screen_rotate_upright(&snapshot->screen, &snapshot->panel, &snapshot->upright);
    return &snapshot->upright;
}
