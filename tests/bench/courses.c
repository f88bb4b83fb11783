// Every visible pixel is noise, so that no contestant gains from flat colour or repeated rows.
#include <png.h>
#include <string.h>

#include "base/file.h"
#include "decode/decode.h"
#include "race.h"

#define PIXEL_ART_HEIGHT 270
#define PIXEL_ART_COLORS 32

struct artist {
    struct course *course;
    GRand *random;
    int colors;
};

static int roll(const struct artist *artist, int least, int most)
{
    return g_rand_int_range(artist->random, least, most + 1);
}

static struct sheet *add_sheet(struct course *course, int width, int height, int top)
{
    struct sheet *sheet = &course->sheets[course->sheet_count++];
    size_t count = (size_t)width * (size_t)height;
    *sheet = (struct sheet){width,
                            height,
                            top,
                            course->sheet_count,
                            .pixels = g_new0(uint32_t, count),
                            .indices = course->indexed ? g_malloc0(count) : nullptr};
    return sheet;
}

// Twice the screen's width, over the given share of its height from the bottom.
static struct sheet *add_strip(const struct artist *artist, int percent)
{
    struct course *course = artist->course;
    int height = course->height * percent / 100;
    return add_sheet(course, 2 * course->width, height, course->height - height);
}

static void dab(const struct artist *artist, struct sheet *sheet, int x, int y, uint32_t alpha)
{
    size_t at = (size_t)y * (size_t)sheet->width + (size_t)x;
    uint32_t noise = g_rand_int(artist->random);
    if (sheet->indices) {
        sheet->indices[at] = (uint8_t)(1 + noise % (uint32_t)(artist->colors - 1));
        noise = artist->course->palette[sheet->indices[at]];
    }
    sheet->pixels[at] = color_with_alpha(noise | 1, alpha);
    sheet->soft |= alpha < 255;
}

static void cover(const struct artist *artist, struct sheet *sheet, uint32_t alpha)
{
    for (int y = 0; y < sheet->height; y++)
        for (int x = 0; x < sheet->width; x++)
            dab(artist, sheet, x, y, alpha);
    sheet->opaque = alpha == 255;
}

// Boxes of random widths and heights, with gaps between them.
static void add_blocks(const struct artist *artist, int percent, int lowest_percent, int widest_gap,
                       int soft_edge)
{
    struct sheet *sheet = add_strip(artist, percent);
    int unit = artist->course->width / 48;
    for (int left = 0; left < sheet->width;) {
        int right = left + roll(artist, 2 * unit, 6 * unit);
        int top = roll(artist, 0, sheet->height * (100 - lowest_percent) / 100);
        for (int y = top; y < sheet->height; y++)
            for (int x = left; x < MIN(right, sheet->width); x++) {
                int depth = MIN(MIN(x - left, right - 1 - x), y - top);
                dab(artist, sheet, x, y, MIN(255, 255 * (depth + 1) / MAX(soft_edge + 1, 1)));
            }
        left = right + roll(artist, 0, widest_gap * unit);
    }
}

// The skyline covers about 45% of the screen, and the cars 10%.
static void add_city(const struct artist *artist, int soft_edge)
{
    add_blocks(artist, 75, 35, 1, soft_edge);
    add_blocks(artist, 20, 75, 6, soft_edge);
}

static void add_ragged(const struct artist *artist, int shortest, int longest)
{
    struct sheet *sheet = add_strip(artist, 100);
    for (int y = 0; y < sheet->height; y++) {
        bool visible = roll(artist, 0, 1);
        for (int x = 0; x < sheet->width;) {
            for (int left = roll(artist, shortest, longest); left > 0 && x < sheet->width;
                 left--, x++)
                if (visible)
                    dab(artist, sheet, x, y, 255);
            visible = longest > 1 ? !visible : roll(artist, 0, 1);
        }
    }
}

static struct course *start_course(const char *name, bool indexed, int width, int height, int zoom)
{
    struct course *course = g_new(struct course, 1);
    *course = (struct course){g_strdup(name), (width + zoom - 1) / zoom, (height + zoom - 1) / zoom,
                              zoom, .indexed = indexed};
    return course;
}

