// A scene prepared for one panel: everything decoded, scaled, turned and merged.
#pragma once

#include "scene/layer.h"

// Immutable once it is shown, and reference-counted.
struct scene {
    struct screen screen;
    const struct kernels *kernels;
    GPtrArray *layers; // back to front, starting with the backdrops
    bool indexed;
};

// NULL if the report has errors, including any that it came with.
struct scene *scene_create(const struct config *config, const struct panel *panel,
                           const struct kernels *kernels, struct report *report);
struct scene *scene_ref(struct scene *scene);
void scene_unref(struct scene *scene);

// Before it is shown: lets each moving layer carry on from where its namesake is at `tick`.
void scene_continue(struct scene *scene, const struct scene *old, int64_t tick);
bool scene_is_still(const struct scene *scene);
size_t scene_bytes(const struct scene *scene);

static inline const char *scene_color_path(const struct scene *scene)
{
    return scene->indexed ? "indexed" : "truecolor";
}
