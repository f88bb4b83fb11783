#include "source/image_file.h"

#include "base/file.h"
#include "decode/decode.h"
#include "source/retouch.h"

struct image_request image_request_for(const struct art_config *art, struct ratio opacity,
                                       const struct build_context *context)
{
    struct image_request request = {
        .path = art->image,
        .mask_path = art->mask,
        .cycles = art->cycles,
        .image.transparent = art->transparent,
        .image.frames = art->frames,
        .image.filter = art->filter,
        .image.palette_size = context->palette_size,
        .texture = build_texture_options(context, opacity),
        .section = &art->section,
    };
    memcpy(request.image.palette, context->palette, sizeof context->palette);
    request.texture.filter = art->filter;
    request.texture.fps = art->fps;
    return request;
}

// NULL if it is not certain that a change of the files would change the key.
static GBytes *key_of(const struct image_request *request)
{
    g_autofree char *stamp = file_stamp(request->path);
    g_autofree char *mask_stamp = request->mask_path ? file_stamp(request->mask_path) : NULL;
    if (!stamp || (request->mask_path && !mask_stamp))
        return NULL;
    GByteArray *key = key_begin("image");
    key_add_string(key, stamp);
    key_add_string(key, mask_stamp);
    key_add(key, &request->image, sizeof request->image);
    key_add(key, &request->texture, sizeof request->texture);
    if (request->cycles)
        key_add(key, request->cycles->data, request->cycles->len * sizeof(struct cycle));
    return key_end(key);
}

struct sheet {
    const struct layout_rule *rule;
    int frames;
};

static void choose_size(const void *data, const int natural_size[AXES], int size[AXES])
{
    const struct sheet *sheet = data;
    const int frame_size[AXES] = {MAX(natural_size[X] / sheet->frames, 1), natural_size[Y]};
    struct layout layout[AXES];
    if (!sheet->rule->apply(sheet->rule->data, frame_size, layout, NULL))
        return;
    // A sheet that is reduced might no longer divide into its frames.
    bool keeps_size = sheet->frames > 1 && layout[X].picture_size < frame_size[X];
    for (int axis = X; axis < AXES; axis++)
        size[axis] = keeps_size ? frame_size[axis] : layout[axis].picture_size;
    size[X] = (int)MIN((int64_t)size[X] * sheet->frames, INT_MAX);
}

static bool need_indices(const struct image *image, GError **error)
{
    return image->indices ||
           fail(error, "needs an indexed picture: a PNG with a palette, or a GIF with only one");
}

static bool apply_transparent(const struct image_request *request, struct image *image,
                              struct report *report, GError **error)
{
    const struct transparent *transparent = &request->image.transparent;
    bool by_index = transparent->by == TRANSPARENT_INDEX;
    if (by_index && !need_indices(image, error))
        return false;
    bool found = by_index ? retouch_clear_index(image, (int)transparent->value)
                          : retouch_clear_color(image, transparent->value);
    if (!found)
        report_warning(report, section_place(request->section, "transparent"),
                       "no pixel of the picture has this %s", by_index ? "index" : "colour");
    return true;
}

static bool check_cycles(const struct image_request *request, const struct image *image,
                         GError **error)
{
    if (!need_indices(image, error))
        return false;
    if (request->image.filter == FILTER_SMOOTH)
        return fail(error, "cannot stand beside filter = smooth, which mixes colours");
    for (guint i = 0; i < request->cycles->len; i++) {
        int last = g_array_index(request->cycles, struct cycle, i).last;
        if (last >= image->palette_size)
            return fail(error, "reaches index %d, but the palette has only %d colours", last,
                        image->palette_size);
    }
    return true;
}

static bool retouch(const struct image_request *request, struct image *image,
                    const struct image *mask, struct report *report)
{
    const struct image_options *options = &request->image;
    const struct section *section = request->section;
    GError *error = NULL;
    if (mask && !retouch_mask(image, mask, &error))
        return build_reject(report, section, "mask", request->mask_path, &error);
    if (options->transparent.by != TRANSPARENT_UNSET &&
        !apply_transparent(request, image, report, &error))
        return build_reject(report, section, "transparent", NULL, &error);
    if (options->palette_size > 0 && image->indices &&
        !retouch_palette(image, options->palette, options->palette_size, &error))
        return build_reject(report, section, "image", request->path, &error);
    if (options->frames > 1 && !retouch_cut_frames(image, options->frames, &error))
        return build_reject(report, section, "frames", NULL, &error);
    if (request->cycles && !check_cycles(request, image, &error))
        return build_reject(report, section, "cycle", NULL, &error);
    return true;
}

// The path may be NULL. A failure is reported, as being about that key.
static struct image *decode(const char *path, const struct size_hint *hint,
                            const struct section *section, const char *key, struct report *report)
{
    GError *error = NULL;
    struct image *image = path ? decode_file(path, hint, &error) : NULL;
    if (error)
        build_reject(report, section, key, path, &error);
    return image;
}

static struct image *load(const struct image_request *request, const struct layout_rule *rule,
                          struct report *report)
{
    const struct image_options *options = &request->image;
    const struct section *section = request->section;
    // These keys speak of the file's own pixels.
    bool exact = request->mask_path || options->transparent.by != TRANSPARENT_UNSET ||
                 options->filter == FILTER_NEAREST;
    const struct sheet sheet = {.rule = rule, .frames = options->frames};
    const struct size_hint hint = {.choose = choose_size, .data = &sheet};
    IMAGE_SCOPED struct image *image =
        decode(request->path, exact ? NULL : &hint, section, "image", report);
    if (image && image->warning)
        report_warning(report, section_place(section, "image"), "%s: %s", request->path,
                       image->warning);
    IMAGE_SCOPED struct image *mask = decode(request->mask_path, NULL, section, "mask", report);
    if (!image || (request->mask_path && !mask) || !retouch(request, image, mask, report))
        return NULL;
    return g_steal_pointer(&image);
}

struct texture *image_file_texture(const struct image_request *request,
                                   const struct layout_rule *rule, struct layout layout[AXES],
                                   const struct build_context *context)
{
    g_autoptr(GBytes) key = key_of(request);
    const int *natural_size = cache_natural_size(context->cache, key);
    struct texture *texture = NULL;
    if (natural_size && rule->apply(rule->data, natural_size, layout, NULL))
        texture = cache_find_texture(context->cache, key, layout);
    if (texture)
        return texture;

    IMAGE_SCOPED struct image *image = load(request, rule, context->report);
    if (!image)
        return NULL;
    GError *error = NULL;
    if (rule->apply(rule->data, image->natural_size, layout, &error))
        texture = cache_create_texture(context->cache, image->draws_other_files ? NULL : key, image,
                                       &request->texture, request->cycles, layout, &error);
    if (!texture)
        build_reject(context->report, request->section, "image", request->path, &error);
    return texture;
}

void image_file_check(const struct art_config *art, struct report *report)
{
    image_destroy(decode(art->image, NULL, &art->section, "image", report));
    image_destroy(decode(art->mask, NULL, &art->section, "mask", report));
}
