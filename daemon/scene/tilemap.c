#include "scene/tilemap.h"

#include "scene/source.h"

// What a map character stands for: one cell of a tile.
struct part {
    const struct tile_config *config;
    int cell[AXES];
};

struct builder {
    const struct layer_config *layer;
    const struct map *map;
    const struct layout *layout;
    const struct motion *motion;
    const struct workshop *workshop;
    GHashTable *parts;   // by character
    GHashTable *numbers; // 1 + the position in the tile map's list, by tile_config
    struct tilemap *tilemap;
};

static char *character_text(gunichar character)
{
    return character == '\t' ? g_strdup("\\t") : g_ucs4_to_utf8(&character, 1, NULL, NULL, NULL);
}

static bool list_parts(struct builder *builder, const struct tile_config *tile)
{
    const struct characters *characters = &tile->characters;
    for (int i = 0; i < characters->columns * characters->rows; i++) {
        gpointer key = GUINT_TO_POINTER(characters->cells[i]);
        const struct part *earlier = g_hash_table_lookup(builder->parts, key);
        if (earlier) {
            g_autofree char *text = character_text(characters->cells[i]);
            report_error(builder->workshop->report, section_place(&tile->art.section, "char"),
                         "\"%s\" already stands for a cell of [%s]", text,
                         earlier->config->art.section.title);
            return false;
        }
        struct part part = {tile, {i % characters->columns, i / characters->columns}};
        g_hash_table_insert(builder->parts, key, g_memdup2(&part, sizeof part));
    }
    return true;
}

static bool is_one_character(const struct tile_config *tile)
{
    return tile->characters.columns * tile->characters.rows == 1;
}

static bool shifts(const struct tile_config *tile, enum axis axis)
{
    return !ratio_equal(tile->follow, ratio_of(1, 1)) ||
           tile->art.speed[axis].pixels.numerator != 0;
}

struct sizing {
    const struct tile_config *tile;
    const struct layout *map;
};

// At a fractional scale some cells are a pixel larger than others. A tile that stays on the grid
// is made large enough for those, or its opposite edge would show as a hairline.
static bool lay_out_tile(struct layout layout[AXES], const struct sizing *sizing,
                         const int natural_size[AXES], GError **error)
{
    struct ratio size[AXES];
    for (int axis = X; axis < AXES; axis++) {
        size[axis] = ratio_times(sizing->map[axis].scale, natural_size[axis]);
        if (!shifts(sizing->tile, axis))
            size[axis] = ratio_of(-ratio_floor_times(ratio_times(size[axis], -1), 1), 1);
    }
    return layout_pattern(layout, size, error);
}

static void choose_tile_size(const void *data, const int natural_size[AXES], int size[AXES])
{
    struct layout layout[AXES];
    if (lay_out_tile(layout, data, natural_size, NULL))
        for (int axis = X; axis < AXES; axis++)
            size[axis] = layout[axis].size;
}

static bool check_tile_size(const struct tile_config *tile, const int cell[AXES],
                            const int size[AXES], GError **error)
{
    int64_t width = (int64_t)tile->characters.columns * cell[X];
    int64_t height = (int64_t)tile->characters.rows * cell[Y];
    return is_one_character(tile) || (size[X] == width && size[Y] == height) ||
           fail(error,
                "is %dx%d, but %dx%d cells of %dx%d make %" G_GINT64_FORMAT "x%" G_GINT64_FORMAT,
                size[X], size[Y], tile->characters.columns, tile->characters.rows, cell[X], cell[Y],
                width, height);
}

static bool load_tile(const struct builder *builder, const struct tile_config *config,
                      struct tile *tile)
{
    const struct workshop *workshop = builder->workshop;
    const struct art_config *art = &config->art;
    const struct sizing sizing = {config, builder->layout};
    IMAGE_SCOPED struct image *image =
        config->charset
            ? source_charset(workshop, config)
            : source_picture(workshop, art, &(struct size_hint){choose_tile_size, &sizing});
    if (!image)
        return false;
    struct treatment treatment = {art->filter == FILTER_AUTO ? builder->layer->art.filter
                                                             : art->filter,
                                  builder->layer->opacity, art->fps, art->cycles};
    struct layout layout[AXES];
    GError *error = NULL;
    if (!check_tile_size(config, builder->layer->cell, image->natural_size, &error) ||
        !lay_out_tile(layout, &sizing, image->natural_size, &error) ||
        !(tile->artwork = artwork_create(image, &treatment, layout, workshop, &error)))
        return workshop_reject(workshop, &art->section, config->charset ? "charset" : "image",
                               config->charset ? config->charset : art->image, &error);
    for (int axis = X; axis < AXES; axis++) {
        tile->natural_size[axis] = image->natural_size[axis];
        tile->size[axis] = layout[axis].size;
        // A tile of several characters stands where it was put, so only a map of whole tiles lets
        // it run on.
        int cells = axis == X ? config->characters.columns : config->characters.rows;
        tile->unbroken[axis] = shifts(config, axis) && builder->map->size[axis] % cells == 0;
        struct motion *motion = &tile->motion[axis];
        if (!motion_init(motion, art, axis, workshop->screen, workshop->report))
            return false;
        struct ratio followed = ratio_multiply(config->follow, builder->motion[axis].velocity);
        motion->velocity = ratio_add(motion->velocity, followed);
    }
    return true;
}

