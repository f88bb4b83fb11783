// An INI file as checked values. It knows no pictures and no devices.
#pragma once

#include "base/file_set.h"
#include "base/pixel.h"
#include "base/report.h"
#include "config/values.h"

#define CONFIG_MAX_BYTES (1 << 20)
#define MAX_SCENES 64

// The first member of every section's struct.
struct section {
    const struct section_type *type;
    const char *file;
    char *name;  // null if it has none
    char *title; // "layer cars"
    int line;
    struct setting *settings; // one for each key of the type
    bool broken;              // some value is wrong, and has been reported
    bool has_stray_key;       // one that is unknown or given twice, and has been reported
};

struct display_config {
    struct section section;
    char *device, *connector; // null for auto
    struct mode mode;
    int rotate;
    struct length margin;
    GArray *hours; // of struct time_window; null for always
    char **scenes; // null for all
    char *host;
    int place[AXES];
};

struct wall_config {
    struct section section;
    int size[AXES];
};

struct scene_config {
    struct section section;
    struct ratio size[AXES], scale;
    uint32_t background;
    enum color_mode color_mode;
    char *palette;
    char **layers; // null for all
    GArray *when;  // of struct time_window, or null
    int64_t duration_us, fade_us;
};

// What layers and tiles have alike.
struct art_config {
    struct section section;
    char *image, *mask;
    struct transparent transparent;
    int frames;
    struct ratio fps;
    GArray *cycles; // of struct cycle, or null
    enum filter filter;
    struct speed speed[AXES];
};

struct text_config {
    GString *lines;
    char *file, *clock, *font;
    struct length size, padding;
    uint32_t color, background;
    enum alignment align;
    struct outline outline;
    bool markup;
};

struct layer_config {
    struct art_config art;
    struct colors fill;
    struct text_config text;
    char *map;
    int cell[AXES];
    enum repeat repeat;
    struct length gap, size[AXES];
    struct length from_start[AXES], from_end[AXES]; // left and top; right and bottom
    enum fit fit;
    struct ratio opacity, depth;
    struct action tap;
    bool watch;
};

struct tile_config {
    struct art_config art;
    struct characters characters;
    char *charset;
    GArray *codes; // of int, or null
    struct colors colors;
    struct ratio follow;
};

struct binding {
    char *key; // "key.right"
    int line, code;
    struct action action;
};

struct input_config {
    struct section section;
    bool drag, console;
    struct action tap;
    GArray *bindings; // or null
    int64_t idle_us;
};

// Immutable, and reference-counted.
struct config {
    char *path;
    GBytes *text;
    char *sha256; // of that, in hexadecimal
    // The sections of each type, in the file's order. There is always a display, a scene and an
    // input. A [scene] that only holds the defaults of named ones is not among them.
    GPtrArray *displays, *scenes, *layers, *tiles, *walls, *inputs;
    GPtrArray *layer_errors; // the problems that its layers' own keys have
};

// Null if the file cannot be read, or is past a limit. A config whose report is fatal is good
// only for finding more.
struct config *config_load(const char *path, struct file_set *files, struct report *report);
// The same for text that stands in for the file at `path`.
struct config *config_parse(const char *path, GBytes *text, struct report *report);
struct config *config_ref(struct config *config);
void config_unref(struct config *config);

// The section of that name, or null.
void *sections_find(const GPtrArray *sections, const char *name);
// For a name that was not found: as spelling_hint.
char *sections_hint(const GPtrArray *sections, const char *name);
// The displays that apply on this machine, in a new list. It is an error if none does.
GPtrArray *config_local_displays(const struct config *config, struct report *report);

// Calls `visit` for each file that the config names.
void config_visit_files(const struct config *config,
                        void (*visit)(void *data, struct place place, const char *path),
                        void *data);

static inline const struct wall_config *config_wall(const struct config *config)
{
    return config->walls->len > 0 ? config->walls->pdata[0] : nullptr;
}

static inline const struct input_config *config_input(const struct config *config)
{
    return config->inputs->pdata[0];
}

// A whole wall, which is null, shows every scene.
static inline bool display_config_shows(const struct display_config *display,
                                        const struct scene_config *scene)
{
    return !display || !display->scenes ||
           (scene->section.name &&
            g_strv_contains((const char *const *)display->scenes, scene->section.name));
}

// Whether it is shown anew each time that one of its files is saved.
static inline bool layer_config_follows_files(const struct layer_config *layer)
{
    return layer->text.file || layer->watch;
}

// Whether they have the same name and keys, on whichever lines.
bool section_equal(const struct section *a, const struct section *b);
// Appends the lines that set the key, if any do. Not for `text`.
void section_write_key(const struct section *section, const char *key, GString *ini);
void section_visit_files(const struct section *section,
                         void (*visit)(void *data, struct place place, const char *path),
                         void *data);
bool section_sets(const struct section *section, const char *key);
// The first of these keys, which stand between spaces, that it sets; or null.
const char *section_first_set(const struct section *section, const char *names);
// The line of a key, or of the section's head if the key is null or not set.
struct place section_place(const struct section *section, const char *key);
