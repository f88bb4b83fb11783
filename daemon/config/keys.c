#include "config/keys.h"

#include "config/bindings.h"

#define DISPLAY(member) .offset = offsetof(struct display_config, member)
#define WALL(member) .offset = offsetof(struct wall_config, member)
#define INPUT(member) .offset = offsetof(struct input_config, member)
#define SCENE(member) .offset = offsetof(struct scene_config, member)
#define ART(member) .offset = offsetof(struct art_config, member)
#define LAYER(member) .offset = offsetof(struct layer_config, member)
#define TILE(member) .offset = offsetof(struct tile_config, member)

#define TEXT "text text_file clock"

static const struct key display_keys[] = {
    {"device", &value_name_or_auto, DISPLAY(device)},
    {"connector", &value_name_or_auto, DISPLAY(connector)},
    {"mode", &value_mode, DISPLAY(mode)},
    {"rotate", &value_rotation, DISPLAY(rotate)},
    {"margin", &value_distance, DISPLAY(margin), "0"},
    {"hours", &value_time_window, DISPLAY(hours), .repeats = true},
    {"scenes", &value_names, DISPLAY(scenes)},
    {"host", &value_name, DISPLAY(host)},
    {"left", &value_wall_place, DISPLAY(place[X]), "0"},
    {"top", &value_wall_place, DISPLAY(place[Y]), "0"},
    {},
};

static const struct key wall_keys[] = {
    {"size", &value_size, WALL(size)},
    {},
};

static const struct key scene_keys[] = {
    {"width", &value_positive, SCENE(size[X])},
    {"height", &value_positive, SCENE(size[Y])},
    {"scale", &value_positive, SCENE(scale), "1", .excludes = "width height"},
    {"background", &value_color, SCENE(background), "black"},
    {"color_mode", &value_color_mode, SCENE(color_mode), "auto"},
    {"palette", &value_path, SCENE(palette)},
    {"layers", &value_names, SCENE(layers)},
    {"when", &value_time_window, SCENE(when), .repeats = true},
    {"duration", &value_interval, SCENE(duration_us), "30s"},
    {"fade", &value_duration, SCENE(fade_us), "500ms"},
    {},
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
    {"text", &value_text, LAYER(text.lines), .excludes = "image fill map", .repeats = true},
    {"text_file", &value_path, LAYER(text.file), .excludes = "image fill map text"},
    {"clock", &value_clock, LAYER(text.clock), .excludes = "image fill map text text_file"},
    {"font", &value_name, LAYER(text.font), "Sans", .needs = TEXT},
    {"size", &value_extent, LAYER(text.size), "5%", .needs = TEXT},
    {"color", &value_color, LAYER(text.color), "white", .needs = TEXT},
    {"align", &value_align, LAYER(text.align), .needs = TEXT},
    {"outline", &value_outline, LAYER(text.outline), "0", .needs = TEXT},
    {"background", &value_color, LAYER(text.background), "transparent", .needs = TEXT},
    {"padding", &value_distance, LAYER(text.padding), "0", .needs = TEXT},
    {"markup", &value_boolean, LAYER(text.markup), "no", .needs = TEXT},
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
    {"watch", &value_boolean, LAYER(watch), "no", .needs = "image"},
    {"opacity", &value_opacity, LAYER(opacity), "100%"},
    {"depth", &value_depth, LAYER(depth), "0"},
    {"tap", &value_action, LAYER(tap)},
    {},
};

static const struct key tile_keys[] = {
    ART_KEYS,
    {"char", &value_characters, TILE(characters), .needs = "image charset"},
    {"charset", &value_path, TILE(charset), .needs = "colors", .excludes = "image"},
    {"codes", &value_codes, TILE(codes), .needs = "charset"},
    {"colors", &value_tile_colors, TILE(colors), .needs = "charset"},
    {"follow", &value_percent, TILE(follow), "100%"},
    {},
};

static const struct key input_keys[] = {
    {"drag", &value_boolean, INPUT(drag), "no"},
    {"tap", &value_action, INPUT(tap)},
    {BINDING_PREFIX "NAME", &value_bindings, INPUT(bindings)},
    {"idle", &value_interval, INPUT(idle_us), "60s"},
    {"console", &value_boolean, INPUT(console), "no"},
    {},
};

#define KEPT_IN(type, list) sizeof(struct type), offsetof(struct config, list)

const struct section_type section_types[] = {
    {"display", NAME_OPTIONAL, 256, KEPT_IN(display_config, displays), nullptr, display_keys},
    {"wall", NAME_NEVER, 1, KEPT_IN(wall_config, walls), "size", wall_keys},
    {"scene", NAME_OPTIONAL, MAX_SCENES, KEPT_IN(scene_config, scenes), nullptr, scene_keys},
    {"layer", NAME_ALWAYS, 256, KEPT_IN(layer_config, layers), "image fill " TEXT " map",
     layer_keys},
    {"tile", NAME_ALWAYS, 4096, KEPT_IN(tile_config, tiles), "char", tile_keys},
    {"input", NAME_NEVER, 1, KEPT_IN(input_config, inputs), nullptr, input_keys},
    {},
};

const struct key *section_type_key(const struct section_type *type, const char *name)
{
    for (const struct key *key = type->keys; key->name; key++)
        if (g_ascii_strcasecmp(key->name, name) == 0)
            return key;
    return nullptr;
}
