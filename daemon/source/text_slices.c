#include "source/text_slices.h"

#include <string.h>

// The text is drawn, and the different slices are stored, in strips of about this width.
#define STRIP_WIDTH 4096

struct slice {
    int page, x;
};

struct slicer {
    const struct layout *layout;
    const struct motion *motion;
    const struct texture_options *options;
    const struct build_context *context;
    struct tilemap *tilemap;
    GArray *cuts;
    struct slice *slices;
    GHashTable *known; // a slice, by the checksum of its pixels
    struct image *page;
    int page_used;
};

static bool close_page(struct slicer *slicer, GError **error)
{
    IMAGE_SCOPED struct image *page = g_steal_pointer(&slicer->page);
    struct layout layout[AXES];
    struct tile tile = {.motion = {slicer->motion[X], slicer->motion[Y]}, .follow = 1};
    if (!layout_pattern(layout, (struct ratio[]){{page->size[X], 1}, {page->size[Y], 1}}, error) ||
        !(tile.texture = texture_create(page, slicer->options, layout, slicer->context, error)))
        return false;
    g_array_append_val(slicer->tilemap->tiles, tile);
    slicer->page_used = 0;
    return true;
}

// A 64-bit FNV-1a over whole pixels: among a ticker's slices, a clash is out of the question.
static guint64 checksum(const struct image *strip, int x, int width)
{
    guint64 sum = 0xcbf29ce484222325 ^ (guint64)width;
    for (ptrdiff_t y = 0; y < strip->size[Y]; y++)
        for (const uint32_t *pixel = strip->pixels + y * strip->size[X] + x, *end = pixel + width;
             pixel < end; pixel++) {
            sum = (sum ^ *pixel) * 0x100000001b3;
            sum ^= sum >> 32;
        }
    return sum;
}

static bool add_slice(struct slicer *slicer, struct slice *slice, const struct image *strip, int x,
                      int width, GError **error)
{
    guint64 sum = checksum(strip, x, width);
    const struct slice *twin = g_hash_table_lookup(slicer->known, &sum);
    if (twin) {
        *slice = *twin;
        return true;
    }
    if (slicer->page_used + width > STRIP_WIDTH && !close_page(slicer, error))
        return false;
    if (!slicer->page &&
        !(slicer->page = image_create(STRIP_WIDTH, strip->size[Y], 1, false, error)))
        return false;
    *slice = (struct slice){(int)slicer->tilemap->tiles->len, slicer->page_used};
    for (ptrdiff_t y = 0; y < strip->size[Y]; y++)
        memcpy(slicer->page->pixels + y * STRIP_WIDTH + slice->x,
               strip->pixels + y * strip->size[X] + x, (size_t)width * sizeof *strip->pixels);
    slicer->page_used += width;
    g_hash_table_insert(slicer->known, g_memdup2(&sum, sizeof sum), slice);
    return true;
}

static bool slice_text(struct slicer *slicer, const struct text *text, GError **error)
{
    const int *cuts = &g_array_index(slicer->cuts, int, 0);
    for (guint first = 0, end = 0; first + 1 < slicer->cuts->len; first = end) {
        while (end + 1 < slicer->cuts->len && cuts[end] - cuts[first] < STRIP_WIDTH)
            end++;
        IMAGE_SCOPED struct image *strip =
            text_draw(text, (const int[]){cuts[first], -slicer->layout[Y].picture_start},
                      (const int[]){cuts[end] - cuts[first], slicer->layout[Y].size}, error);
        for (guint i = first; i < end; i++)
            if (!strip || !add_slice(slicer, &slicer->slices[i], strip, cuts[i] - cuts[first],
                                     cuts[i + 1] - cuts[i], error))
                return false;
    }
    return close_page(slicer, error);
}

static int slice_edge(const void *data, enum axis axis, int cell)
{
    const struct slicer *slicer = data;
    return axis == X ? g_array_index(slicer->cuts, int, cell) : cell * slicer->layout[Y].size;
}

static int page_at(const void *data, const int cell[AXES], int origin[AXES])
{
    const struct slicer *slicer = data;
    origin[X] = slice_edge(data, X, cell[X]) - slicer->slices[cell[X]].x;
    origin[Y] = 0;
    return slicer->slices[cell[X]].page;
}

struct tilemap *ticker_create(const struct text *text, const struct layout layout[AXES],
                              const struct motion motion[AXES],
                              const struct texture_options *options,
                              const struct build_context *context, GError **error)
{
    g_autoptr(GArray) cuts = text_cuts(text);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autofree struct slice *slices = g_new(struct slice, cuts->len);
    struct slicer slicer = {layout,           motion, options, context,
                            tilemap_create(), cuts,   slices,  known};
    struct grid grid = {{(int)cuts->len - 1, 1}, slice_edge, page_at, &slicer};
    if (!slice_text(&slicer, text, error) ||
        !tilemap_place_tiles(slicer.tilemap, &grid, &context->screen->rotation, error))
        g_clear_pointer(&slicer.tilemap, tilemap_destroy);
    image_destroy(slicer.page);
    return slicer.tilemap;
}
