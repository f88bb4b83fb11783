// Draws any part of a text, at the cost of the lines that reach into it.
#include <string.h>

#include "base/cairo_image.h"
#include "text/typeset.h"

// Past these, an outline is stroked on no more than the area that is wanted.
#define MAX_STROKED_WIDTH 16384
#define MAX_STROKED_PIXELS (16 << 20)

static void use_color(cairo_t *cairo, uint32_t color)
{
    cairo_set_source_rgba(cairo, color_channel(color, 2) / 255.0, color_channel(color, 1) / 255.0,
                          color_channel(color, 0) / 255.0, color_alpha(color) / 255.0);
}

static bool overlap(const struct area *a, const struct area *b, enum axis axis)
{
    return a->start[axis] < b->end[axis] && b->start[axis] < a->end[axis];
}

static void trace_lines(cairo_t *cairo, const struct text *text, const struct area *canvas,
                        const struct area *wanted,
                        void (*trace)(cairo_t *cairo, PangoLayoutLine *line))
{
    struct line_range near = text_lines_near(text, wanted);
    for (const struct text_line *line = near.first; line < near.end; line++) {
        if (!overlap(&line->reach, wanted, Y) || !overlap(&line->reach, canvas, X))
            continue;
        cairo_move_to(cairo, line->x - canvas->start[X], line->baseline - canvas->start[Y]);
        fonts_lock();
        trace(cairo, line->pango);
        fonts_unlock();
    }
}

// Only the rows of `wanted` are complete.
static struct image *draw_on(const struct area *canvas, const struct text *text,
                             const struct area *wanted, GError **error)
{
    const struct text_style *style = &text->style;
    const int *start = canvas->start, size[AXES] = {area_size(canvas, X), area_size(canvas, Y)};
    IMAGE_SCOPED struct image *image = image_create(size[X], size[Y], 1, false, error);
    if (!image)
        return nullptr;
    cairo_t *cairo = cairo_image_open(image);
    int left = MAX(-start[X], 0), right = MIN(text->size[X] - start[X], size[X]);
    int top = MAX(-start[Y], 0), bottom = MIN(text->size[Y] - start[Y], size[Y]);
    use_color(cairo, style->background);
    cairo_rectangle(cairo, left, top, MAX(right - left, 0), MAX(bottom - top, 0));
    cairo_fill(cairo);
    if (style->outline_width > 0) {
        use_color(cairo, style->outline_color);
        cairo_set_line_width(cairo, 2 * style->outline_width);
        cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
        trace_lines(cairo, text, canvas, wanted, pango_cairo_layout_line_path);
        cairo_stroke(cairo);
    }
    use_color(cairo, style->color);
    trace_lines(cairo, text, canvas, wanted, pango_cairo_show_layout_line);
    return cairo_image_close(cairo, image, error) ? g_steal_pointer(&image) : nullptr;
}

// How cairo shades a row of an outline depends on all the edges in that row, and on where they are
// cut off. So lines are stroked whole, or the displays of a wall would differ by a shade.
static struct area outline_canvas(const struct text *text, const struct area *wanted)
{
    bool whole_rows = area_size(&text->extent, X) <= MAX_STROKED_WIDTH;
    struct area canvas = *wanted;
    struct line_range near = text_lines_near(text, wanted);
    for (const struct text_line *line = near.first; line < near.end; line++) {
        struct area reach = line->reach;
        if (!whole_rows) {
            reach.start[X] = wanted->start[X];
            reach.end[X] = wanted->end[X];
        }
        if (overlap(&reach, wanted, Y))
            area_extend(&canvas, &reach);
    }
    int64_t width = area_size(&canvas, X), height = area_size(&canvas, Y);
    bool fits = width * height <= MAX_STROKED_PIXELS && MAX(width, height) <= CAIRO_IMAGE_MAX_SIDE;
    return fits ? canvas : *wanted;
}

struct image *text_draw(const struct text *text, const struct area *area, GError **error)
{
    int width = area_size(area, X), height = area_size(area, Y);
    if (MAX(width, height) > CAIRO_IMAGE_MAX_SIDE) {
        error_set(error, "comes to %dx%d screen pixels at once, past the limit of %d a side", width,
                  height, CAIRO_IMAGE_MAX_SIDE);
        return nullptr;
    }
    const struct area canvas = text->style.outline_width > 0 ? outline_canvas(text, area) : *area;
    IMAGE_SCOPED struct image *drawn = draw_on(&canvas, text, area, error);
    if (!drawn || (drawn->size[X] == width && drawn->size[Y] == height))
        return g_steal_pointer(&drawn);
    struct image *image = image_create(width, height, 1, false, error);
    ptrdiff_t left = area->start[X] - canvas.start[X], top = area->start[Y] - canvas.start[Y];
    for (ptrdiff_t y = 0; image && y < height; y++)
        memcpy(image->pixels + y * width, drawn->pixels + (top + y) * drawn->size[X] + left,
               (size_t)width * sizeof *image->pixels);
    return image;
}
