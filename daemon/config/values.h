// The kinds of value that a key can have, and one parser for each.
#pragma once

#include <glib.h>

#include "base/key.h"
#include "base/ratio.h"

#define MAX_COLORS 4

struct length {
    enum { LENGTH_UNSET, LENGTH_PIXELS, LENGTH_SHARE, LENGTH_CENTER } unit;
    struct ratio amount; // a share is 1 for the whole screen
};

struct speed {
    struct ratio pixels;
    bool per_frame; // otherwise per second
};

// All zero for auto, and the rate alone for any rate.
struct mode {
    int width, height, refresh_mhz;
};

BEGIN_KEY_STRUCT
struct transparent {
    enum { TRANSPARENT_UNSET, TRANSPARENT_COLOR, TRANSPARENT_INDEX } by;
    uint32_t value;
};

struct colors {
    int count;
    uint32_t values[MAX_COLORS];
};

struct cycle {
    int first, last;
    struct ratio steps; // a second
};
END_KEY_STRUCT

// The map characters of a tile, row by row.
struct characters {
    int columns, rows;
    gunichar *cells;
};

struct outline {
    struct length width;
    uint32_t color;
};

struct action {
    enum { ACTION_NONE, ACTION_NEXT, ACTION_PREVIOUS, ACTION_RESUME, ACTION_SHOW } verb;
    char *scene; // to show
};

enum alignment { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT };
enum color_mode { COLOR_MODE_AUTO, COLOR_MODE_INDEXED, COLOR_MODE_TRUECOLOR };
enum filter { FILTER_AUTO, FILTER_NEAREST, FILTER_SMOOTH };
enum fit { FIT_COVER, FIT_CONTAIN };
// A bit for each axis.
enum repeat { REPEAT_NONE, REPEAT_X, REPEAT_Y, REPEAT_BOTH };

struct value_type {
    const char *noun;   // "a speed"
    const char *advice; // "120 px/s or 2 px/frame"
    bool (*parse)(const char *text, void *value);
    const char *const *keywords; // without a parser, the value is the keyword's position
    void (*finish)(void *value);
    const char *(*fault)(const char *text); // what to say in place of the advice, or null
    bool has_colors;                        // whose names may be misspelt
};

extern const struct value_type value_path, value_name_or_auto, value_mode, value_size, value_rate,
    value_rotation, value_positive, value_count, value_distance, value_extent, value_position,
    value_speed, value_percent, value_opacity, value_color, value_fill, value_tile_colors,
    value_transparent, value_cycle, value_characters, value_codes, value_color_mode, value_filter,
    value_fit, value_repeat, value_name;
extern const struct value_type value_duration, value_interval, value_boolean, value_time_window,
    value_names, value_text, value_clock, value_outline, value_depth, value_wall_place,
    value_action, value_align;

// Returns null, or why the text is no such value; the caller frees that.
char *value_parse(const struct value_type *type, const char *text, void *value);

// For the types' own use.
#define KEYWORDS(...)                                                                              \
    .keywords = (const char *const[])                                                              \
    {                                                                                              \
        __VA_ARGS__, nullptr                                                                       \
    }
void value_append(GArray **array, const void *element, guint size);
void value_finish_array(void *value);
void value_finish_string(void *value);
