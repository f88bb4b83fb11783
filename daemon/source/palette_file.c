#include "source/palette_file.h"

#include <string.h>

#include "source/picture_reader.h"

#define MAX_TEXT_BYTES (1 << 20)

static bool is_gimp(const char *first_line)
{
    return g_str_has_prefix(first_line, "GIMP Palette");
}

static bool is_jasc(const char *first_line)
{
    return g_str_has_prefix(first_line, "JASC-PAL");
}

// Three numbers, and after them perhaps an alpha or a name.
static bool parse_color(const char *line, uint32_t *color)
{
    *color = 0xff;
    for (int channel = 0; channel < 3; channel++) {
        char *end;
        guint64 value = g_ascii_strtoull(line, &end, 10);
        if (end == line || value > 255 || (*end && !g_ascii_isspace(*end)))
            return false;
        *color = *color << 8 | (uint32_t)value;
        line = end;
    }
    return true;
}

static bool parse_colors(char **lines, uint32_t *colors, int *count, GError **error)
{
    bool jasc = is_jasc(lines[0]);
    guint line_count = g_strv_length(lines);
    // A JASC file has a version and a count on its second and third lines.
    for (guint i = jasc ? 3 : 1; i < line_count; i++) {
        const char *line = g_strstrip(lines[i]);
        if (!*line || *line == '#' || (!jasc && g_ascii_isalpha(*line) && strchr(line, ':')))
            continue;
        if (*count == PALETTE_CAPACITY)
            return fail(error, "line %u: a palette has at most %d colours", i + 1,
                        PALETTE_CAPACITY);
        if (!parse_color(line, &colors[(*count)++]))
            return fail(error, "line %u is not a colour; write red, green and blue, from 0 to 255",
                        i + 1);
    }
    if (*count == 0)
        return fail(error, "has no colours");
    if (jasc && g_ascii_strtoll(lines[2], nullptr, 10) != *count)
        return fail(error, "line 3 promises %s colours, but there are %d", lines[2], *count);
    return true;
}

// Only the numbers count, so colours may be named in any encoding.
static char **split_leniently(GBytes *contents)
{
    size_t size;
    const char *data = g_bytes_get_data(contents, &size);
    char *valid = g_utf8_make_valid(size > 0 ? data : "", (gssize)size);
    g_autoptr(GBytes) text = g_bytes_new_take(valid, strlen(valid));
    return file_split_lines(text, &(int){0});
}

int palette_file_parse(GBytes *contents, uint32_t colors[PALETTE_CAPACITY], GError **error)
{
    g_auto(GStrv) lines = split_leniently(contents);
    if (!*lines || !(is_gimp(*lines) || is_jasc(*lines)))
        return PALETTE_NOT_TEXT;
    int count = 0;
    return parse_colors(lines, colors, &count, error) ? count : 0;
}

static int read_colors(const char *path, const struct build_context *context,
                       uint32_t colors[PALETTE_CAPACITY], GError **error)
{
    g_autoptr(GBytes) contents = build_read(context, path, MAX_TEXT_BYTES, nullptr);
    int count = contents ? palette_file_parse(contents, colors, error) : PALETTE_NOT_TEXT;
    if (count != PALETTE_NOT_TEXT)
        return count;

    IMAGE_SCOPED struct image *image = picture_read_first_frame(path, context, error);
    if (!image && contents)
        g_prefix_error(error, "is not a GIMP .gpl or JASC .pal file in UTF-8, and ");
    if (image && !image->indices)
        error_set(error, "is a picture without a palette; save it as an indexed PNG or GIF");
    if (!image || !image->indices)
        return 0;
    memcpy(colors, image->palette, (size_t)image->palette_size * sizeof *colors);
    return image->palette_size;
}

int palette_file_load(const struct build_context *context, uint32_t colors[PALETTE_CAPACITY])
{
    const char *path = context->scene->palette;
    if (!path)
        return 0;
    GError *error = nullptr;
    struct digest digest;
    int count = 0;
    if (file_set_look(context->files, path, context->versions, &digest, &error))
        count = cache_find_palette(context->cache, digest, colors);
    if (count == 0 && !error)
        count = read_colors(path, context, colors, &error);
    if (error)
        build_reject(context->report, &context->scene->section, "palette", path, &error);
    else
        cache_add_palette(context->cache, digest, colors, count);
    return count;
}
