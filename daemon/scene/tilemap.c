#include "scene/tilemap.h"

static void tile_finish(gpointer data)
{
    struct tile *tile = data;
    g_free(tile->name);
    texture_unref(tile->texture);
}

struct tilemap *tilemap_create(void)
{
    struct tilemap *tilemap = g_atomic_rc_box_new0(struct tilemap);
    tilemap->tiles = g_array_new(FALSE, FALSE, sizeof(struct tile));
    g_array_set_clear_func(tilemap->tiles, tile_finish);
    return tilemap;
}

struct tilemap *tilemap_ref(struct tilemap *tilemap)
{
    return tilemap ? g_atomic_rc_box_acquire(tilemap) : nullptr;
}

static void tilemap_finish(gpointer data)
{
    struct tilemap *tilemap = data;
    g_bytes_unref(tilemap->key);
    bitmap_destroy(tilemap->bitmap);
    g_array_unref(tilemap->tiles);
}

void tilemap_unref(gpointer tilemap)
{
    if (tilemap)
        g_atomic_rc_box_release_full(tilemap, tilemap_finish);
}

void tile_place(const struct tile *tile, const struct screen *screen,
                const struct axis_placement map[AXES], const int64_t shift[AXES],
                struct placement *pattern)
{
    for (int axis = X; axis < AXES; axis++) {
        enum axis source = screen->rotation.source[axis];
        int64_t phase = screen->rotation.flipped[axis] ? -shift[source] : shift[source];
        pattern->anchored[axis] = tile->unbroken[source];
        phase -= pattern->anchored[axis] ? screen_position(screen, axis, map) : 0;
        pattern->period[axis] = axis == X ? pattern->bitmap->width : pattern->bitmap->height;
        pattern->phase[axis] = (int)floor_modulo(phase, tile->texture->layout[source].size);
    }
}
