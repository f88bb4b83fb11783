#include "source/map.h"

#include "source/image_request.h"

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
    const struct build_context *context;
    GHashTable *parts;   // by character
    GHashTable *numbers; // 1 + the position in the tile map's list, by tile_config
    struct tilemap *tilemap;
};

static char *character_text(gunichar character)
{
    if (character == '\t')
        return g_strdup("\\t");
    return g_unichar_isgraph(character) && !g_unichar_iszerowidth(character)
               ? g_ucs4_to_utf8(&character, 1, NULL, NULL, NULL)
               : g_strdup_printf("U+%04X", character);
}

static bool list_parts(struct builder *builder, const struct tile_config *tile)
{
    const struct characters *characters = &tile->characters;
    for (int i = 0; i < characters->columns * characters->rows; i++) {
        gpointer key = GUINT_TO_POINTER(characters->cells[i]);
        const struct part *earlier = g_hash_table_lookup(builder->parts, key);
        if (earlier) {
            g_autofree char *text = character_text(characters->cells[i]);
            report_error(builder->context->report, section_place(&tile->art.section, "char"),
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

struct sizing {
    const struct tile_config *tile;
    const struct builder *builder;
};

// At a fractional scale some cells are a pixel larger than others. A tile that stays on the grid
// is made large enough for those, or its opposite edge would show as a hairline.
static bool lay_out_tile(const void *data, const int natural_size[AXES], struct layout layout[AXES],
                         GError **error)
{
    const struct sizing *sizing = data;
    struct ratio size[AXES];
    for (int axis = X; axis < AXES; axis++) {
        size[axis] = ratio_times(sizing->builder->layout[axis].scale, natural_size[axis]);
        if (!shifts(sizing->tile, axis))
            size[axis] = ratio_of(-ratio_floor_times(ratio_times(size[axis], -1), 1), 1);
    }
    return check_tile_size(sizing->tile, sizing->builder->layer->cell, natural_size, error) &&
           layout_pattern(layout, size, error);
}

static bool load_tile(const struct builder *builder, const struct tile_config *config,
                      struct tile *tile)
{
    const struct build_context *context = builder->context;
    const struct art_config *art = &config->art;
    struct image_request request = {
        {art->filter == FILTER_AUTO ? builder->layer->art.filter : art->filter,
         builder->layer->opacity, art->fps, art->cycles},
        lay_out_tile,
        &(struct sizing){config, builder}};
    struct layout layout[AXES];
    tile->texture = config->charset ? picture_from_charset(context, config, &request, layout)
                                    : picture_from_file(context, art, &request, layout);
    tile->follow = ratio_to_double(config->follow);
    for (int axis = X; tile->texture && axis < AXES; axis++) {
        // A tile of several characters stands where it was put, so only a map of whole tiles lets
        // it run on.
        int cells = axis == X ? config->characters.columns : config->characters.rows;
        tile->unbroken[axis] = shifts(config, axis) && builder->map->size[axis] % cells == 0;
        struct motion *motion = &tile->motion[axis];
        if (!motion_init(motion, art, axis, context->screen, context->report))
            return false;
        motion->velocity = ratio_add(
            motion->velocity, ratio_multiply(config->follow, builder->motion[axis].velocity));
    }
    return tile->texture != NULL;
}

static bool use_character(struct builder *builder, gunichar character, size_t position)
{
    const struct part *part = g_hash_table_lookup(builder->parts, GUINT_TO_POINTER(character));
    if (!part) {
        g_autofree char *text = character_text(character);
        size_t width = (size_t)builder->map->size[X];
        report_error(builder->context->report, section_place(&builder->layer->art.section, "map"),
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
    g_hash_table_add(builder->context->used_tiles, config);
    return loaded;
}

static bool load_tiles(struct builder *builder)
{
    bool loaded = true;
    const GPtrArray *tiles = builder->context->config->tiles;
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

static int cell_edge(const void *data, enum axis axis, int cell)
{
    const struct builder *builder = data;
    return cell == builder->map->size[axis]
               ? builder->layout[axis].size
               : to_screen(builder, axis, (int64_t)cell * builder->layer->cell[axis]);
}

// Where the pattern's column 0 lies on the upright map, for one cell.
static int pattern_origin(const struct builder *builder, const struct part *part,
                          const struct tile *tile, enum axis axis, int cell)
{
    int64_t corner = (int64_t)(cell - part->cell[axis]) * builder->layer->cell[axis];
    if (is_one_character(part->config))
        corner -= corner % tile->texture->natural_size[axis];
    // At a fractional scale, copies of a tile differ in size by a pixel. One that shifts must not
    // start anew with each, or it would shimmer as the joints pass over it.
    if (shifts(part->config, axis))
        corner = floor_modulo(corner, tile->texture->natural_size[axis]);
    return to_screen(builder, axis, corner);
}

static int find_tile(const void *data, const int cell[AXES], int origin[AXES])
{
    const struct builder *builder = data;
    gunichar character = builder->map->cells[(ptrdiff_t)cell[Y] * builder->map->size[X] + cell[X]];
    if (character == MAP_CLEAR)
        return -1;
    const struct part *part = g_hash_table_lookup(builder->parts, GUINT_TO_POINTER(character));
    int number = GPOINTER_TO_INT(g_hash_table_lookup(builder->numbers, part->config)) - 1;
    for (int axis = X; axis < AXES; axis++)
        origin[axis] = pattern_origin(builder, part, tilemap_tile(builder->tilemap, (guint)number),
                                      axis, cell[axis]);
    return number;
}

struct tilemap *charmap_create(const struct layer_config *layer, const struct map *map,
                               const struct layout layout[AXES], const struct motion motion[AXES],
                               const struct build_context *context)
{
    struct tilemap *tilemap = tilemap_create();
    g_autoptr(GHashTable) parts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    struct builder builder = {layer, map, layout, motion, context, parts, numbers, tilemap};
    struct grid grid = {{map->size[X], map->size[Y]}, cell_edge, find_tile, &builder};
    GError *error = NULL;
    if (load_tiles(&builder) &&
        (tilemap_place_tiles(tilemap, &grid, &context->screen->rotation, &error) ||
         build_reject(context, &layer->art.section, "map", layer->map, &error)))
        return tilemap;
    tilemap_destroy(tilemap);
    return NULL;
}
