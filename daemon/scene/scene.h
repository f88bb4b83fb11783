// A scene prepared for one panel: everything decoded, scaled, turned and merged.
#pragma once

#include "compose/kernels.h"
#include "scene/layer.h"

// Immutable once it is shown.
struct scene {
    const struct scene_config *config;
    struct screen screen;
    GPtrArray *layers; // back to front, starting with the backdrops
    bool indexed;
};

// `context` is the playlist's; the scene adds its own part. Problems are reported.
struct scene *scene_create(const struct scene_config *config, const struct screen *screen,
                           const struct kernels *kernels, struct build_context context);
// A copy that shares the layers, but for clocks, or text files too, whose words have changed.
struct scene *scene_refresh(const struct scene *scene, bool read_files,
                            struct build_context context);
void scene_destroy(gpointer data);

struct layer *scene_find_layer(const struct scene *scene, const char *name);
bool scene_is_still(const struct scene *scene);
size_t scene_bytes(const struct scene *scene);

static inline const char *scene_name(const struct scene *scene)
{
    return scene->config->section.name ? scene->config->section.name : "default";
}

static inline const char *scene_color_path(const struct scene *scene)
{
    return scene->indexed ? "indexed" : "truecolor";
}
