#include "scene/layer.h"

#include "scene/source.h"

struct sizing {
    const struct layer_config *config;
    const struct screen *screen;
};

static void choose_picture_size(const void *data, const int natural_size[AXES], int size[AXES])
{
    const struct sizing *sizing = data;
    struct layout layout[AXES];
    if (layout_layer(layout, sizing->config, natural_size, sizing->screen, NULL))
        for (int axis = X; axis < AXES; axis++)
            size[axis] = layout[axis].picture_size;
}

static bool load_picture(struct layer *layer, const struct layer_config *config,
                         const struct workshop *workshop)
{
    const struct art_config *art = &config->art;
    struct size_hint hint = {choose_picture_size, &(struct sizing){config, workshop->screen}};
    IMAGE_SCOPED struct image *image = source_picture(workshop, art, &hint);
    if (!image)
        return false;
    struct treatment treatment = {art->filter, config->opacity, art->fps, art->cycles};
    GError *error = NULL;
    if (!layout_layer(layer->layout, config, image->natural_size, workshop->screen, &error))
        return workshop_reject(workshop, &art->section, NULL, NULL, &error);
    layer->artwork = artwork_create(image, &treatment, layer->layout, workshop, &error);
    return layer->artwork || workshop_reject(workshop, &art->section, "image", art->image, &error);
}

static bool make_fill(struct layer *layer, const struct colors *fill, struct ratio opacity,
                      const struct workshop *workshop, GError **error)
{
    IMAGE_SCOPED struct image *image = source_fill(fill, layer->layout[Y].size, error);
    struct treatment treatment = {.filter = FILTER_NEAREST, .opacity = opacity};
    layer->artwork =
        image ? artwork_create(image, &treatment, layer->layout, workshop, error) : NULL;
    return layer->artwork != NULL;
}

static bool load_fill(struct layer *layer, const struct layer_config *config,
                      const struct workshop *workshop)
{
    GError *error = NULL;
    return (layout_layer(layer->layout, config, NULL, workshop->screen, &error) &&
            make_fill(layer, &config->fill, config->opacity, workshop, &error)) ||
           workshop_reject(workshop, &config->art.section, "fill", NULL, &error);
}

static bool load_map(struct layer *layer, const struct layer_config *config,
                     const struct workshop *workshop)
{
    struct map map = {0};
    GError *error = NULL;
    if (map_load(&map, config->map, &error) &&
        layout_layer(layer->layout, config,
                     (const int[]){map.size[X] * config->cell[X], map.size[Y] * config->cell[Y]},
                     workshop->screen, &error))
        layer->tilemap = tilemap_create(config, &map, layer->layout, layer->motion, workshop);
    else
        workshop_reject(workshop, &config->art.section, "map", config->map, &error);
    map_finish(&map);
    return layer->tilemap != NULL;
}

// A layer whose keys are wrong cannot be built, but what is wrong with its files can be told now.
static void check_files(const struct layer_config *config, const struct workshop *workshop)
{
    const char *const keys[] = {"image", "mask"};
    const char *const paths[] = {config->art.image, config->art.mask};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        GError *error = NULL;
        IMAGE_SCOPED struct image *image = paths[i] ? image_load(paths[i], NULL, &error) : NULL;
        if (paths[i] && !image)
            workshop_reject(workshop, &config->art.section, keys[i], paths[i], &error);
    }
}

static void warn_of_oddities(const struct layer *layer, const struct layer_config *config,
                             const struct workshop *workshop)
{
    const struct section *section = &config->art.section;
    const int *size = workshop->screen->size;
    bool repeats = false, visible = true;
    for (int axis = X; axis < AXES; axis++) {
        const struct layout *layout = &layer->layout[axis];
        repeats |= layout->period != PERIOD_NEVER;
        visible &= layout->period != PERIOD_NEVER ||
                   (layout->position < size[axis] && layout->position + layout->size > 0);
    }
    if (!repeats && section_sets(section, "gap"))
        report_warning(workshop->report, section_place(section, "gap"),
                       "does nothing, as the layer does not repeat");
    if (!visible)
        report_warning(workshop->report, section_place(section, NULL),
                       "lies wholly outside a screen of %dx%d", size[X], size[Y]);
}

struct layer *layer_create(const struct layer_config *config, const struct workshop *workshop)
{
    if (config->art.section.broken) {
        check_files(config, workshop);
        return NULL;
    }
    const struct screen *screen = workshop->screen;
    struct layer *layer = g_new0(struct layer, 1);
    layer->name = g_strdup(config->art.section.name);
    bool loaded = true;
    for (int axis = X; axis < AXES; axis++) {
        layer->origin[axis] = layer->clip_start[axis] = screen->origin[axis];
        layer->clip_end[axis] = screen->origin[axis] + screen->size[axis];
        loaded &= motion_init(&layer->motion[axis], &config->art, axis, screen, workshop->report);
    }
    loaded &= (config->art.image ? load_picture
               : config->map     ? load_map
                                 : load_fill)(layer, config, workshop);
    if (loaded)
        warn_of_oddities(layer, config, workshop);
    else
        g_clear_pointer(&layer, layer_destroy);
    return layer;
}

