// An INI file as checked values. It knows no pictures and no devices.
#pragma once

#include "base/pixel.h"
#include "base/report.h"
#include "config/values.h"

// The first member of every section's struct.
struct section {
    const struct section_type *type;
    const char *file;
    char *name;  // NULL if it has none
    char *title; // "layer cars"
    int line;
    int *key_lines; // for each key of the type, the line that sets it, or 0
    bool broken;    // some value is wrong, and has been reported
};

struct display_config {
    struct section section;
    char *device, *connector; // NULL for auto
    struct mode mode;
    int rotate;
    struct length margin;
};

struct scene_config {
    struct section section;
    struct ratio size[AXES], scale;
    uint32_t background;
    enum color_mode color_mode;
    char *palette;
};

// What layers and tiles have alike.
struct art_config {
    struct section section;
    char *image, *mask;
    struct transparent transparent;
    int frames;
    struct ratio fps;
    GArray *cycles; // of struct cycle, or NULL
    enum filter filter;
    struct speed speed[AXES];
};

struct layer_config {
    struct art_config art;
    struct colors fill;
    char *map;
    int cell[AXES];
    enum repeat repeat;
    struct length gap, size[AXES];
    struct length from_start[AXES], from_end[AXES]; // left and top; right and bottom
    enum fit fit;
    struct ratio opacity;
};

struct tile_config {
    struct art_config art;
    struct characters characters;
    char *charset;
    GArray *codes; // of int, or NULL
    struct colors colors;
    struct ratio follow;
};

// Immutable, and reference-counted.
struct config {
    char *path;
    GBytes *text;
    // The sections of each type, in the file's order. There is always a display and a scene.
    GPtrArray *displays, *scenes, *layers, *tiles;
};

// NULL if the file cannot be read. A config whose report has errors is good only for finding more.
struct config *config_load(const char *path, struct report *report);
// The same for text that stands in for the file at `path`.
struct config *config_parse(const char *path, GBytes *text, struct report *report);
struct config *config_ref(struct config *config);
void config_unref(struct config *config);

bool section_sets(const struct section *section, const char *key);
// The line of a key, or of the section's head if the key is NULL or not set.
struct place section_place(const struct section *section, const char *key);
