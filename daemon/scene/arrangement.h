// A scene as the compositor takes it, kept from frame to frame so that it can tell what changed.
#pragma once

#include "scene/scene.h"

struct arrangement;

struct arrangement *arrangement_create(const struct scene *scene);
void arrangement_destroy(gpointer data);
// Widens `changed` to what differs from the instant before.
const struct frame *arrangement_at(struct arrangement *arrangement, const struct instant *instant,
                                   struct area *changed);
