#include "source/text_slices.h"

#include "source/grid.h"

// The text is drawn in strips, and the different slices are stored in pages, of about this width.
#define STRIP_WIDTH 4096

// Where a slice's pixels are stored.
struct slice {
    int page; // or NO_TILE, if they are all clear
    int x;
};

// A row of slices, which is most often a line of the text.
struct band {
    GArray *cuts;
    struct slice *slices;
};

// Its places are the text's own, and not the tile map's.
struct slicer {
    const struct text *text;
    const struct area *area;
    const struct texture_options *options;
    struct tilemap *tilemap; // with a tile for each page

    GArray *band_cuts;
    struct band *bands;
    int slice_count;
    GHashTable *known; // a slice, by the checksum of its pixels

    struct image *page; // that is being filled, or null
    int page_height, page_used;
};

static int cut_at(const GArray *cuts, guint number)
{
    return g_array_index(cuts, int, number);
}

static bool close_page(struct slicer *slicer, GError **error)
{
    IMAGE_SCOPED struct image *page = g_steal_pointer(&slicer->page);
    if (!page)
        return true;
    slicer->page_used = 0;
    struct layout layout[AXES];
    const struct ratio size[AXES] = {ratio_of(page->size[X], 1), ratio_of(page->size[Y], 1)};
    struct tile tile = {.follow = ratio_of(1, 1), .velocity = {ratio_of(0, 1), ratio_of(0, 1)}};
    if (layout_pattern(layout, size, error))
        tile.texture = texture_create(page, slicer->options, nullptr, layout, error);
    if (tile.texture)
        g_array_append_val(slicer->tilemap->tiles, tile);
    return tile.texture != nullptr;
}

// A 64-bit FNV-1a over whole pixels: among one text's slices, a clash is out of the question. It is
// 0 if they are all clear.
static guint64 checksum(const struct image *strip, int x, int width)
{
    guint64 sum = 0xcbf29ce484222325 ^ (guint64)width;
    uint32_t any = COLOR_CLEAR;
    for (ptrdiff_t y = 0; y < strip->size[Y]; y++) {
        const uint32_t *row = strip->pixels + y * strip->size[X] + x;
        for (int i = 0; i < width; i++) {
            any |= row[i];
            sum = (sum ^ row[i]) * 0x100000001b3;
            sum ^= sum >> 32;
        }
    }
    return any == COLOR_CLEAR ? 0 : sum;
}

static bool store_slice(struct slicer *slicer, struct slice *slice, const struct image *strip,
                        int x, int width, GError **error)
{
    guint64 sum = checksum(strip, x, width);
    const struct slice *twin = g_hash_table_lookup(slicer->known, &sum);
    if (twin || sum == 0) {
        *slice = twin ? *twin : (struct slice){.page = NO_TILE};
        return true;
    }
    if (slicer->page_used + width > STRIP_WIDTH && !close_page(slicer, error))
        return false;
    if (!slicer->page)
        slicer->page = image_create(STRIP_WIDTH, slicer->page_height, 1, false, error);
    if (!slicer->page)
        return false;
    *slice = (struct slice){.page = (int)slicer->tilemap->tiles->len, .x = slicer->page_used};
    for (ptrdiff_t y = 0; y < strip->size[Y]; y++)
        memcpy(slicer->page->pixels + y * STRIP_WIDTH + slice->x,
               strip->pixels + y * strip->size[X] + x, (size_t)width * sizeof *strip->pixels);
    slicer->page_used += width;
    g_hash_table_insert(slicer->known, g_memdup2(&sum, sizeof sum), slice);
    return true;
}

static bool slice_band(struct slicer *slicer, struct band *band, struct area area, GError **error)
{
    const GArray *cuts = band->cuts = text_cuts(slicer->text, &area, X);
    guint count = cuts->len - 1;
    band->slices = g_new(struct slice, count);
    slicer->slice_count += (int)count;
    guint next = 0;
    while (next < count) {
        guint end = next + 1;
        while (end < count && cut_at(cuts, end) - cut_at(cuts, next) < STRIP_WIDTH)
            end++;
        area.start[X] = cut_at(cuts, next);
        area.end[X] = cut_at(cuts, end);
        IMAGE_SCOPED struct image *strip = text_draw(slicer->text, &area, error);
        if (!strip)
            return false;
        for (; next < end; next++) {
            int x = cut_at(cuts, next), width = cut_at(cuts, next + 1) - x;
            if (!store_slice(slicer, &band->slices[next], strip, x - area.start[X], width, error))
                return false;
        }
    }
    return true;
}

static bool slice_text(struct slicer *slicer, GError **error)
{
    const GArray *cuts = slicer->band_cuts;
    for (guint i = 0; i + 1 < cuts->len; i++)
        slicer->page_height = MAX(slicer->page_height, cut_at(cuts, i + 1) - cut_at(cuts, i));
    for (guint i = 0; i + 1 < cuts->len; i++) {
        struct area area = *slicer->area;
        area.start[Y] = cut_at(cuts, i);
        area.end[Y] = cut_at(cuts, i + 1);
        if (!slice_band(slicer, &slicer->bands[i], area, error))
            return false;
    }
    return close_page(slicer, error);
}

static struct cell cell_at(const void *data, const int at[AXES])
{
    const struct slicer *slicer = data;
    const int *corner = slicer->area->start;
    guint row = (guint)edges_find(slicer->band_cuts, corner[Y] + at[Y]);
    const struct band *band = &slicer->bands[row];
    guint column = (guint)edges_find(band->cuts, corner[X] + at[X]);
    int left = cut_at(band->cuts, column) - corner[X];
    int right = cut_at(band->cuts, column + 1) - corner[X];
    int top = cut_at(slicer->band_cuts, row) - corner[Y];
    int bottom = cut_at(slicer->band_cuts, row + 1) - corner[Y];
    return (struct cell){
        .area = {.start = {left, top}, .end = {right, bottom}},
        .tile = band->slices[column].page,
        .origin = {left - band->slices[column].x, top},
    };
}

static bool fill_tilemap(const struct slicer *slicer, GError **error)
{
    const struct grid grid = {
        .size = {area_size(slicer->area, X), area_size(slicer->area, Y)},
        .edge_count = {slicer->slice_count, (int)slicer->band_cuts->len},
        .cell_at = cell_at,
        .data = slicer,
    };
    return grid_fill_tilemap(&grid, rotation_by(slicer->options->degrees), slicer->tilemap, error);
}

struct tilemap *text_slices_create(const struct text *text, const struct area *area,
                                   const struct texture_options *options, GError **error)
{
    g_autoptr(GArray) band_cuts = text_cuts(text, area, Y);
    g_autofree struct band *bands = g_new0(struct band, band_cuts->len);
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, nullptr);
    struct slicer slicer = {
        .text = text,
        .area = area,
        .options = options,
        .tilemap = tilemap_create(),
        .band_cuts = band_cuts,
        .bands = bands,
        .known = known,
    };
    if (!slice_text(&slicer, error) || !fill_tilemap(&slicer, error))
        g_clear_pointer(&slicer.tilemap, tilemap_unref);
    image_destroy(slicer.page);
    for (struct band *band = bands; band->cuts; band++) {
        g_array_unref(band->cuts);
        g_free(band->slices);
    }
    return slicer.tilemap;
}
