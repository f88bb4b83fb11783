#include <SDL.h>

#include "race.h"

struct surfaces {
    SDL_Surface *pictures[MAX_SHEETS];
    SDL_Surface *indexed_screen;
    // One surface, pointed at each target in turn: a new one would have SDL encode its runs again.
    SDL_Surface *screen;
    SDL_Palette *palette;
};

static SDL_Surface *create_picture(const struct surfaces *surfaces, const struct sheet *sheet,
                                   int variant)
{
    bool indexed = variant & EIGHT_BIT;
    Uint32 format = indexed       ? SDL_PIXELFORMAT_INDEX8
                    : sheet->soft ? SDL_PIXELFORMAT_ARGB8888
                                  : SDL_PIXELFORMAT_XRGB8888;
    SDL_Surface *picture =
        SDL_CreateRGBSurfaceWithFormat(0, sheet->width, sheet->height, 0, format);
    for (ptrdiff_t y = 0; y < sheet->height; y++) {
        void *row = (char *)picture->pixels + y * picture->pitch;
        for (int x = 0; x < sheet->width; x++) {
            uint32_t pixel = sheet->pixels[y * sheet->width + x];
            if (indexed)
                ((uint8_t *)row)[x] = sheet->indices[y * sheet->width + x];
            else // black is the key, so the art's own is made a shade lighter
                ((uint32_t *)row)[x] =
                    sheet->soft ? pixel : (pixel & COLOR_RGB_BITS) | (pixel == COLOR_BLACK);
        }
    }
    if (indexed)
        SDL_SetSurfacePalette(picture, surfaces->palette);
    SDL_SetSurfaceBlendMode(picture, sheet->soft ? SDL_BLENDMODE_BLEND : SDL_BLENDMODE_NONE);
    SDL_SetColorKey(picture, !sheet->opaque && !sheet->soft, 0);
    SDL_SetSurfaceRLE(picture, !sheet->opaque && variant & RUN_LENGTH);
    return picture;
}

static void *prepare(const struct course *course, int variant)
{
    if (variant & EIGHT_BIT && !course->indexed)
        return nullptr;
    struct surfaces *surfaces = g_new0(struct surfaces, 1);
    surfaces->palette = SDL_AllocPalette(PALETTE_CAPACITY);
    for (int i = 0; i < PALETTE_CAPACITY; i++) {
        uint32_t color = course->palette[i];
        SDL_SetPaletteColors(
            surfaces->palette,
            &(SDL_Color){(Uint8)(color >> 16), (Uint8)(color >> 8), (Uint8)color, 255}, i, 1);
    }
    for (int i = 0; i < course->sheet_count; i++)
        surfaces->pictures[i] = create_picture(surfaces, &course->sheets[i], variant);
    if (variant & EIGHT_BIT) {
        surfaces->indexed_screen = SDL_CreateRGBSurfaceWithFormat(0, course->width, course->height,
                                                                  0, SDL_PIXELFORMAT_INDEX8);
        SDL_SetSurfacePalette(surfaces->indexed_screen, surfaces->palette);
    }
    return surfaces;
}

static void draw(void *state, const struct course *course, int frame, const struct surface *target)
{
    struct surfaces *surfaces = state;
    if (!surfaces->screen)
        surfaces->screen =
            SDL_CreateRGBSurfaceWithFormatFrom(target->pixels, target->width, target->height, 0,
                                               (int)target->pitch, SDL_PIXELFORMAT_XRGB8888);
    surfaces->screen->pixels = target->pixels;
    for (int i = 0; i < course->sheet_count; i++) {
        const struct sheet *sheet = &course->sheets[i];
        for (struct piece piece = {}; next_piece(sheet, frame, course->width, &piece);)
            SDL_BlitSurface(surfaces->pictures[i],
                            &(SDL_Rect){piece.source_x, 0, piece.width, sheet->height},
                            surfaces->indexed_screen ? surfaces->indexed_screen : surfaces->screen,
                            &(SDL_Rect){.x = piece.x, .y = sheet->top});
    }
    if (surfaces->indexed_screen)
        SDL_BlitSurface(surfaces->indexed_screen, nullptr, surfaces->screen, nullptr);
}

static void finish(void *state)
{
    struct surfaces *surfaces = state;
    for (int i = 0; i < MAX_SHEETS; i++)
        SDL_FreeSurface(surfaces->pictures[i]);
    SDL_FreeSurface(surfaces->indexed_screen);
    SDL_FreeSurface(surfaces->screen);
    SDL_FreePalette(surfaces->palette);
    g_free(surfaces);
}

const struct runner runners_sdl[] = {
    {"SDL2, 8-bit", prepare, draw, finish, EIGHT_BIT},
    {"SDL2, 8-bit RLE", prepare, draw, finish, EIGHT_BIT | RUN_LENGTH},
    {"SDL2, 32-bit", prepare, draw, finish},
    {"SDL2, 32-bit RLE", prepare, draw, finish, RUN_LENGTH},
    {},
};
