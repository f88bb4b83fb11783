// Where a text's lines and characters lie.
#include <math.h>

#include "text/typeset.h"

// Smoothing and hinting may put ink a little outside what a font says of it.
#define INK_MARGIN 2

// A blank is cut up too, so that its parts are found to be alike.
static const int max_cut_distance[AXES] = {256, 1024};

static struct area area_of(const struct piece *piece, PangoRectangle rectangle, int margin)
{
    if (rectangle.width == 0)
        return (struct area){};
    pango_extents_to_pixels(&rectangle, nullptr);
    int left = piece->at[X] + rectangle.x, top = piece->at[Y] + rectangle.y;
    return (struct area){
        .start = {left - margin, top - margin},
        .end = {left + rectangle.width + margin, top + rectangle.height + margin},
    };
}

static struct text_line line_at(const struct piece *piece, PangoLayoutIter *iterator,
                                const struct text_style *style)
{
    PangoRectangle ink, logical;
    pango_layout_iter_get_line_extents(iterator, &ink, &logical);
    struct text_line line = {
        .pango = pango_layout_iter_get_line_readonly(iterator),
        .x = piece->at[X] + pango_units_to_double(logical.x),
        .baseline = piece->at[Y] + pango_units_to_double(pango_layout_iter_get_baseline(iterator)),
        .top = piece->at[Y] + PANGO_PIXELS(logical.y),
        .bottom = piece->at[Y] + PANGO_PIXELS(logical.y + logical.height),
    };
    int outline = (int)ceil(style->outline_width);
    line.ink = area_of(piece, ink, outline);
    line.reach = area_of(piece, ink, outline + INK_MARGIN);
    // Markup can give spaces a background, which does not count as ink.
    const struct area box = area_of(piece, logical, INK_MARGIN);
    if (style->markup)
        area_extend(&line.reach, &box);
    return line;
}

// Ink is followed only so far out of the box.
static void extend_to_ink(struct text *text, const struct area *ink)
{
    int reach = (int)ceil(text->style.em + text->style.outline_width);
    struct area *extent = &text->extent;
    for (int axis = X; axis < AXES; axis++) {
        if (axis == Y && text->cut_off)
            continue;
        int end = MIN(ink->end[axis] - reach, text->size[axis]) + reach;
        extent->start[axis] = CLAMP(ink->start[axis], -reach, extent->start[axis]);
        extent->end[axis] = MAX(extent->end[axis], end);
    }
}

static void index_lines(GArray *lines)
{
    int bottom = INT_MIN, top = INT_MAX;
    for (guint i = 0; i < lines->len; i++) {
        struct text_line *line = &g_array_index(lines, struct text_line, i);
        bottom = MAX(bottom, MAX(line->bottom, line->reach.end[Y]));
        line->bottom_so_far = bottom;
    }
    for (guint i = lines->len; i-- > 0;) {
        struct text_line *line = &g_array_index(lines, struct text_line, i);
        top = MIN(top, MIN(line->top, line->reach.start[Y]));
        line->top_of_rest = top;
    }
}

void text_find_lines(struct text *text)
{
    text->extent = (struct area){.end = {text->size[X], text->size[Y]}};
    for (guint i = 0; i < text->pieces->len; i++) {
        const struct piece *piece = &g_array_index(text->pieces, struct piece, i);
        g_autoptr(PangoLayoutIter) iterator = pango_layout_get_iter(piece->layout);
        do {
            struct text_line line = line_at(piece, iterator, &text->style);
            if (!area_is_empty(&line.reach))
                g_array_append_val(text->lines, line);
            if (!area_is_empty(&line.ink))
                extend_to_ink(text, &line.ink);
        } while (pango_layout_iter_next_line(iterator));
    }
    index_lines(text->lines);
}

struct line_range text_lines_near(const struct text *text, const struct area *area)
{
    const struct text_line *lines = (const void *)text->lines->data;
    guint first = 0, count = text->lines->len;
    if (count == 0)
        return (struct line_range){};
    for (guint limit = count; first < limit;) {
        guint middle = first + (limit - first) / 2;
        if (lines[middle].bottom_so_far <= area->start[Y])
            first = middle + 1;
        else
            limit = middle;
    }
    guint end = first;
    while (end < count && lines[end].top_of_rest < area->end[Y])
        end++;
    return (struct line_range){.first = lines + first, .end = lines + end};
}

static void add_character_edges(const struct text_line *line, GArray *edges)
{
    double x = line->x;
    for (const GSList *run = line->pango->runs; run; run = run->next) {
        const PangoGlyphString *glyphs = ((const PangoLayoutRun *)run->data)->glyphs;
        for (int i = 0; i < glyphs->num_glyphs; i++) {
            int edge = (int)lround(x);
            if (i == 0 || glyphs->log_clusters[i] != glyphs->log_clusters[i - 1])
                g_array_append_val(edges, edge);
            x += pango_units_to_double(glyphs->glyphs[i].geometry.width);
        }
    }
    int end = (int)lround(x);
    g_array_append_val(edges, end);
}

static int compare_integers(gconstpointer a, gconstpointer b)
{
    int first = *(const int *)a, second = *(const int *)b;
    return (first > second) - (first < second);
}

GArray *text_cuts(const struct text *text, const struct area *area, enum axis axis)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(int));
    struct line_range near = text_lines_near(text, area);
    for (const struct text_line *line = near.first; line < near.end; line++) {
        if (line->bottom <= area->start[Y] || line->top >= area->end[Y])
            continue;
        if (axis == X)
            add_character_edges(line, edges);
        else if (!text->style.ticker)
            g_array_append_vals(edges, (const int[]){line->top, line->bottom}, 2);
    }
    g_array_append_val(edges, area->end[axis]);
    g_array_sort(edges, compare_integers);

    GArray *cuts = g_array_new(FALSE, FALSE, sizeof(int));
    int cut = area->start[axis];
    g_array_append_val(cuts, cut);
    for (guint i = 0; i < edges->len; i++) {
        int edge = MIN(g_array_index(edges, int, i), area->end[axis]);
        while (cut < edge) {
            cut = MIN(cut + max_cut_distance[axis], edge);
            g_array_append_val(cuts, cut);
        }
    }
    return cuts;
}