static bool use_character(struct builder *builder, gunichar character, size_t position)
{
    const struct part *part = g_hash_table_lookup(builder->parts, GUINT_TO_POINTER(character));
    if (!part) {
        g_autofree char *text = character_text(character);
        size_t width = (size_t)builder->map->size[X];
        report_error(builder->workshop->report, section_place(&builder->layer->art.section, "map"),
                     "%s:%zu: no [tile] has the character \"%s\" in column %zu",
                     builder->layer->map, position / width + 1, text, position % width + 1);
        return false;
    }
    gpointer config = (gpointer)part->config;
    if (g_hash_table_contains(builder->numbers, config))
        return true;
    GArray *tiles = builder->tilemap->tiles;
    struct tile tile = {.name = g_strdup(part->config->art.section.name)};
    bool loaded = !part->config->art.section.broken && load_tile(builder, part->config, &tile);
    g_array_append_val(tiles, tile);
    g_hash_table_insert(builder->numbers, config, GUINT_TO_POINTER(tiles->len));
    g_hash_table_add(builder->workshop->used_tiles, config);
    return loaded;
}

static bool load_tiles(struct builder *builder)
{
    bool loaded = true;
    const GPtrArray *tiles = builder->workshop->config->tiles;
    for (guint i = 0; i < tiles->len; i++)
        loaded &= list_parts(builder, tiles->pdata[i]);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    size_t count = (size_t)builder->map->size[X] * (size_t)builder->map->size[Y];
    for (size_t i = 0; i < count; i++) {
        gunichar character = builder->map->cells[i];
        if (character != MAP_CLEAR && g_hash_table_add(seen, GUINT_TO_POINTER(character)))
            loaded &= use_character(builder, character, i);
    }
    return loaded;
}

static int to_screen(const struct builder *builder, enum axis axis, int64_t map_pixels)
{
    return (int)ratio_round(ratio_times(builder->layout[axis].scale, map_pixels));
}

// Where a cell begins along one of the plane's axes. Both count the way the panel does.
static int cell_edge(const struct builder *builder, enum axis axis, int cell)
{
    const struct turn *turn = &builder->workshop->screen->turn;
    enum axis source = turn->source[axis];
    int upright = turn->flipped[axis] ? builder->map->size[source] - cell : cell;
    int edge = upright == builder->map->size[source]
                   ? builder->layout[source].size
                   : to_screen(builder, source, (int64_t)upright * builder->layer->cell[source]);
    return turn->flipped[axis] ? builder->layout[source].size - edge : edge;
}

// Where the pattern's column 0 lies on the upright map, for one cell.
static int pattern_origin(const struct builder *builder, const struct part *part,
                          const struct tile *tile, enum axis axis, int cell)
{
    int64_t corner = (int64_t)(cell - part->cell[axis]) * builder->layer->cell[axis];
    if (is_one_character(part->config))
        corner -= corner % tile->natural_size[axis];
    // At a fractional scale, copies of a tile differ in size by a pixel. One that shifts must not
    // start anew with each, or it would shimmer as the joints pass over it.
    if (shifts(part->config, axis))
        corner = floor_modulo(corner, tile->natural_size[axis]);
    return to_screen(builder, axis, corner);
}