struct course *course_create(const char *name, bool indexed, int width, int height)
{
    bool small = g_str_equal(name, "pixelart"), glass = g_str_equal(name, "glass");
    struct course *course =
        start_course(name, indexed, width, height, small ? MAX(height / PIXEL_ART_HEIGHT, 1) : 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(1996);
    struct artist artist = {course, random, small ? PIXEL_ART_COLORS : PALETTE_CAPACITY};
    for (int i = 1; i < artist.colors; i++)
        course->palette[i] = g_rand_int(random) | COLOR_BLACK | 1;

    cover(&artist, add_strip(&artist, 100), 255);
    if (g_str_equal(name, "forest"))
        while (course->sheet_count < 8)
            add_ragged(&artist, 3, 40);
    else if (g_str_equal(name, "dither"))
        while (course->sheet_count < 3)
            add_ragged(&artist, 1, 1);
    else
        add_city(&artist, glass ? 4 : 0);
    if (glass)
        cover(&artist, add_strip(&artist, 12), 160);
    return course;
}

static void take_pixel(struct course *course, struct sheet *sheet, size_t at, uint32_t pixel)
{
    sheet->opaque &= color_alpha(pixel) == 255;
    if (color_alpha(pixel) == 0)
        return;
    sheet->pixels[at] = pixel;
    sheet->soft |= color_alpha(pixel) < 255;
    int index = 1;
    while (index < PALETTE_CAPACITY && course->palette[index] && course->palette[index] != pixel)
        index++;
    course->indexed &= index < PALETTE_CAPACITY && !sheet->soft;
    if (course->indexed) {
        course->palette[index] = pixel;
        sheet->indices[at] = (uint8_t)index;
    }
}

struct course *course_load(char **paths, int width, int height)
{
    struct course *course = nullptr;
    for (int i = 0; paths[i] && i < MAX_SHEETS; i++) {
        g_autoptr(GError) error = nullptr;
        GBytes *contents = file_read(paths[i], FILE_MAX_BYTES, &error);
        IMAGE_SCOPED struct image *image =
            contents ? decode_first_frame(contents, paths[i], &error) : nullptr;
        if (!image)
            g_error("%s: %s", paths[i], error->message);
        if (!course)
            course = start_course("pack", true, width, height,
                                  (height + image->size[Y] - 1) / image->size[Y]);
        int rows = MIN(image->size[Y], course->height);
        const uint32_t *pixels =
            image->pixels + (ptrdiff_t)(image->size[Y] - rows) * image->size[X];
        for (; rows > 1 && i > 0; rows--, pixels += image->size[X]) {
            int x = 0;
            while (x < image->size[X] && color_alpha(pixels[x]) == 0)
                x++;
            if (x < image->size[X])
                break;
        }
        struct sheet *sheet = add_sheet(course, image->size[X], rows, course->height - rows);
        sheet->opaque = true;
        for (size_t at = 0; at < (size_t)rows * (size_t)sheet->width; at++)
            take_pixel(course, sheet, at, pixels[at]);
    }
    return course;
}

void course_destroy(struct course *course)
{
    for (int i = 0; i < course->sheet_count; i++) {
        g_free(course->sheets[i].pixels);
        g_free(course->sheets[i].indices);
    }
    g_free(course->name);
    g_free(course);
}

static void save_sheet(const struct sheet *sheet, const char *path)
{
    FILE *file = fopen(path, "we");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    if (!file || !info)
        g_error("cannot write %s", path);
    png_init_io(png, file);
    png_set_compression_level(png, 0);
    png_set_filter(png, 0, PNG_FILTER_NONE);
    png_set_IHDR(png, info, (png_uint_32)sheet->width, (png_uint_32)sheet->height, 8,
                 PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    png_set_bgr(png);
    for (int y = 0; y < sheet->height; y++)
        png_write_row(png, (png_const_bytep)(sheet->pixels + (ptrdiff_t)y * sheet->width));
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    fclose(file);
}

char *course_save(const struct course *course, const char *folder, const char *color_mode)
{
    g_autoptr(GString) ini = g_string_new(nullptr);
    g_string_printf(ini, "[scene]\nscale = %d\ncolor_mode = %s\n", course->zoom, color_mode);
    for (int i = 0; i < course->sheet_count; i++) {
        const struct sheet *sheet = &course->sheets[i];
        g_autofree char *picture = g_strdup_printf("%s/%d.png", folder, i);
        save_sheet(sheet, picture);
        g_string_append_printf(
            ini, "[layer %d]\nimage = %d.png\nspeed = %d px/frame\ntop = %d\nfilter = nearest\n", i,
            i, sheet->speed, sheet->top);
    }
    char *path = g_build_filename(folder, "course.ini", nullptr);
    if (!g_file_set_contents(path, ini->str, -1, nullptr))
        g_error("cannot write %s", path);
    return path;
}
