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

// A display as it scans out, before any turning.
struct panel {
    int width, height;
    int refresh_mhz;
    int rotation; // degrees clockwise that make a picture upright, by the way it is built in
};

static inline uint32_t *surface_row(const struct surface *surface, int y)
{
    return (uint32_t *)((char *)surface->pixels + (size_t)y * surface->pitch);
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