// The window of the cell at `place`, counted the way the panel does. False if the cell is clear.
static bool find_window(const struct builder *builder, const int place[AXES], struct span *window)
{
    const struct turn *turn = &builder->workshop->screen->turn;
    const struct map *map = builder->map;
    int cell[AXES];
    for (int axis = X; axis < AXES; axis++)
        cell[turn->source[axis]] =
            turn->flipped[axis] ? map->size[turn->source[axis]] - 1 - place[axis] : place[axis];
    gunichar character = map->cells[(ptrdiff_t)cell[Y] * map->size[X] + cell[X]];
    if (character == MAP_CLEAR)
        return false;
    const struct part *part = g_hash_table_lookup(builder->parts, GUINT_TO_POINTER(character));
    *window = (struct span){
        .start = cell_edge(builder, X, place[X]),
        .end = cell_edge(builder, X, place[X] + 1),
        .kind = SPAN_WINDOW,
        .value = GPOINTER_TO_UINT(g_hash_table_lookup(builder->numbers, part->config)) - 1,
    };
    const struct tile *tile = &g_array_index(builder->tilemap->tiles, struct tile, window->value);
    for (int axis = X; axis < AXES; axis++) {
        enum axis source = turn->source[axis];
        int origin = pattern_origin(builder, part, tile, source, cell[source]);
        origin = turn->flipped[axis] ? builder->layout[source].size - origin : origin;
        window->phase[axis] = (int)floor_modulo(-origin, tile->size[source]);
    }
    return window->start < window->end;
}

static size_t find_row_of_windows(const struct builder *builder, int row, int columns,
                                  struct span *windows)
{
    size_t count = 0;
    for (int column = 0; column < columns; column++) {
        struct span *window = &windows[count], *last = count > 0 ? window - 1 : NULL;
        if (!find_window(builder, (const int[]){column, row}, window))
            continue;
        if (last && last->end == window->start && last->value == window->value &&
            last->phase[X] == window->phase[X] && last->phase[Y] == window->phase[Y])
            last->end = window->end;
        else
            count++;
    }
    return count;
}

static bool make_plane(const struct builder *builder, GError **error)
{
    const enum axis *source = builder->workshop->screen->turn.source;
    struct plane *plane = builder->tilemap->plane = plane_create(
        builder->layout[source[X]].size, builder->layout[source[Y]].size, PLANE_INDEXED, 0, error);
    if (!plane)
        return false;
    int columns = builder->map->size[source[X]];
    g_autofree struct span *windows = g_new(struct span, columns);
    for (int row = 0; row < builder->map->size[source[Y]]; row++)
        if (!plane_add_windows(plane, windows, find_row_of_windows(builder, row, columns, windows),
                               cell_edge(builder, Y, row + 1) - cell_edge(builder, Y, row), error))
            return false;
    plane_seal(plane);
    return true;
}

static void tile_finish(gpointer data)
{
    struct tile *tile = data;
    g_free(tile->name);
    artwork_destroy(tile->artwork);
}

struct tilemap *tilemap_create(const struct layer_config *layer, const struct map *map,
                               const struct layout layout[AXES], const struct motion motion[AXES],
                               const struct workshop *workshop)
{
    struct tilemap *tilemap = g_new0(struct tilemap, 1);
    tilemap->tiles = g_array_new(FALSE, FALSE, sizeof(struct tile));
    g_array_set_clear_func(tilemap->tiles, tile_finish);
    g_autoptr(GHashTable) parts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    struct builder builder = {layer, map, layout, motion, workshop, parts, numbers, tilemap};
    GError *error = NULL;
    if (load_tiles(&builder) &&
        (make_plane(&builder, &error) ||
         workshop_reject(workshop, &layer->art.section, "map", layer->map, &error)))
        return tilemap;
    tilemap_destroy(tilemap);
    return NULL;
}

void tilemap_destroy(struct tilemap *tilemap)
{
    if (!tilemap)
        return;
    plane_unref(tilemap->plane);
    g_array_unref(tilemap->tiles);
    g_free(tilemap);
}

void tile_place(const struct tile *tile, const struct screen *screen, int64_t tick,
                const struct stretch map[AXES], const int64_t map_offset[AXES],
                struct placement *pattern)
{
    for (int axis = X; axis < AXES; axis++) {
        enum axis source = screen->turn.source[axis];
        int64_t shift = motion_offset(&tile->motion[source], tick) - map_offset[source];
        int64_t phase = screen->turn.flipped[axis] ? -shift : shift;
        pattern->anchored[axis] = tile->unbroken[source];
        phase -= pattern->anchored[axis] ? screen_position(screen, axis, map) : 0;
        pattern->period[axis] = axis == X ? pattern->plane->width : pattern->plane->height;
        pattern->phase[axis] = (int)floor_modulo(phase, tile->size[source]);
    }
}
