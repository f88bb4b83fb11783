#include "source/map_file.h"

#include "base/image.h"
#include "base/memory.h"

bool map_parse(struct map *map, char **lines, GError **error)
{
    *map = (struct map){.size[Y] = (int)g_strv_length(lines)};
    // Editors leave empty lines at the end, which would lift a map that stands on the bottom.
    while (map->size[Y] > 0 && !*lines[map->size[Y] - 1])
        map->size[Y]--;
    for (char **line = lines; *line; line++) {
        int length = (int)g_utf8_strlen(*line, -1);
        map->size[X] = MAX(map->size[X], length);
    }
    if (map->size[X] == 0)
        return fail(error, "has no cells");
    if (MAX(map->size[X], map->size[Y]) > IMAGE_MAX_SIDE)
        return fail(error, "is %dx%d cells, past the limit of %d a side", map->size[X],
                    map->size[Y], IMAGE_MAX_SIDE);
    uint64_t count = (uint64_t)map->size[X] * (uint64_t)map->size[Y];
    gunichar *cell = map->cells = memory_allocate(count * sizeof *cell, error);
    for (int y = 0; cell && y < map->size[Y]; y++) {
        const char *at = lines[y];
        for (int x = 0; x < map->size[X]; x++) {
            gunichar character = g_utf8_get_char(at);
            bool blank = !character || g_unichar_type(character) == G_UNICODE_SPACE_SEPARATOR;
            *cell++ = blank ? MAP_CLEAR : character;
            at = character ? g_utf8_next_char(at) : at;
        }
    }
    return map->cells != nullptr;
}

void map_finish(struct map *map)
{
    g_clear_pointer(&map->cells, memory_free);
}
