#include "source/image_request.h"

#include "base/file.h"
#include "source/cache.h"
#include "source/image.h"

static void append_ratio(GString *key, struct ratio ratio)
{
    g_string_append_printf(key, " %" G_GINT64_FORMAT "/%" G_GINT64_FORMAT, ratio.numerator,
                           ratio.denominator);
}

// Takes the words that tell the source, and adds all else that a texture depends on.
static char *finish_key(char *source, const struct texture_options *options,
                        const struct build_context *context)
{
    const struct screen *screen = context->screen;
    GString *key = g_string_new(source);
    g_free(source);
    g_string_append_printf(key, " %u %u %d%d", options->filter, context->color_mode,
                           screen->rotation.flipped[X], screen->rotation.flipped[Y]);
    append_ratio(key, options->opacity);
    append_ratio(key, options->fps);
    append_ratio(key, screen->ticks_per_second);
    for (guint i = 0; options->cycles && i < options->cycles->len; i++) {
        const struct cycle *cycle = &g_array_index(options->cycles, struct cycle, i);
        g_string_append_printf(key, " %d-%d", cycle->first, cycle->last);
        append_ratio(key, cycle->steps);
    }
    for (int i = 0; i < context->palette_size; i++)
        g_string_append_printf(key, "#%x", context->palette[i]);
    return g_string_free(key, FALSE);
}

static char *key_of_file(const struct build_context *context, const struct art_config *art,
                         const struct texture_options *options)
{
    g_autofree char *image = file_stamp(art->image),
                    *mask = art->mask ? file_stamp(art->mask) : g_strdup("");
    if (!image || !mask)
        return NULL;
    return finish_key(g_strdup_printf("%s %s %u:%x %d %u", image, mask, art->transparent.by,
                                      art->transparent.value, art->frames, art->filter),
                      options, context);
}

static void choose_size(const void *data, const int natural_size[AXES], int size[AXES])
{
    const struct image_request *request = data;
    struct layout layout[AXES];
    if (request->lay_out(request->data, natural_size, layout, NULL))
        for (int axis = X; axis < AXES; axis++)
            size[axis] = layout[axis].picture_size;
}

static struct texture *fill_request(const struct build_context *context, struct image *image,
                                    const struct image_request *request, struct layout layout[AXES],
                                    GError **error)
{
    return request->lay_out(request->data, image->natural_size, layout, error)
               ? texture_create(image, &request->options, layout, context, error)
               : NULL;
}

static void keep(const struct build_context *context, struct texture *texture, const char *key)
{
    texture->key = g_strdup(key);
    cache_add(context->cache, texture);
}

struct texture *picture_from_file(const struct build_context *context, const struct art_config *art,
                                  const struct image_request *request, struct layout layout[AXES])
{
    g_autofree char *key = key_of_file(context, art, &request->options);
    const struct texture *sample = cache_sample(context->cache, key);
    struct texture *texture =
        sample && request->lay_out(request->data, sample->natural_size, layout, NULL)
            ? cache_take(context->cache, key, layout)
            : NULL;
    if (texture)
        return texture;
    IMAGE_SCOPED struct image *image =
        source_picture(context, art, &(struct size_hint){choose_size, request});
    GError *error = NULL;
    texture = image ? fill_request(context, image, request, layout, &error) : NULL;
    if (texture)
        keep(context, texture, image->draws_other_files ? NULL : key);
    else if (error)
        build_reject(context, &art->section, "image", art->image, &error);
    return texture;
}

struct texture *picture_from_charset(const struct build_context *context,
                                     const struct tile_config *tile,
                                     const struct image_request *request,
                                     struct layout layout[AXES])
{
    IMAGE_SCOPED struct image *image = source_charset(context, tile);
    GError *error = NULL;
    struct texture *texture = image ? fill_request(context, image, request, layout, &error) : NULL;
    if (error)
        build_reject(context, &tile->art.section, "charset", tile->charset, &error);
    return texture;
}

// Takes the image, which may be NULL.
static struct texture *make_and_keep(const struct build_context *context, struct image *image,
                                     const char *key, const struct texture_options *options,
                                     const struct layout layout[AXES], GError **error)
{
    struct texture *texture = image ? texture_create(image, options, layout, context, error) : NULL;
    if (texture)
        keep(context, texture, key);
    image_destroy(image);
    return texture;
}

struct texture *picture_from_fill(const struct build_context *context, const struct colors *fill,
                                  struct ratio opacity, const struct layout layout[AXES],
                                  GError **error)
{
    struct texture_options options = {.filter = FILTER_NEAREST, .opacity = opacity};
    g_autofree char *key =
        finish_key(g_strdup_printf("fill %d %x %x", fill->count, fill->values[0], fill->values[1]),
                   &options, context);
    struct texture *texture = cache_take(context->cache, key, layout);
    return texture ? texture
                   : make_and_keep(context, source_fill(fill, layout[Y].picture_size, error), key,
                                   &options, layout, error);
}

struct texture *picture_from_text(const struct build_context *context, const struct text *text,
                                  const struct texture_options *options, struct layout layout[AXES],
                                  GError **error)
{
    int start[AXES], size[AXES];
    for (int axis = X; axis < AXES; axis++) {
        start[axis] = -layout[axis].picture_start;
        size[axis] = layout[axis].picture_size = layout[axis].size;
        layout[axis].picture_start = 0;
    }
    g_autofree char *key =
        finish_key(g_strdup_printf("text %d %d %s\n", start[X], start[Y], text_fingerprint(text)),
                   options, context);
    struct texture *texture = cache_take(context->cache, key, layout);
    return texture ? texture
                   : make_and_keep(context, text_draw(text, start, size, error), key, options,
                                   layout, error);
}
