// Colours are 0xAARRGGBB in a uint32_t, which is also what a display scans out.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define COLOR_CLEAR 0U
#define COLOR_BLACK 0xff000000U
#define COLOR_RGB_BITS 0x00ffffffU
#define PALETTE_CAPACITY 256
#define SCREEN_MAX_SIDE 32768

// Anything that comes once for each axis is an array of two.
enum axis { X, Y, AXES };

// Pixels that somebody else owns.
struct surface {
    uint32_t *pixels;
    int width, height;
    size_t pitch; // bytes from one row to the next
};

// A rectangle. All zero is an empty one.
struct area {
    int start[AXES], end[AXES];
};

// A display as it scans out, before any rotation.
struct panel {
    int width, height;
    int refresh_mhz;
    int rotation; // degrees clockwise that make a picture upright, by the way it is built in
};

static inline uint32_t *surface_row(const struct surface *surface, int y)
{
    return (uint32_t *)((char *)surface->pixels + (size_t)y * surface->pitch);
}

static inline bool panel_equal(const struct panel *a, const struct panel *b)
{
    return a->width == b->width && a->height == b->height && a->refresh_mhz == b->refresh_mhz &&
           a->rotation == b->rotation;
}

static inline int area_size(const struct area *area, enum axis axis)
{
    return area->end[axis] - area->start[axis];
}

static inline bool area_is_empty(const struct area *area)
{
    return area->start[X] >= area->end[X] || area->start[Y] >= area->end[Y];
}

static inline void area_extend(struct area *area, const struct area *other)
{
    bool was_empty = area_is_empty(area);
    for (int axis = X; axis < AXES && !area_is_empty(other); axis++) {
        if (was_empty || other->start[axis] < area->start[axis])
            area->start[axis] = other->start[axis];
        if (was_empty || other->end[axis] > area->end[axis])
            area->end[axis] = other->end[axis];
    }
}

static inline uint32_t color_of(uint32_t alpha, uint32_t red, uint32_t green, uint32_t blue)
{
    return alpha << 24 | red << 16 | green << 8 | blue;
}

static inline uint32_t color_alpha(uint32_t color)
{
    return color >> 24;
}

// Channels count from blue, 0, to alpha, 3.
static inline uint32_t color_channel(uint32_t color, int channel)
{
    return color >> (8 * channel) & 0xff;
}

static inline uint32_t color_with_alpha(uint32_t color, uint32_t alpha)
{
    return alpha << 24 | (color & COLOR_RGB_BITS);
}
