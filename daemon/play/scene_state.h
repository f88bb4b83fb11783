// A scene in motion: where its layers are, and what the compositor was last given of them, so that
// it can tell what has changed.
#pragma once

#include "play/layer_state.h"

struct scene_state {
    struct scene *scene;
    struct layer_state *layers; // one for each of the scene's, as are the two below

    struct placement *placements;
    struct layer_textures *textures;
    struct palette shared_palette;
    struct frame frame;
    struct area damage; // where layers were that have been replaced since the last frame
};

struct scene_state *scene_state_create(struct scene *scene, const struct drags *drags);
// One that is at the same place, for another thread to draw. Only the layers' motion is copied.
struct scene_state *scene_state_copy(const struct scene_state *state, int64_t tick);
void scene_state_destroy(gpointer data);

// Goes on with a scene from scene_replace_layers. With `continues`, successors take over the places
// of their layers. Returns whether any looks different.
bool scene_state_replace(struct scene_state *state, struct scene *scene, int64_t tick,
                         bool continues);
void scene_state_follow_drags(struct scene_state *state, const struct drags *drags);

// Widens `damage` to what differs from the frame that it last returned.
const struct frame *scene_state_frame(struct scene_state *state, int64_t tick, struct area *damage);
// The layer of that name, which may be null; or null.
const struct layer_state *scene_state_find_layer(const struct scene_state *state, const char *name);
