// The kind of layer that shows words: from the INI file, from a text file, or the time.
#include "base/clock.h"
#include "base/file.h"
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

static char *read_words(const char *path, GError **error)
{
    g_auto(GStrv) lines = file_read_lines(path, MAX_FILE_BYTES, error);
    if (!lines)
        return NULL;
    for (char **line = lines; *line; line++)
        g_strchomp(*line);
    return g_strchomp(g_strjoinv("\n", lines));
}

static char *current_words(const struct text_config *text, int64_t unix_ns, GError **error)
{
    if (text->file)
        return read_words(text->file, error);
    if (text->clock)
        return time_format(text->clock, unix_ns);
    return g_strdup(text->lines->str);
}

// Each is told once for as long as it holds, and not with every tick or save.
static void set_remarks(struct layer *layer, const GPtrArray *remarks, struct report *report)
{
    g_auto(GStrv) before = layer->remarks;
    layer->remarks = g_new0(char *, remarks->len + 1);
    for (guint i = 0; i < remarks->len; i++) {
        layer->remarks[i] = g_strdup(remarks->pdata[i]);
        if (!before || !g_strv_contains((const char *const *)before, layer->remarks[i]))
            report_warning(report, place_of(layer), "%s", layer->remarks[i]);
    }
}

// Leaves the layer as it is on failure.
static bool set_words(struct layer *layer, const char *words, const struct build_context *context,
                      GError **error)
{
    struct text_picture picture;
    if (!text_picture_init(&picture, words, layer->config, context, error))
        return false;
    if (picture.remarks)
        set_remarks(layer, picture.remarks, context->report);
    texture_unref(layer->texture);
    tilemap_unref(layer->tilemap);
    g_free(layer->text);
    layer->texture = picture.texture;
    layer->tilemap = picture.tilemap;
    layer->text = g_strdup(words);
    memcpy(layer->layout, picture.layout, sizeof layer->layout);
    return true;
}

static bool follow_source(struct layer *layer, const struct build_context *context, GError **error)
{
    g_autofree char *words = current_words(&layer->config->text, context->unix_ns, error);
    if (!words)
        return false;
    return g_strcmp0(words, layer->text) == 0 || set_words(layer, words, context, error);
}

// It is told once for as long as it lasts.
static void set_problem(struct layer *layer, const GError *error, struct report *report)
{
    const char *file = layer->config->text.file;
    if (g_strcmp0(layer->problem, error->message) == 0)
        return;
    g_free(layer->problem);
    layer->problem = g_strdup(error->message);
    report_warning(report, place_of(layer), "%s%s%s; %s", file ? file : "", file ? ": " : "",
                   error->message,
                   *layer->text ? "the last text stays" : "nothing shows meanwhile");
}

static bool build(struct layer *layer, const struct build_context *context)
{
    const char *file = layer->config->text.file;
    layer->tap_anywhere = true;
    g_autoptr(GError) error = NULL;
    if (follow_source(layer, context, &error))
        return true;
    // A file that is missing may yet come.
    if (!file || (!context->lenient && g_file_test(file, G_FILE_TEST_EXISTS)))
        return build_reject(context->report, &layer->config->art.section, place_of(layer).key, file,
                            &error);
    const char *last = cache_last_text(context->cache, file);
    if (!last || !set_words(layer, last, context, NULL))
        set_words(layer, "", context, NULL);
    set_problem(layer, error, context->report);
    return true;
}

static struct next_change next_change(const struct layer_config *config, int64_t unix_ns)
{
    const char *clock = config->text.clock;
    return (struct next_change){
        .unix_ns = clock ? time_format_next_change(clock, unix_ns) : TIME_NEVER,
        .file = config->text.file,
    };
}

static void build_successor(struct layer *copy, const struct build_context *context)
{
    g_autoptr(GError) error = NULL;
    if (follow_source(copy, context, &error))
        g_clear_pointer(&copy->problem, g_free);
    else
        set_problem(copy, error, context->report);
}

const struct layer_kind text_kind = {
    .keys = keys,
    .default_depth = DEPTH_NONE,
    .build = build,
    .next_change = next_change,
    .build_successor = build_successor,
};
