#include "scene/playlist.h"

#include <unistd.h>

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
    return playlist ? g_atomic_rc_box_acquire(playlist) : nullptr;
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

static bool has_missing_layer(const struct scene *scene)
{
    for (guint i = 0; i < scene->layers->len; i++)
        if (layer_is_missing(scene_layer(scene, i)))
            return true;
    return false;
}

// In how many active scenes each layer_config shows.
static GHashTable *count_uses(const struct playlist *playlist)
{
    GHashTable *uses = g_hash_table_new(nullptr, nullptr);
    for (struct layer_iterator each = {.playlist = playlist}; playlist_next_layer(&each);) {
        gpointer config = (gpointer)each.layer->config;
        int count = GPOINTER_TO_INT(g_hash_table_lookup(uses, config));
        bool is_active = playlist->active >> (each.scenes_begun - 1) & 1;
        if (config && is_active && !layer_is_missing(each.layer))
            g_hash_table_insert(uses, config, GINT_TO_POINTER(count + 1));
    }
    return uses;
}

void playlist_find_depleted(struct playlist *playlist)
{
    g_autoptr(GHashTable) uses = nullptr;
    for (guint i = 0; i < playlist->scenes->len; i++) {
        const struct scene *scene = playlist->scenes->pdata[i];
        if (!has_missing_layer(scene))
            continue;
        uses = uses ? uses : count_uses(playlist);
        int own_uses = (int)(playlist->active >> i & 1);
        bool shows_any = false, shows_its_own = false;
        for (guint j = 0; j < scene->layers->len; j++) {
            const struct layer *layer = scene_layer(scene, j);
            if (!layer->config || layer_is_missing(layer))
                continue;
            shows_any = true;
            shows_its_own |= GPOINTER_TO_INT(g_hash_table_lookup(uses, layer->config)) == own_uses;
        }
        playlist->depleted |= (uint64_t)!shows_its_own << i;
        playlist->blank |= (uint64_t)!shows_any << i;
    }
}

struct playlist *playlist_replace_layers(struct playlist *playlist, GHashTable *successors)
{
    struct playlist *copy = playlist_create(playlist->config, &playlist->target);
    copy->active = playlist->active;
    for (guint i = 0; i < playlist->scenes->len; i++)
        g_ptr_array_add(copy->scenes, scene_replace_layers(playlist->scenes->pdata[i], successors));
    playlist_find_depleted(copy);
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

static void add_path(void *paths, [[maybe_unused]] struct place place, const char *path)
{
    g_hash_table_add(paths, (gpointer)path);
}

GPtrArray *playlist_list_files(const struct playlist *playlist)
{
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(paths, playlist->config->path);
    config_visit_files(playlist->config, add_path, paths);
    for (struct layer_iterator each = {.playlist = playlist}; playlist_next_layer(&each);)
        for (guint i = 0; i < each.layer->files->len; i++)
            g_hash_table_add(paths, g_array_index(each.layer->files, struct file_version, i).path);

    // Not g_get_current_dir, which looks at the folder, nor g_canonicalize_filename, which takes
    // ".." for the way back from a link.
    g_autofree char *here = getcwd(nullptr, 0);
    GPtrArray *list = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GList) names = g_hash_table_get_keys(paths);
    for (GList *name = names; name; name = name->next)
        g_ptr_array_add(list, g_build_filename(here && !g_path_is_absolute(name->data) ? here : "",
                                               name->data, nullptr));
    return list;
}
