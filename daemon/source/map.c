// The kind of layer that is a text file of characters, and the [tile] sections that draw them.
#include "source/grid.h"
#include "source/kind.h"
#include "source/map_file.h"
#include "source/tile.h"

#define MAX_FILE_BYTES (16 << 20)

// What a map character stands for: one cell of a tile.
struct part {
    const struct tile_config *config;
    int cell[AXES];
};

struct builder {
    struct layer *layer;
    const struct map *map;
    const struct build_context *context;
    GHashTable *parts;   // by character
    GHashTable *numbers; // 1 + the position in the tile map's list, by tile_config
    GArray *edges[AXES]; // where each cell begins, and the last ends, in screen pixels
};

static char *character_text(gunichar character)
{
    if (character == '\t')
        return g_strdup("\\t");
    return g_unichar_isgraph(character) && !g_unichar_iszerowidth(character)
               ? g_ucs4_to_utf8(&character, 1, nullptr, nullptr, nullptr)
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
        struct part part = {
            .config = tile,
            .cell = {i % characters->columns, i / characters->columns},
        };
        g_hash_table_insert(builder->parts, key, g_memdup2(&part, sizeof part));
    }
    return true;
}

static bool use_character(struct builder *builder, gunichar character, size_t position)
{
    const struct part *part = g_hash_table_lookup(builder->parts, GUINT_TO_POINTER(character));
    if (!part) {
        g_autofree char *text = character_text(character);
        size_t width = (size_t)builder->map->size[X];
        report_error(builder->context->report,
                     section_place(&builder->layer->config->art.section, "map"),
                     "%s:%zu: no [tile] has the character \"%s\" in column %zu",
                     builder->layer->config->map, position / width + 1, text, position % width + 1);
        return false;
    }
    gpointer config = (gpointer)part->config;
    if (g_hash_table_contains(builder->numbers, config))
        return true;
    GArray *tiles = builder->layer->tilemap->tiles;
    struct tile tile;
    bool loaded =
        tile_build(&tile, part->config, builder->layer, builder->map->size, builder->context);
    g_array_append_val(tiles, tile);
    g_hash_table_insert(builder->numbers, config, GUINT_TO_POINTER(tiles->len));
    if (builder->context->used_tiles)
        g_hash_table_add(builder->context->used_tiles, config);
    return loaded;
}

static bool load_tiles(struct builder *builder)
{
    bool loaded = true;
    const GPtrArray *tiles = builder->context->config->tiles;
    for (guint i = 0; i < tiles->len; i++)
        loaded &= list_parts(builder, tiles->pdata[i]);
    g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);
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
    return (int)ratio_round(ratio_times(builder->layer->layout[axis].scale, map_pixels));
}

static GArray *find_edges(const struct builder *builder, enum axis axis)
{
    const struct layer *layer = builder->layer;
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(int));
    for (int64_t cell = 0; cell < builder->map->size[axis]; cell++) {
        int edge = to_screen(builder, axis, cell * layer->config->cell[axis]);
        g_array_append_val(edges, edge);
    }
    return g_array_append_val(edges, layer->layout[axis].size);
}

// Where the pattern's column 0 lies on the upright map, for one cell.
static int pattern_origin(const struct builder *builder, const struct part *part,
                          const struct tile *tile, enum axis axis, int cell)
{
    int64_t corner = (int64_t)(cell - part->cell[axis]) * builder->layer->config->cell[axis];
    int tile_size = image_whole_pixels(tile->texture->natural_size[axis]);
    if (tile_is_one_character(part->config))
        corner -= corner % tile_size;
    // At a fractional scale, copies of a tile differ in size by a pixel. One that shifts must not
    // start anew with each, or it would shimmer as the joints pass over it.
    if (tile_shifts(part->config, axis))
        corner = floor_modulo(corner, tile_size);
    return to_screen(builder, axis, corner);
}

static struct cell cell_at(const void *data, const int at[AXES])
{
    const struct builder *builder = data;
    const struct map *map = builder->map;
    struct cell cell = {.tile = NO_TILE};
    int place[AXES];
    for (int axis = X; axis < AXES; axis++) {
        place[axis] = edges_find(builder->edges[axis], at[axis]);
        cell.area.start[axis] = g_array_index(builder->edges[axis], int, place[axis]);
        cell.area.end[axis] = g_array_index(builder->edges[axis], int, place[axis] + 1);
    }
    gunichar character = map->cells[(ptrdiff_t)place[Y] * map->size[X] + place[X]];
    if (character == MAP_CLEAR)
        return cell;
    const struct part *part = g_hash_table_lookup(builder->parts, GUINT_TO_POINTER(character));
    cell.tile = GPOINTER_TO_INT(g_hash_table_lookup(builder->numbers, part->config)) - 1;
    const struct tile *tile = tilemap_tile(builder->layer->tilemap, (guint)cell.tile);
    for (int axis = X; axis < AXES; axis++)
        cell.origin[axis] = pattern_origin(builder, part, tile, axis, place[axis]);
    return cell;
}

// What is wrong with a tile is reported, and sets no error.
static bool build_tilemap(struct layer *layer, const struct map *map,
                          const struct build_context *context, GError **error)
{
    const int *cell = layer->config->cell;
    const double natural_size[AXES] = {(double)map->size[X] * cell[X],
                                       (double)map->size[Y] * cell[Y]};
    if (!layout_layer(layer->layout, layer->config, natural_size, context->screen, error))
        return false;
    g_autoptr(GHashTable) parts = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    g_autoptr(GHashTable) numbers = g_hash_table_new(nullptr, nullptr);
    struct builder builder = {
        .layer = layer,
        .map = map,
        .context = context,
        .parts = parts,
        .numbers = numbers,
    };
    layer->tilemap = tilemap_create();
    if (!load_tiles(&builder))
        return false;
    g_autoptr(GArray) columns = find_edges(&builder, X);
    g_autoptr(GArray) rows = find_edges(&builder, Y);
    builder.edges[X] = columns;
    builder.edges[Y] = rows;
    const struct grid grid = {
        .size = {layer->layout[X].size, layer->layout[Y].size},
        .edge_count = {map->size[X], map->size[Y]},
        .cell_at = cell_at,
        .data = &builder,
    };
    return grid_fill_tilemap(&grid, &context->screen->rotation, layer->tilemap, error);
}

static bool read_map(struct map *map, const struct build_context *context, const char *path,
                     GError **error)
{
    g_auto(GStrv) lines = build_read_lines(context, path, MAX_FILE_BYTES, error);
    return lines && map_parse(map, lines, error);
}

static bool build(struct layer *layer, const struct build_context *context)
{
    const struct layer_config *config = layer->config;
    struct map map = {};
    GError *error = nullptr;
    bool built =
        read_map(&map, context, config->map, &error) && build_tilemap(layer, &map, context, &error);
    if (error)
        build_reject(context->report, &config->art.section, "map", config->map, &error);
    map_finish(&map);
    return built;
}

const struct layer_kind map_kind = {
    .keys = "map",
    .default_depth = DEPTH_REFERENCE,
    .build = build,
};
