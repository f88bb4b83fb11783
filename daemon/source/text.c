#include "source/text.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/file.h"
#include "source/cache.h"
#include "source/image_request.h"
#include "source/text_slices.h"

// Up to this width a ticker is one picture, which is quicker to draw than its slices.
#define MAX_WHOLE_TICKER 16384
#define TICKER_GAP_EMS 2
#define MAX_FILE_BYTES (1 << 20)

// Fills in each %Z, for which a zone that is only an offset has no name.
static char *name_zone(const char *format, const char *name)
{
    GString *named = g_string_new(NULL);
    for (gssize length; *format; format += length) {
        length = format[0] == '%' && format[1] ? 2 : 1;
        bool is_zone = g_str_has_prefix(format, "%Z");
        g_string_append_len(named, is_zone ? name : format, is_zone ? -1 : length);
    }
    return g_string_free(named, FALSE);
}

static char *format_time(const char *format, int64_t time_ns)
{
    // GLib would keep the time zone that it met first, where the C library follows a change.
    struct tm local = local_time_at(time_ns);
    g_autoptr(GTimeZone) zone = g_time_zone_new_offset((gint32)local.tm_gmtoff);
    g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(time_ns / NS_PER_SECOND);
    g_autoptr(GDateTime) time = g_date_time_to_timezone(utc, zone);
    g_autofree char *named = name_zone(format, local.tm_zone ? local.tm_zone : "");
    char *text = g_date_time_format(time, named);
    return text ? text : g_strdup("");
}

int64_t caption_period_ns(const struct layer_config *config)
{
    if (!config->text.clock)
        return TIME_NEVER;
    g_autofree char *first = format_time(config->text.clock, 0);
    g_autofree char *second = format_time(config->text.clock, NS_PER_SECOND);
    return g_str_equal(first, second) ? NS_PER_MINUTE : NS_PER_SECOND;
}

static char *read_words(const struct text_config *text, GError **error)
{
    g_auto(GStrv) lines = file_read_lines(text->file, MAX_FILE_BYTES, error);
    for (char **line = lines; line && *line; line++)
        g_strchomp(*line);
    g_autofree char *words = lines ? g_strchomp(g_strjoinv("\n", lines)) : NULL;
    return words && text_check(words, text->markup, error) ? g_steal_pointer(&words) : NULL;
}

char *caption_words(const struct layer_config *config, const struct build_context *context)
{
    const struct text_config *text = &config->text;
    if (text->lines)
        return g_strdup(text->lines->str);
    if (text->clock)
        return format_time(text->clock, context->unix_ns);
    g_autoptr(GError) error = NULL;
    char *words = read_words(text, &error);
    if (words)
        return words;
    if (!context->lenient && g_file_test(text->file, G_FILE_TEST_EXISTS)) {
        build_reject(context, &config->art.section, "text_file", text->file, &error);
        return NULL;
    }
    const char *last = cache_text(context->cache, text->file);
    report_warning(context->report, section_place(&config->art.section, "text_file"), "%s: %s; %s",
                   text->file, error->message,
                   last && *last ? "the last text stays" : "nothing shows meanwhile");
    return g_strdup(last ? last : "");
}

static int to_pixels(const struct screen *screen, struct length length, enum axis axis)
{
    int64_t pixels =
        length.unit == LENGTH_UNSET ? 0 : ratio_round(screen_length(screen, length, axis));
    return (int)MIN(pixels, BITMAP_MAX_SIDE);
}

static struct text_style style_of(const struct layer *layer, const struct screen *screen)
{
    const struct layer_config *config = layer->config;
    const struct text_config *text = &config->text;
    const struct section *section = &config->art.section;
    struct text_style style = {
        .font = text->font,
        .em = ratio_to_double(screen_length(screen, text->size, Y)),
        .outline_width = ratio_to_double(screen_length(screen, text->outline.width, Y)),
        .color = text->color,
        .outline_color = text->outline.color,
        .background = text->background,
        .align = section_sets(section, "align") ? (double)text->align / 2 : -1,
        .padding = to_pixels(screen, text->padding, Y),
        .size = {to_pixels(screen, config->size[X], X), to_pixels(screen, config->size[Y], Y)},
        .widest = screen->size[X],
        .markup = text->markup,
        .ticker = motion_moves(&layer->motion[X]) && !section_sets(section, "width"),
    };
    style.gap = section_sets(section, "gap")
                    ? to_pixels(screen, config->gap, X)
                    : (int)lround(MIN(TICKER_GAP_EMS * style.em, BITMAP_MAX_SIDE));
    bool once = section_sets(section, "repeat") && !(config->repeat & REPEAT_X);
    style.last_gap = once ? screen->size[X] : style.gap;
    return style;
}

static bool draw(struct layer *layer, const struct text *text, bool ticker,
                 const struct build_context *context, GError **error)
{
    struct layout *layout = layer->layout;
    if (!layout_text(layout, layer->config, (const int[]){text_size(text, X), text_size(text, Y)},
                     ticker, context->screen, error))
        return false;
    layout_extend(layout, text_extent(text));
    layout_crop(layout, context->screen);
    struct texture_options options = {.opacity = layer->config->opacity, .apart = true};
    if (ticker && layout[X].size > MAX_WHOLE_TICKER)
        return (layer->tilemap =
                    ticker_create(text, layout, layer->motion, &options, context, error));

    return (layer->texture = picture_from_text(context, text, &options, layout, error));
}

bool caption_build(struct layer *layer, const struct build_context *context)
{
    const struct layer_config *config = layer->config;
    const char *key = config->text.lines ? "text" : config->text.clock ? "clock" : "text_file";
    for (int axis = X; axis < AXES; axis++)
        layer->layout[axis] = (struct layout){.period = PERIOD_NEVER};
    if (!layer->words[strspn(layer->words, " \t\n")])
        return true;
    struct text_style style = style_of(layer, context->screen);
    GError *error = NULL;
    struct text *text = text_create(layer->words, &style, &error);
    bool drawn = text && draw(layer, text, style.ticker, context, &error);
    for (guint i = 0; text && i < text_remarks(text)->len; i++)
        report_warning(context->report, section_place(&config->art.section, key), "%s",
                       (const char *)text_remarks(text)->pdata[i]);
    text_destroy(text);
    return drawn || build_reject(context, &config->art.section, key, config->text.file, &error);
}
