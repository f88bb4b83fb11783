// The article's loop, left to the compiler: this file is built with -O3 -march=native.
#include <string.h>
#ifdef __SSE2__
#include <immintrin.h>
#endif

#include "race.h"

struct plain {
    void *pictures[MAX_SHEETS], *masks[MAX_SHEETS];
    uint8_t *screen; // in 8 bits; null in true colour
};

static void *prepare(const struct course *course, int variant)
{
    if (variant == EIGHT_BIT && !course->indexed)
        return nullptr;
    struct plain *plain = g_new0(struct plain, 1);
    for (int i = 0; i < course->sheet_count; i++) {
        const struct sheet *sheet = &course->sheets[i];
        size_t count = (size_t)sheet->width * (size_t)sheet->height;
        if (variant == EIGHT_BIT) {
            plain->pictures[i] = g_memdup2(sheet->indices, count);
            uint8_t *mask = plain->masks[i] = g_malloc(count);
            for (size_t at = 0; at < count; at++)
                mask[at] = sheet->pixels[at] ? 0 : 0xff;
        } else {
            uint32_t *picture = plain->pictures[i] = g_new(uint32_t, count);
            for (size_t at = 0; at < count; at++)
                picture[at] = premultiplied(sheet->pixels[at]);
        }
    }
    if (variant == EIGHT_BIT)
        plain->screen = g_malloc((size_t)course->width * (size_t)course->height);
    return plain;
}

static void row_indexed(uint8_t *restrict screen, const uint8_t *restrict picture,
                        const uint8_t *restrict mask, int count)
{
    for (int x = 0; x < count; x++)
        screen[x] = (screen[x] & mask[x]) | picture[x];
}

// The mask is the picture's own alpha, which spares reading a second picture.
static void row_masked(uint32_t *restrict screen, const uint32_t *restrict picture, int count)
{
    for (int x = 0; x < count; x++)
        screen[x] = (screen[x] & ((picture[x] >> 31) - 1)) | picture[x];
}

static void row_blended(uint32_t *restrict screen, const uint32_t *restrict picture, int count)
{
    for (int x = 0; x < count; x++) {
        uint32_t through = ~picture[x] >> 24;
        uint32_t even = (screen[x] & 0xff00ff) * through + 0x800080;
        uint32_t odd = (screen[x] >> 8 & 0xff00ff) * through + 0x800080;
        screen[x] = picture[x] + ((even + (even >> 8 & 0xff00ff)) >> 8 & 0xff00ff) +
                    ((odd + (odd >> 8 & 0xff00ff)) & 0xff00ff00);
    }
}

static void row_looked_up(uint32_t *restrict row, const uint8_t *restrict indices,
                          const uint32_t *restrict palette, int count)
{
    for (int x = 0; x < count; x++)
        row[x] = palette[indices[x]];
}

static void draw_piece(const struct plain *plain, const struct course *course, int number, int y,
                       struct piece piece, const struct surface *target)
{
    const struct sheet *sheet = &course->sheets[number];
    ptrdiff_t from = (ptrdiff_t)y * sheet->width + piece.source_x;
    if (plain->screen) {
        uint8_t *screen = plain->screen + (ptrdiff_t)(sheet->top + y) * course->width + piece.x;
        const uint8_t *picture = (const uint8_t *)plain->pictures[number] + from;
        if (sheet->opaque)
            memcpy(screen, picture, (size_t)piece.width);
        else
            row_indexed(screen, picture, (const uint8_t *)plain->masks[number] + from, piece.width);
        return;
    }
    uint32_t *screen = surface_row(target, sheet->top + y) + piece.x;
    const uint32_t *picture = (const uint32_t *)plain->pictures[number] + from;
    if (sheet->opaque)
        memcpy(screen, picture, (size_t)piece.width * sizeof *screen);
    else
        (sheet->soft ? row_blended : row_masked)(screen, picture, piece.width);
}

static void draw(void *state, const struct course *course, int frame, const struct surface *target)
{
    const struct plain *plain = state;
    for (int i = 0; i < course->sheet_count; i++)
        for (int y = 0; y < course->sheets[i].height; y++)
            for (struct piece piece = {};
                 next_piece(&course->sheets[i], frame, course->width, &piece);)
                draw_piece(plain, course, i, y, piece, target);
    for (int y = 0; plain->screen && y < course->height; y++)
        row_looked_up(surface_row(target, y), plain->screen + (ptrdiff_t)y * course->width,
                      course->palette, course->width);
}

static void finish(void *state)
{
    struct plain *plain = state;
    for (int i = 0; i < MAX_SHEETS; i++) {
        g_free(plain->pictures[i]);
        g_free(plain->masks[i]);
    }
    g_free(plain->screen);
    g_free(plain);
}

const struct runner runners_plain[] = {
    {"plain loop, 8-bit", prepare, draw, finish, EIGHT_BIT},
    {"plain loop, 32-bit", prepare, draw, finish},
    {},
};

void plain_enlarge(const struct surface *small, int zoom, const struct surface *target)
{
    static uint32_t row[SCREEN_MAX_SIDE + 64];
    for (int y = 0; y < target->height; y++) {
        const uint32_t *source = surface_row(small, y / zoom);
        // Writing eight at a time, and overlapping, compiles to one store a pixel of the art.
        for (int x = 0; y % zoom == 0 && x < small->width; x++)
            for (int done = 0; done < zoom; done += 8)
                for (int i = 0; i < 8; i++)
                    row[x * zoom + done + i] = source[x];
        memcpy(surface_row(target, y), row, (size_t)target->width * sizeof *row);
    }
}

// The target's rows are aligned, and follow each other.
void plain_fill(const struct surface *target, uint32_t color)
{
    uint32_t *at = target->pixels, *end = surface_row(target, target->height);
#if defined(__AVX512F__)
    for (; at < end; at += 16)
        _mm512_stream_si512((void *)at, _mm512_set1_epi32((int)color));
    _mm_sfence();
#elif defined(__SSE2__)
    for (; at < end; at += 4)
        _mm_stream_si128((void *)at, _mm_set1_epi32((int)color));
    _mm_sfence();
#else
    while (at < end)
        *at++ = color;
#endif
}
