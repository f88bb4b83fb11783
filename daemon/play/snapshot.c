#include "play/snapshot.h"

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

bool snapshot_init(struct snapshot *snapshot, struct playlist *playlist, bool upright,
                   GError **error)
{
    const struct screen *screen = playlist_screen(playlist);
    *snapshot = (struct snapshot){.renderer.max_threads = 1};
    renderer_set_playlist(&snapshot->renderer, playlist);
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
    renderer_finish(&snapshot->renderer);
}

void snapshot_draw(struct snapshot *snapshot, const struct frame_state *state)
{
    const struct surface *panel = &snapshot->panel;
    if (state) {
        renderer_draw(&snapshot->renderer, state, panel);
    } else {
        for (size_t i = 0; i < (size_t)panel->width * (size_t)panel->height; i++)
            panel->pixels[i] = COLOR_BLACK;
        renderer_invalidate(&snapshot->renderer);
    }
    if (snapshot->picture.pixels != snapshot->panel.pixels)
        screen_rotate_upright(playlist_screen(snapshot->renderer.playlist), &snapshot->panel,
                              &snapshot->picture);
}
