#include "compose/compositor.h"

#include "compose/scanline.h"

struct compositor {
    struct scanline line, fading_line;
};

struct compositor *compositor_create(const struct kernels *kernels, int width)
{
    struct compositor *compositor = g_new(struct compositor, 1);
    scanline_init(&compositor->line, kernels, width);
    scanline_init(&compositor->fading_line, kernels, width);
    return compositor;
}

void compositor_destroy(struct compositor *compositor)
{
    if (!compositor)
        return;
    scanline_finish(&compositor->line);
    scanline_finish(&compositor->fading_line);
    g_free(compositor);
}

static void draw_plain(struct scanline *line, const struct drawing *drawing)
{
    for (int y = drawing->area.start[Y], end; y < drawing->area.end[Y]; y = end) {
        end = scanline_paint(line, y);
        end = MIN(end, drawing->area.end[Y]);
        scanline_queue(line, drawing->target, y, end);
    }
    scanline_flush(line);
}

// Each scene's row is painted again only when it changes.
static void draw_fade(struct scanline *line, struct scanline *fading, const struct drawing *drawing)
{
    const struct area *area = &drawing->area;
    size_t count = (size_t)(area->end[X] - area->start[X]);
    uint32_t *mixed = line->expanded + area->start[X];
    for (int y = area->start[Y], line_end = y, fading_end = y; y < area->end[Y];) {
        line_end = y == line_end ? scanline_paint(line, y) : line_end;
        fading_end = y == fading_end ? scanline_paint(fading, y) : fading_end;
        line->kernels->mix_rgb(mixed, scanline_colors(fading), scanline_colors(line), count,
                               drawing->weight);
        for (int end = MIN(line_end, fading_end); y < end && y < area->end[Y]; y++)
            line->kernels->emit_rgb(surface_row(drawing->target, y) + area->start[X], mixed, count);
    }
}

void compositor_draw(struct compositor *compositor, const struct drawing *drawing)
{
    if (area_is_empty(&drawing->area))
        return;
    scanline_begin(&compositor->line, drawing->frame, &drawing->area);
    scanline_begin(&compositor->fading_line, drawing->fading, &drawing->area);
    if (drawing->fading)
        draw_fade(&compositor->line, &compositor->fading_line, drawing);
    else
        draw_plain(&compositor->line, drawing);
    compositor->line.kernels->finish_frame();
}
