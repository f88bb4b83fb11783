#include "source/text_picture.h"

#include <math.h>

#include "source/text_slices.h"
#include "source/time_format.h"

// Up to these sizes, text is one picture, which is quicker to draw than its slices.
#define MAX_WHOLE_TICKER_WIDTH 16384
#define MAX_WHOLE_HEIGHT 8192
// A narrow one may be taller.
#define MAX_NARROW_HEIGHT 32767
#define MAX_NARROW_PIXELS (16 << 20)
#define TICKER_GAP_EMS 2

static int to_pixels(const struct screen *screen, struct length length, enum axis axis)
{
    if (length.unit == LENGTH_UNSET)
        return 0;
    return (int)MIN(ratio_round(screen_length(screen, length, axis)), BITMAP_MAX_SIDE);
}

static struct text_style style_of(const struct layer_config *config, const struct screen *screen)
{
    const struct text_config *text = &config->text;
    const struct section *section = &config->art.section;
    struct text_style style = {
        .em = ratio_to_double(screen_length(screen, text->size, Y)),
        .outline_width = ratio_to_double(screen_length(screen, text->outline.width, Y)),
        .align = section_sets(section, "align") ? (double)text->align / 2 : -1,
        .color = text->color,
        .outline_color = text->outline.color,
        .background = text->background,
        .padding = to_pixels(screen, text->padding, Y),
        .size = {to_pixels(screen, config->size[X], X), to_pixels(screen, config->size[Y], Y)},
        .max_width = screen->size[X],
        .markup = text->markup,
        .ticker = config->art.speed[X].pixels.numerator != 0 && !section_sets(section, "width"),
        .moves_right = config->art.speed[X].pixels.numerator < 0,
    };
    style.gap = section_sets(section, "gap")
                    ? to_pixels(screen, config->gap, X)
                    : (int)lround(MIN(TICKER_GAP_EMS * style.em, BITMAP_MAX_SIDE));
    bool once = section_sets(section, "repeat") && !(config->repeat & REPEAT_X);
    style.last_gap = once ? screen->size[X] : style.gap;
    return style;
}

// Returns the part of the text that the layout's box shows, and makes that the whole picture.
static struct area crop_to_box(struct layout layout[AXES])
{
    struct area area;
    for (int axis = X; axis < AXES; axis++) {
        area.start[axis] = -layout[axis].picture_start;
        area.end[axis] = area.start[axis] + layout[axis].size;
        layout[axis].picture_start = 0;
        layout[axis].picture_size = layout[axis].size;
    }
    return area;
}

static bool needs_slices(const struct area *area, bool ticker)
{
    int64_t width = area_size(area, X), height = area_size(area, Y);
    if (ticker && width > MAX_WHOLE_TICKER_WIDTH)
        return true;
    bool narrow = height <= MAX_NARROW_HEIGHT && width * height <= MAX_NARROW_PIXELS;
    return height > MAX_WHOLE_HEIGHT && !narrow;
}

static GBytes *key_of(const struct text *text, const struct area *area,
                      const struct texture_options *options)
{
    size_t size;
    const void *text_part = g_bytes_get_data(text_key(text), &size);
    GByteArray *key = key_begin("text picture");
    key_add(key, text_part, size);
    key_add(key, area, sizeof *area);
    key_add(key, options, sizeof *options);
    return key_end(key);
}

static struct tilemap *draw_sliced(const struct text *text, const struct area *area,
                                   const struct texture_options *options, struct cache *cache,
                                   GError **error)
{
    g_autoptr(GBytes) key = key_of(text, area, options);
    struct tilemap *tilemap = cache_find_tilemap(cache, key);
    if (tilemap)
        return tilemap;
    tilemap = text_slices_create(text, area, options, error);
    if (tilemap)
        cache_add_tilemap(cache, key, tilemap);
    return tilemap;
}

static struct texture *draw_whole(const struct text *text, const struct area *area,
                                  const struct texture_options *options,
                                  const struct layout layout[AXES], struct cache *cache,
                                  GError **error)
{
    g_autoptr(GBytes) key = key_of(text, area, options);
    struct texture *texture = cache_find_texture(cache, key, layout);
    if (texture)
        return texture;
    IMAGE_SCOPED struct image *image = text_draw(text, area, error);
    if (!image)
        return nullptr;
    return cache_create_texture(cache, key, image, options, nullptr, layout, error);
}

bool text_picture_init(struct text_picture *picture, const char *words,
                       const struct layer_config *config, const struct build_context *context,
                       GError **error)
{
    const struct screen *screen = context->screen;
    struct layout *layout = picture->layout;
    *picture =
        (struct text_picture){.layout = {{.period = PERIOD_NEVER}, {.period = PERIOD_NEVER}}};
    g_autofree char *plain = text_without_controls(words);
    // A Ctrl-Z or a form feed may have hidden the line ends that a file closes with.
    if (config->text.file)
        g_strchomp(plain);
    if (!plain[strspn(plain, " \t\n")])
        return true;

    g_autofree char *remark = config->text.clock ? time_format_remark(config->text.clock) : nullptr;
    const struct text_request request = {
        .words = plain,
        .font = config->text.font,
        .remark = remark,
        .style = style_of(config, screen),
    };
    const struct text *text = cache_lay_out_text(context->cache, &request, error);
    if (!text)
        return false;
    bool ticker = request.style.ticker;
    const int size[AXES] = {text_size(text, X), text_size(text, Y)};
    if (!layout_text(layout, config, size, ticker, screen, error))
        return false;
    layout_extend(layout, text_extent(text));
    layout_crop(layout, screen);
    const struct area area = crop_to_box(layout);

    struct texture_options options = build_texture_options(context, config->opacity);
    options.color_mode = COLOR_MODE_TRUECOLOR;
    options.stays_true_color = true;
    if (needs_slices(&area, ticker))
        picture->tilemap = draw_sliced(text, &area, &options, context->cache, error);
    else
        picture->texture = draw_whole(text, &area, &options, layout, context->cache, error);
    picture->remarks = text_remarks(text);
    return picture->texture || picture->tilemap;
}
