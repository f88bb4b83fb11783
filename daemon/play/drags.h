// How far each layer has been dragged. It goes by the layer's name, so that one which several
// scenes have is at the same place in all, and stays there through a reload.
#pragma once

#include "scene/scene.h"

// In screen pixels.
struct drag {
    double total[AXES];
    double unreturned[AXES]; // the part of that which a layer with no speed has yet to slide back
};

struct drags *drags_create(void);
void drags_destroy(struct drags *drags);

// Moves the layers of that scene, each by its depth's share of the distance.
void drags_pull(struct drags *drags, const struct scene *scene, const double distance[AXES]);
void drags_slide_back(struct drags *drags, double seconds);
bool drags_have_returned(const struct drags *drags);
// Drops those of the layers that the config does not have.
void drags_prune(struct drags *drags, const struct config *config);

struct drag drags_find(const struct drags *drags, const struct layer *layer);
