#include "scene/playlist.h"

struct playlist *playlist_create(struct config *config, const struct target *target)
{
    struct playlist *playlist = g_atomic_rc_box_new(struct playlist);
    *playlist = (struct playlist){
        .config = config_ref(config),
        .target = *target,
        .scenes = g_ptr_array_new_with_free_func(scene_unref),
    };
    return playlist;
}

struct playlist *playlist_ref(struct playlist *playlist)
{
    return playlist ? g_atomic_rc_box_acquire(playlist) : NULL;
}

static void playlist_finish(gpointer data)
{
    struct playlist *playlist = data;
    g_ptr_array_unref(playlist->scenes);
    config_unref(playlist->config);
}

void playlist_unref(gpointer playlist)
{
    if (playlist)
        g_atomic_rc_box_release_full(playlist, playlist_finish);
}

struct playlist *playlist_replace_layers(struct playlist *playlist, GHashTable *successors)
{
    struct playlist *copy = playlist_create(playlist->config, &playlist->target);
    for (guint i = 0; i < playlist->scenes->len; i++)
        g_ptr_array_add(copy->scenes, scene_replace_layers(playlist->scenes->pdata[i], successors));
    return copy;
}

int playlist_find_scene(const struct playlist *playlist, const char *name)
{
    for (int i = 0; name && i < (int)playlist->scenes->len; i++)
        if (g_str_equal(scene_name(playlist_scene(playlist, i)), name))
            return i;
    return NO_SCENE;
}

bool playlist_is_for(const struct playlist *playlist, const struct config *config,
                     const struct target *target)
{
    return playlist->config == config && playlist->target.display == target->display &&
           panel_equal(&playlist->target.panel, &target->panel);
}

bool playlist_next_layer(struct layer_iterator *iterator)
{
    while (!iterator->scene || iterator->layers_done == iterator->scene->layers->len) {
        if (iterator->scenes_begun == iterator->playlist->scenes->len)
            return false;
        iterator->scene = iterator->playlist->scenes->pdata[iterator->scenes_begun++];
        iterator->layers_done = 0;
    }
    iterator->layer = scene_layer(iterator->scene, iterator->layers_done++);
    return true;
}
