// A map: every character of the file is in its cell, and all other cells are clear.
#include "base/file.h"
#include "source/map_file.h"
#include "target.h"

static void check_row(const struct map *map, int y, const char *line)
{
    glong length;
    g_autofree gunichar *characters = g_utf8_to_ucs4_fast(line, -1, &length);
    g_assert_cmpint(length, <=, map->size[X]);
    for (int x = 0; x < map->size[X]; x++) {
        gunichar cell = map->cells[y * map->size[X] + x];
        if (cell == MAP_CLEAR)
            g_assert_true(x >= length || g_unichar_isspace(characters[x]));
        else
            g_assert_true(x < length && cell == characters[x]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) contents = g_bytes_new_static(data, size);
    int bad_line = 0;
    g_auto(GStrv) lines = file_split_lines(contents, &bad_line);
    g_assert_true(!lines == (bad_line > 0));
    if (!lines)
        return 0;
    g_autoptr(GError) error = nullptr;
    struct map map;
    bool parsed = map_parse(&map, lines, &error);
    g_assert_true(parsed == !error);
    for (int y = 0; parsed && y < map.size[Y]; y++)
        check_row(&map, y, lines[y]);
    for (int y = map.size[Y]; parsed && lines[y]; y++)
        g_assert_cmpstr(lines[y], ==, "");
    map_finish(&map);
    return 0;
}
