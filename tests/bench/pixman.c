#include <pixman.h>

#include "race.h"

struct images {
    pixman_image_t *pictures[MAX_SHEETS], *masks[MAX_SHEETS];
};

static void *prepare(const struct course *course, int variant)
{
    struct images *images = g_new0(struct images, 1);
    for (int i = 0; i < course->sheet_count; i++) {
        const struct sheet *sheet = &course->sheets[i];
        bool masked = variant == SEPARATE_MASK && !sheet->opaque;
        images->pictures[i] =
            pixman_image_create_bits(masked || sheet->opaque ? PIXMAN_x8r8g8b8 : PIXMAN_a8r8g8b8,
                                     sheet->width, sheet->height, nullptr, 0);
        uint32_t *picture = pixman_image_get_data(images->pictures[i]);
        for (ptrdiff_t at = 0; at < (ptrdiff_t)sheet->width * sheet->height; at++)
            picture[at] = masked ? sheet->pixels[at] : premultiplied(sheet->pixels[at]);
        if (!masked)
            continue;
        images->masks[i] =
            pixman_image_create_bits(PIXMAN_a8, sheet->width, sheet->height, nullptr, 0);
        uint8_t *mask = (uint8_t *)pixman_image_get_data(images->masks[i]);
        for (ptrdiff_t y = 0; y < sheet->height;
             y++, mask += pixman_image_get_stride(images->masks[i]))
            for (int x = 0; x < sheet->width; x++)
                mask[x] = (uint8_t)color_alpha(sheet->pixels[y * sheet->width + x]);
    }
    return images;
}

static void draw(void *state, const struct course *course, int frame, const struct surface *target)
{
    const struct images *images = state;
    pixman_image_t *screen = pixman_image_create_bits(
        PIXMAN_x8r8g8b8, target->width, target->height, target->pixels, (int)target->pitch);
    for (int i = 0; i < course->sheet_count; i++) {
        const struct sheet *sheet = &course->sheets[i];
        for (struct piece piece = {}; next_piece(sheet, frame, course->width, &piece);)
            pixman_image_composite32(sheet->opaque ? PIXMAN_OP_SRC : PIXMAN_OP_OVER,
                                     images->pictures[i], images->masks[i], screen, piece.source_x,
                                     0, piece.source_x, 0, piece.x, sheet->top, piece.width,
                                     sheet->height);
    }
    pixman_image_unref(screen);
}

static void finish(void *state)
{
    struct images *images = state;
    for (int i = 0; i < MAX_SHEETS; i++) {
        g_clear_pointer(&images->pictures[i], pixman_image_unref);
        g_clear_pointer(&images->masks[i], pixman_image_unref);
    }
    g_free(images);
}

const struct runner runners_pixman[] = {
    {"pixman", prepare, draw, finish},
    {"pixman, a8 mask", prepare, draw, finish, SEPARATE_MASK},
    {},
};
