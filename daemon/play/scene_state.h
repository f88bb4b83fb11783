// A scene as the compositor takes it, kept from frame to frame so that it can tell what changed.
#pragma once

#include "scene/scene.h"

struct scene_state;

struct scene_state *scene_state_create(const struct scene *scene);
void scene_state_destroy(gpointer data);
// Widens `changed` to what differs from the instant before.
const struct frame *scene_state_at(struct scene_state *scene_state, const struct instant *instant,
                                   struct area *changed);
