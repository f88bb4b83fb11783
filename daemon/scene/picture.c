#include "scene/picture.h"

#include "base/file.h"
#include "scene/source.h"
#include "scene/stock.h"

static void append_ratio(GString *recipe, struct ratio ratio)
{
    g_string_append_printf(recipe, " %" G_GINT64_FORMAT "/%" G_GINT64_FORMAT, ratio.numerator,
                           ratio.denominator);
}

// Takes the words that tell the source, and adds all else that an artwork depends on.
static char *finish_recipe(char *source, const struct treatment *treatment,
                           const struct workshop *workshop)
{
    const struct screen *screen = workshop->screen;
    GString *recipe = g_string_new(source);
    g_free(source);
    g_string_append_printf(recipe, " %u %u %d%d", treatment->filter, workshop->color_mode,
                           screen->rotation.flipped[X], screen->rotation.flipped[Y]);
    append_ratio(recipe, treatment->opacity);
    append_ratio(recipe, treatment->fps);
    append_ratio(recipe, screen->ticks_per_second);
    for (guint i = 0; treatment->cycles && i < treatment->cycles->len; i++) {
        const struct cycle *cycle = &g_array_index(treatment->cycles, struct cycle, i);
        g_string_append_printf(recipe, " %d-%d", cycle->first, cycle->last);
        append_ratio(recipe, cycle->steps);
    }
    for (int i = 0; i < workshop->palette_size; i++)
        g_string_append_printf(recipe, "#%x", workshop->palette[i]);
    return g_string_free(recipe, FALSE);
}

static char *recipe_of_file(const struct workshop *workshop, const struct art_config *art,
                            const struct treatment *treatment)
{
    g_autofree char *image = file_stamp(art->image),
                    *mask = art->mask ? file_stamp(art->mask) : g_strdup("");
    if (!image || !mask)
        return NULL;
    return finish_recipe(g_strdup_printf("%s %s %u:%x %d %u", image, mask, art->transparent.by,
                                         art->transparent.value, art->frames, art->filter),
                         treatment, workshop);
}

static void choose_size(const void *data, const int natural_size[AXES], int size[AXES])
{
    const struct order *order = data;
    struct layout layout[AXES];
    if (order->lay_out(order->data, natural_size, layout, NULL))
        for (int axis = X; axis < AXES; axis++)
            size[axis] = layout[axis].picture_size;
}

static struct artwork *fill_order(const struct workshop *workshop, struct image *image,
                                  const struct order *order, struct layout layout[AXES],
                                  GError **error)
{
    return order->lay_out(order->data, image->natural_size, layout, error)
               ? artwork_create(image, &order->treatment, layout, workshop, error)
               : NULL;
}

static void keep(const struct workshop *workshop, struct artwork *artwork, const char *recipe)
{
    artwork->recipe = g_strdup(recipe);
    stock_add(workshop->stock, artwork);
}

struct artwork *picture_from_file(const struct workshop *workshop, const struct art_config *art,
                                  const struct order *order, struct layout layout[AXES])
{
    g_autofree char *recipe = recipe_of_file(workshop, art, &order->treatment);
    const struct artwork *sample = stock_sample(workshop->stock, recipe);
    struct artwork *artwork =
        sample && order->lay_out(order->data, sample->natural_size, layout, NULL)
            ? stock_take(workshop->stock, recipe, layout)
            : NULL;
    if (artwork)
        return artwork;
    IMAGE_SCOPED struct image *image =
        source_picture(workshop, art, &(struct size_hint){choose_size, order});
    GError *error = NULL;
    artwork = image ? fill_order(workshop, image, order, layout, &error) : NULL;
    if (artwork)
        keep(workshop, artwork, image->draws_other_files ? NULL : recipe);
    else if (error)
        workshop_reject(workshop, &art->section, "image", art->image, &error);
    return artwork;
}

struct artwork *picture_from_charset(const struct workshop *workshop,
                                     const struct tile_config *tile, const struct order *order,
                                     struct layout layout[AXES])
{
    IMAGE_SCOPED struct image *image = source_charset(workshop, tile);
    GError *error = NULL;
    struct artwork *artwork = image ? fill_order(workshop, image, order, layout, &error) : NULL;
    if (error)
        workshop_reject(workshop, &tile->art.section, "charset", tile->charset, &error);
    return artwork;
}

// Takes the image, which may be NULL.
static struct artwork *make_and_keep(const struct workshop *workshop, struct image *image,
                                     const char *recipe, const struct treatment *treatment,
                                     const struct layout layout[AXES], GError **error)
{
    struct artwork *artwork =
        image ? artwork_create(image, treatment, layout, workshop, error) : NULL;
    if (artwork)
        keep(workshop, artwork, recipe);
    image_destroy(image);
    return artwork;
}

struct artwork *picture_from_fill(const struct workshop *workshop, const struct colors *fill,
                                  struct ratio opacity, const struct layout layout[AXES],
                                  GError **error)
{
    struct treatment treatment = {.filter = FILTER_NEAREST, .opacity = opacity};
    g_autofree char *recipe = finish_recipe(
        g_strdup_printf("fill %d %x %x", fill->count, fill->values[0], fill->values[1]), &treatment,
        workshop);
    struct artwork *artwork = stock_take(workshop->stock, recipe, layout);
    return artwork ? artwork
                   : make_and_keep(workshop, source_fill(fill, layout[Y].picture_size, error),
                                   recipe, &treatment, layout, error);
}

struct artwork *picture_from_text(const struct workshop *workshop, const struct text *text,
                                  const struct treatment *treatment, struct layout layout[AXES],
                                  GError **error)
{
    int start[AXES], size[AXES];
    for (int axis = X; axis < AXES; axis++) {
        start[axis] = -layout[axis].picture_start;
        size[axis] = layout[axis].picture_size = layout[axis].size;
        layout[axis].picture_start = 0;
    }
    g_autofree char *recipe = finish_recipe(
        g_strdup_printf("text %d %d %s\n", start[X], start[Y], text_fingerprint(text)), treatment,
        workshop);
    struct artwork *artwork = stock_take(workshop->stock, recipe, layout);
    return artwork ? artwork
                   : make_and_keep(workshop, text_draw(text, start, size, error), recipe, treatment,
                                   layout, error);
}