struct layer *layer_create_backdrop(uint32_t color, const int inset[AXES],
                                    const struct workshop *workshop, GError **error)
{
    struct layer *layer = g_new0(struct layer, 1);
    for (int axis = X; axis < AXES; axis++) {
        int size = workshop->screen->upright_size[axis];
        layer->layout[axis] = (struct layout){.size = size, .picture_size = size, .period = size};
        layer->motion[axis].velocity = ratio_of(0, 1);
        layer->clip_start[axis] = inset[axis];
        layer->clip_end[axis] = size - inset[axis];
    }
    if (!make_fill(layer, &(struct colors){1, {color}}, ratio_of(1, 1), workshop, error))
        g_clear_pointer(&layer, layer_destroy);
    return layer;
}

void layer_destroy(gpointer data)
{
    struct layer *layer = data;
    artwork_destroy(layer->artwork);
    tilemap_destroy(layer->tilemap);
    g_free(layer->name);
    g_free(layer);
}

static guint tile_count(const struct layer *layer)
{
    return layer->tilemap ? layer->tilemap->tiles->len : 0;
}

static struct tile *tile_at(const struct layer *layer, guint number)
{
    return &g_array_index(layer->tilemap->tiles, struct tile, number);
}

guint layer_artwork_count(const struct layer *layer)
{
    return layer->tilemap ? tile_count(layer) : 1;
}

struct artwork *layer_artwork(const struct layer *layer, guint number)
{
    return layer->tilemap ? tile_at(layer, number)->artwork : layer->artwork;
}

static bool moves(const struct motion motion[AXES])
{
    return motion_moves(&motion[X]) || motion_moves(&motion[Y]);
}

bool layer_is_still(const struct layer *layer)
{
    for (guint i = 0; i < layer_artwork_count(layer); i++)
        if (artwork_is_animated(layer_artwork(layer, i)) ||
            (layer->tilemap && moves(tile_at(layer, i)->motion)))
            return false;
    return !moves(layer->motion);
}

size_t layer_bytes(const struct layer *layer)
{
    size_t bytes = layer->tilemap ? plane_bytes(layer->tilemap->plane) : 0;
    for (guint i = 0; i < layer_artwork_count(layer); i++) {
        const struct artwork *artwork = layer_artwork(layer, i);
        for (int frame = 0; frame < artwork->frame_count; frame++)
            bytes += plane_bytes(artwork->frames[frame]);
    }
    return bytes;
}

static const struct tile *find_tile(const struct layer *layer, const char *name)
{
    for (guint i = 0; i < tile_count(layer); i++)
        if (g_str_equal(tile_at(layer, i)->name, name))
            return tile_at(layer, i);
    return NULL;
}

// A pattern that shifts stays where it is. One that does not is on the map's grid.
static void continue_tile(struct tile *tile, const struct layer *layer, const struct layer *old,
                          enum axis axis, int64_t tick)
{
    const struct motion *map = &layer->motion[axis];
    struct motion *motion = &tile->motion[axis];
    const struct tile *old_tile = find_tile(old, tile->name);
    if (!old_tile || ratio_equal(motion->velocity, map->velocity)) {
        *motion = (struct motion){motion->velocity, map->since, map->base};
        return;
    }
    motion_continue(motion, &old_tile->motion[axis], tick);
    if (!tile->unbroken[axis])
        motion->base += motion_offset(map, tick) - motion_offset(&old->motion[axis], tick);
}

void layer_continue(struct layer *layer, const struct layer *old, int64_t tick)
{
    for (int axis = X; axis < AXES; axis++) {
        struct motion *motion = &layer->motion[axis];
        if (motion_moves(motion))
            motion_continue(motion, &old->motion[axis], tick);
        // The rounds that it has made so far would count for something under another period.
        int period = old->layout[axis].period;
        if (motion_moves(motion) && period != layer->layout[axis].period)
            motion->base -= floor_divide(motion_offset(motion, tick), period) * period;
        for (guint i = 0; i < tile_count(layer); i++)
            continue_tile(tile_at(layer, i), layer, old, axis, tick);
    }
}

void layer_place(const struct layer *layer, const struct screen *screen, int64_t tick,
                 struct placement *placement, struct placement *patterns)
{
    int64_t offset[AXES];
    struct stretch stretch[AXES];
    for (int axis = X; axis < AXES; axis++) {
        const struct layout *layout = &layer->layout[axis];
        offset[axis] = motion_offset(&layer->motion[axis], tick);
        stretch[axis] = (struct stretch){layer->clip_start[axis], layer->clip_end[axis],
                                         layer->origin[axis] + layout->position - offset[axis],
                                         layout->size, layout->period};
    }
    placement->plane = layer->tilemap ? layer->tilemap->plane : artwork_plane(layer->artwork, tick);
    placement->patterns = layer->tilemap ? patterns : NULL;
    screen_place(screen, stretch, placement);
    for (guint i = 0; i < tile_count(layer); i++) {
        patterns[i].plane = artwork_plane(tile_at(layer, i)->artwork, tick);
        tile_place(tile_at(layer, i), screen, tick, stretch, offset, &patterns[i]);
    }
}
