// All the scenes of one display.
#pragma once

#include "compose/kernels.h"
#include "scene/scene.h"

#define NO_SCENE (-1)

// What a playlist is built for.
struct target {
    const struct display_config *display; // null for a whole wall
    struct panel panel;
    const struct kernels *kernels;
};

// Immutable once it is built, and reference-counted.
struct playlist {
    struct config *config;
    struct target target;
    GPtrArray *scenes; // in the file's order
    uint64_t active;   // the set of those that could come round by themselves, when it was built

    // Sets of scenes that have missing layers, with a bit for each.
    uint64_t depleted; // left with nothing but what other active scenes show too
    uint64_t blank;    // those of them that are left with nothing at all
};

struct playlist *playlist_create(struct config *config, const struct target *target);
// Both take null too.
struct playlist *playlist_ref(struct playlist *playlist);
void playlist_unref(gpointer playlist);

// Call it once all the scenes are there.
void playlist_find_depleted(struct playlist *playlist);
// As scene_replace_layers. The scenes that have none of those layers are shared.
struct playlist *playlist_replace_layers(struct playlist *playlist, GHashTable *successors);

// The scene's position, or NO_SCENE.
int playlist_find_scene(const struct playlist *playlist, const char *name);
// Whether building it again from that config, for that panel, would be a waste.
bool playlist_is_for(const struct playlist *playlist, const struct config *config,
                     const struct target *target);

// The absolute paths of the INI file and of all that it names or draws, in a new list.
GPtrArray *playlist_list_files(const struct playlist *playlist);

// Goes through the layers of all scenes. Start with {.playlist = ...}, and call
// playlist_next_layer.
struct layer_iterator {
    const struct playlist *playlist;
    const struct scene *scene;
    struct layer *layer;
    guint scenes_begun, layers_done;
};

bool playlist_next_layer(struct layer_iterator *iterator);

static inline struct scene *playlist_scene(const struct playlist *playlist, int number)
{
    return playlist->scenes->pdata[number];
}

// Its rotation and margin, which are the same in every scene.
static inline const struct screen *playlist_screen(const struct playlist *playlist)
{
    return &playlist_scene(playlist, 0)->screen;
}
