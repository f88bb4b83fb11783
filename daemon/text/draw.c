#include <math.h>

#include "base/cairo_image.h"
#include "text/typeset.h"

// A stretch with no character in it is cut up too, so that its parts are found to be alike.
#define MAX_CUT 256

static int compare_integers(gconstpointer a, gconstpointer b)
{
    return *(const int *)a - *(const int *)b;
}

GArray *text_cuts(const struct text *text)
{
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < text->pieces->len; i++) {
        const struct piece *piece = &g_array_index(text->pieces, struct piece, i);
        g_autoptr(PangoLayoutIter) iterator = pango_layout_get_iter(piece->layout);
        do {
            PangoRectangle cluster;
            pango_layout_iter_get_cluster_extents(iterator, NULL, &cluster);
            int x = CLAMP(piece->at[X] + PANGO_PIXELS(cluster.x), 0, text->size[X]);
            g_array_append_val(starts, x);
        } while (pango_layout_iter_next_cluster(iterator));
    }
    g_array_append_val(starts, text->size[X]);
    g_array_sort(starts, compare_integers);

    GArray *cuts = g_array_new(FALSE, FALSE, sizeof(int));
    int x = 0;
    g_array_append_val(cuts, x);
    for (guint i = 0; i < starts->len; i++)
        while (x < g_array_index(starts, int, i)) {
            x = MIN(x + MAX_CUT, g_array_index(starts, int, i));
            g_array_append_val(cuts, x);
        }
    return cuts;
}

// How far ink is looked for outside a piece.
static int reach_of(const struct text *text)
{
    return (int)ceil(text->style.em + text->style.outline_width);
}

struct area text_extent(const struct text *text)
{
    struct area extent = {.end = {text->size[X], text->size[Y]}};
    int outline = (int)ceil(text->style.outline_width), reach = reach_of(text);
    for (guint i = 0; i < text->pieces->len; i++) {
        const struct piece *piece = &g_array_index(text->pieces, struct piece, i);
        PangoRectangle ink;
        pango_layout_get_pixel_extents(piece->layout, &ink, NULL);
        for (int axis = X; ink.width > 0 && axis < (text->cut_off ? Y : AXES); axis++) {
            int start = piece->at[axis] + (axis == X ? ink.x : ink.y) - outline;
            int end = start + (axis == X ? ink.width : ink.height) + 2 * outline;
            extent.start[axis] = CLAMP(start, -reach, extent.start[axis]);
            extent.end[axis] = MAX(extent.end[axis], MIN(end - reach, text->size[axis]) + reach);
        }
    }
    return extent;
}

static void use_color(cairo_t *cairo, uint32_t color)
{
    cairo_set_source_rgba(cairo, color_channel(color, 2) / 255.0, color_channel(color, 1) / 255.0,
                          color_channel(color, 0) / 255.0, color_alpha(color) / 255.0);
}

static void trace_pieces(cairo_t *cairo, const struct text *text, const int start[AXES],
                         const int size[AXES], void (*trace)(cairo_t *cairo, PangoLayout *layout))
{
    int reach = reach_of(text);
    for (guint i = 0; i < text->pieces->len; i++) {
        const struct piece *piece = &g_array_index(text->pieces, struct piece, i);
        bool near = true;
        for (int axis = X; axis < AXES; axis++)
            near &= piece->at[axis] - reach < start[axis] + size[axis] &&
                    piece->at[axis] + piece->size[axis] + reach > start[axis];
        if (!near)
            continue;
        cairo_move_to(cairo, piece->at[X] - start[X], piece->at[Y] - start[Y]);
        trace(cairo, piece->layout);
    }
}

struct image *text_draw(const struct text *text, const int start[AXES], const int size[AXES],
                        GError **error)
{
    const struct text_style *style = &text->style;
    if (MAX(size[X], size[Y]) > CAIRO_IMAGE_MAX_SIDE) {
        error_set(
            error,
            "comes to %dx%d screen pixels, past the limit of %d a side for text that is no ticker",
            size[X], size[Y], CAIRO_IMAGE_MAX_SIDE);
        return NULL;
    }
    IMAGE_SCOPED struct image *image = image_create(size[X], size[Y], 1, false, error);
    if (!image)
        return NULL;
    cairo_t *cairo = cairo_image_open(image);
    use_color(cairo, style->background);
    cairo_rectangle(cairo, MAX(-start[X], 0), MAX(-start[Y], 0),
                    MIN(text->size[X] - MAX(start[X], 0), size[X]),
                    MIN(text->size[Y] - MAX(start[Y], 0), size[Y]));
    cairo_fill(cairo);
    if (style->outline_width > 0) {
        use_color(cairo, style->outline_color);
        cairo_set_line_width(cairo, 2 * style->outline_width);
        cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
        trace_pieces(cairo, text, start, size, pango_cairo_layout_path);
        cairo_stroke(cairo);
    }
    use_color(cairo, style->color);
    trace_pieces(cairo, text, start, size, pango_cairo_show_layout);
    return cairo_image_close(cairo, image, error) ? g_steal_pointer(&image) : NULL;
}
