// A scene prepared for one panel: everything decoded, scaled, rotated and merged.
#pragma once

#include "scene/layer.h"

// Immutable once it is built, and reference-counted. Its config belongs to its playlist.
struct scene {
    const struct scene_config *config;
    struct screen screen;
    GPtrArray *layers; // back to front, starting with the backdrops
    bool indexed;
};

struct scene *scene_create(const struct scene_config *config, const struct screen *screen);
struct scene *scene_ref(struct scene *scene);
void scene_unref(gpointer scene);

// A new reference to a scene with the successors in place of their layers, which are their keys in
// the table. It is the same scene if it has none of those.
struct scene *scene_replace_layers(struct scene *scene, GHashTable *successors);

bool scene_is_still(const struct scene *scene);
size_t scene_bytes(const struct scene *scene);

static inline struct layer *scene_layer(const struct scene *scene, guint number)
{
    return scene->layers->pdata[number];
}

static inline const char *scene_name(const struct scene *scene)
{
    return scene->config->section.name ? scene->config->section.name : "default";
}

static inline const char *scene_color_path(const struct scene *scene)
{
    return scene->indexed ? "indexed" : "truecolor";
}
