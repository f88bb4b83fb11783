#include "compose/compositor.h"

#include "compose/scanline.h"

struct compositor {
    struct scanline *scanline, *fading_scanline;
};

struct compositor *compositor_create(const struct kernels *kernels, int width)
{
    struct compositor *compositor = g_new(struct compositor, 1);
    *compositor = (struct compositor){
        .scanline = scanline_create(kernels, width),
        .fading_scanline = scanline_create(kernels, width),
    };
    return compositor;
}

void compositor_destroy(struct compositor *compositor)
{
    if (!compositor)
        return;
    scanline_destroy(compositor->scanline);
    scanline_destroy(compositor->fading_scanline);
    g_free(compositor);
}

static void draw_plain(struct scanline *scanline, const struct drawing *drawing)
{
    for (int y = drawing->area.start[Y]; y < drawing->area.end[Y];)
        y = scanline_draw(scanline, drawing->target, y, drawing->area.end[Y]);
}

// Each scene's row is painted again only when it changes.
static void draw_fade(struct scanline *scanline, struct scanline *fading,
                      const struct drawing *drawing)
{
    const struct area *area = &drawing->area;
    scanline_begin(fading, drawing->fading, area);
    const struct run incoming = {
        .origin = scanline->of_colors.origin,
        .kind = RUN_MIXED,
        .weight = (uint8_t)drawing->weight,
    };
    const struct run *both[] = {&fading->of_colors, &incoming}, *mixed = &scanline->of_expanded;
    for (int y = area->start[Y], scanline_end = y, fading_end = y; y < area->end[Y];) {
        scanline_end = y == scanline_end ? scanline_paint(scanline, y) : scanline_end;
        fading_end = y == fading_end ? scanline_paint(fading, y) : fading_end;
        int end = MIN(scanline_end, fading_end);
        struct stack stack = {.runs = both, .depth = 2};
        if (end > y + 1) {
            scanline->kernels->stack_rgb(scanline->expanded, area->start[X], area->end[X], stack);
            stack = (struct stack){.runs = &mixed, .depth = 1};
        }
        for (; y < end && y < area->end[Y]; y++)
            scanline_write(scanline, surface_row(drawing->target, y), stack);
    }
}

void compositor_draw(struct compositor *compositor, const struct drawing *drawing)
{
    if (area_is_empty(&drawing->area))
        return;
    scanline_begin(compositor->scanline, drawing->frame, &drawing->area);

    if (drawing->fading)
        draw_fade(compositor->scanline, compositor->fading_scanline, drawing);
    else
        draw_plain(compositor->scanline, drawing);
    compositor->scanline->kernels->finish_frame();
}
