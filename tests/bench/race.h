// The benchmark's scenes and its contestants.
#pragma once

#include <glib.h>

#include "base/pixel.h"

#define MAX_SHEETS 8

// A layer, cropped to its rows. It repeats sideways.
struct sheet {
    int width, height, top, speed;
    bool opaque, soft;
    uint32_t *pixels; // straight alpha; clear pixels are 0
    uint8_t *indices; // null in a true-colour course; clear pixels are 0, which is no colour
};

// A scene. It is drawn at `width` by `height` and then enlarged `zoom` times.
struct course {
    char *name;
    int width, height, zoom;
    int sheet_count;
    struct sheet sheets[MAX_SHEETS];
    bool indexed;
    uint32_t palette[PALETTE_CAPACITY];
};

struct runner {
    const char *name;
    // Returns null if it cannot draw the course.
    void *(*prepare)(const struct course *course, int variant);
    void (*draw)(void *state, const struct course *course, int frame, const struct surface *target);
    void (*finish)(void *state);
    int variant;
};

enum { EIGHT_BIT = 1, RUN_LENGTH = 2, SEPARATE_MASK = 4 };

extern const struct runner runners_plain[], runners_pixman[], runners_sdl[];

// `name` is city, forest, dither, glass or pixelart.
struct course *course_create(const char *name, bool indexed, int width, int height);
// From pictures, back to front, enlarged by a whole factor.
struct course *course_load(char **paths, int width, int height);
void course_destroy(struct course *course);
// Writes pictures and an INI file for parallaxd, and returns the INI file's path.
char *course_save(const struct course *course, const char *folder, const char *color_mode);

void plain_enlarge(const struct surface *small, int zoom, const struct surface *target);
void plain_fill(const struct surface *target, uint32_t color);

// One unbroken piece of a sheet on the screen.
struct piece {
    int x, source_x, width;
};

static inline bool next_piece(const struct sheet *sheet, int frame, int screen_width,
                              struct piece *piece)
{
    piece->x += piece->width;
    piece->source_x = (piece->x + frame * sheet->speed) % sheet->width;
    piece->width = MIN(sheet->width - piece->source_x, screen_width - piece->x);
    return piece->width > 0;
}

static inline uint32_t premultiplied(uint32_t color)
{
    uint32_t result = color & COLOR_BLACK;
    for (int channel = 0; channel < 3; channel++)
        result |= (color_channel(color, channel) * color_alpha(color) + 127) / 255 << (8 * channel);
    return result;
}
