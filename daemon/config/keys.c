#include "config/keys.h"

#define DISPLAY(member) .offset = offsetof(struct display_config, member)
#define SCENE(member) .offset = offsetof(struct scene_config, member)
#define ART(member) .offset = offsetof(struct art_config, member)
#define LAYER(member) .offset = offsetof(struct layer_config, member)
#define TILE(member) .offset = offsetof(struct tile_config, member)

static const struct key display_keys[] = {
    {"device", &value_name_or_auto, DISPLAY(device)},
    {"connector", &value_name_or_auto, DISPLAY(connector)},
    {"mode", &value_mode, DISPLAY(mode)},
    {"rotate", &value_rotation, DISPLAY(rotate)},
    {"margin", &value_distance, DISPLAY(margin), "0"},
    {0},
};

static const struct key scene_keys[] = {
    {"width", &value_positive, SCENE(size[X])},
    {"height", &value_positive, SCENE(size[Y])},
    {"scale", &value_positive, SCENE(scale), "1", .excludes = "width height"},
    {"background", &value_color, SCENE(background), "black"},
    {"color_mode", &value_color_mode, SCENE(color_mode), "auto"},
    {"palette", &value_path, SCENE(palette)},
    {0},
};

// clang-format off
#define ART_KEYS \
    {"image", &value_path, ART(image)}, \
    {"mask", &value_path, ART(mask), .needs = "image"}, \
    {"transparent", &value_transparent, ART(transparent), .needs = "image", .excludes = "mask"}, \
    {"frames", &value_count, ART(frames), "1", .needs = "image"}, \
    {"fps", &value_positive, ART(fps), "10", .needs = "frames"}, \
    {"cycle", &value_cycle, ART(cycles), .needs = "image", .repeats = true}, \
    {"filter", &value_filter, ART(filter), "auto", .needs = "image map"}, \
    {"speed", &value_speed, ART(speed[X]), "0"}, \
    {"speed_y", &value_speed, ART(speed[Y]), "0"}
// clang-format on

static const struct key layer_keys[] = {
    ART_KEYS,
    {"fill", &value_fill, LAYER(fill), .excludes = "image map"},
    {"map", &value_path, LAYER(map), .excludes = "image"},
    {"cell", &value_size, LAYER(cell), "8x8", .needs = "map"},
    {"repeat", &value_repeat, LAYER(repeat)},
    {"gap", &value_distance, LAYER(gap), "0"},
    {"left", &value_position, LAYER(from_start[X])},
    {"right", &value_position, LAYER(from_end[X]), .excludes = "left"},
    {"top", &value_position, LAYER(from_start[Y])},
    {"bottom", &value_position, LAYER(from_end[Y]), .excludes = "top"},
    {"width", &value_extent, LAYER(size[X])},
    {"height", &value_extent, LAYER(size[Y])},
    {"fit", &value_fit, LAYER(fit), .needs = "image"},
    {"opacity", &value_opacity, LAYER(opacity), "100%"},
    {0},
};

static const struct key tile_keys[] = {
    ART_KEYS,
    {"char", &value_characters, TILE(characters), .needs = "image charset"},
    {"charset", &value_path, TILE(charset), .needs = "colors", .excludes = "image"},
    {"codes", &value_codes, TILE(codes), .needs = "charset"},
    {"colors", &value_tile_colors, TILE(colors), .needs = "charset"},
    {"follow", &value_percent, TILE(follow), "100%"},
    {0},
};

#define KEPT_IN(type, list) sizeof(struct type), offsetof(struct config, list)

const struct section_type section_types[] = {
    {"display", NAME_NEVER, 1, KEPT_IN(display_config, displays), NULL, display_keys},
    {"scene", NAME_NEVER, 1, KEPT_IN(scene_config, scenes), NULL, scene_keys},
    {"layer", NAME_ALWAYS, 256, KEPT_IN(layer_config, layers), "image fill map", layer_keys},
    {"tile", NAME_ALWAYS, 4096, KEPT_IN(tile_config, tiles), "char", tile_keys},
    {0},
};

const struct key *section_type_key(const struct section_type *type, const char *name)
{
    for (const struct key *key = type->keys; key->name; key++)
        if (g_ascii_strcasecmp(key->name, name) == 0)
            return key;
    return NULL;
}
