// The kind of layer that shows words: from the INI file, from a text file, or the time.
#include "base/clock.h"
#include "source/kind.h"
#include "source/text_picture.h"
#include "source/time_format.h"

#define MAX_FILE_BYTES (1 << 20)

static const char keys[] = "text text_file clock";

static struct place place_of(const struct layer *layer)
{
    const struct section *section = &layer->config->art.section;
    return section_place(section, section_first_set(section, keys));
}

static char *read_words(const char *path, const struct build_context *context, GError **error)
{
    g_auto(GStrv) lines = build_read_lines(context, path, MAX_FILE_BYTES, error);
    if (!lines)
        return nullptr;
    for (char **line = lines; *line; line++)
        g_strchomp(*line);
    return g_strchomp(g_strjoinv("\n", lines));
}

static char *current_words(const struct text_config *text, const struct build_context *context,
                           GError **error)
{
    if (text->file)
        return read_words(text->file, context, error);
    if (text->clock)
        return time_format(text->clock, context->unix_ns);
    return g_strdup(text->lines->str);
}

static bool set_words(struct layer *layer, const char *words, const struct build_context *context,
                      GError **error)
{
    struct text_picture picture;
    if (!text_picture_init(&picture, words, layer->config, context, error))
        return false;
    for (guint i = 0; picture.remarks && i < picture.remarks->len; i++)
        report_warning(context->report, place_of(layer), "%s", (char *)picture.remarks->pdata[i]);
    layer->texture = picture.texture;
    layer->tilemap = picture.tilemap;
    layer->text = g_strdup(words);
    memcpy(layer->layout, picture.layout, sizeof layer->layout);
    return true;
}

static void keep_last_text(struct layer *layer, const GError *error,
                           const struct build_context *context)
{
    const char *file = layer->config->text.file, *last = cache_last_text(context->cache, file);
    if (!last || !set_words(layer, last, context, nullptr))
        set_words(layer, "", context, nullptr);
    struct problem *problem = build_problem(&layer->config->art.section, "text_file", file, error);
    // A file that is missing may yet come.
    if (file_was_not_found(error))
        problem->kind = PROBLEM_EXCUSED;
    if (*layer->text)
        problem_append(problem, "; the last text stays");
    else if (file_was_not_found(error))
        problem_append(problem, "; nothing shows meanwhile");
    report_add(context->report, problem);
}

static bool build(struct layer *layer, const struct build_context *context)
{
    const struct text_config *text = &layer->config->text;
    layer->tap_anywhere = true;
    g_autoptr(GError) error = nullptr;
    g_autofree char *words = current_words(text, context, &error);
    if (words && set_words(layer, words, context, &error))
        return true;
    if (!text->file)
        return build_reject(context->report, &layer->config->art.section, place_of(layer).key,
                            nullptr, &error);
    keep_last_text(layer, error, context);
    return true;
}

static int64_t next_change(const struct layer_config *config, int64_t unix_ns)
{
    return config->text.clock ? time_format_next_change(config->text.clock, unix_ns) : TIME_NEVER;
}

const struct layer_kind text_kind = {
    .keys = keys,
    .default_depth = DEPTH_NONE,
    .build = build,
    .next_change = next_change,
};
