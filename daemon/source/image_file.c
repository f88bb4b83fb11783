#include "source/image_file.h"

#include "source/palette_file.h"
#include "source/picture_reader.h"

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
        .texture = build_texture_options(context, opacity),
        .section = &art->section,
    };
    request.image.palette_size = palette_file_load(context, request.image.palette);
    request.texture.filter = art->filter;
    request.texture.fps = art->fps;
    // Colours that cycle need a palette, and a successor cannot have a part of the scene's.
    request.texture.stays_true_color = context->is_successor && art->cycles;
    return request;
}

// The path may be null. A failure is reported, as being about that key.
static bool look_at(const char *path, const struct section *section, const char *key,
                    const struct build_context *context, struct digest *digest)
{
    GError *error = nullptr;
    return !path || file_set_look(context->files, path, context->versions, digest, &error) ||
           build_reject(context->report, section, key, path, &error);
}

// With `as_decoded`, of the linked files as the decoder read them; otherwise as they are now.
static void key_add_links(GByteArray *key, const struct image_request *request,
                          const struct image_notes *notes, bool as_decoded,
                          const struct build_context *context)
{
    g_autofree char *folder = g_path_get_dirname(request->path);
    for (guint i = 0; i < notes->links->len; i++) {
        const struct image_link *link = &g_array_index(notes->links, struct image_link, i);
        g_autofree char *path = g_build_filename(folder, link->path, nullptr);
        struct digest digest;
        file_set_look(context->files, path, context->versions, &digest, nullptr);
        key_add(key, as_decoded && link->was_read ? &link->digest : &digest, sizeof digest);
    }
}

// Files count by their contents, so one that is copied, renamed or touched is still shared.
static GBytes *key_of(const struct image_request *request, const struct image_notes *notes,
                      bool as_decoded, const struct build_context *context)
{
    struct digest mask = {};
    look_at(request->mask_path, request->section, "mask", context, &mask);
    GByteArray *key = key_begin("image");
    key_add(key, &notes->digest, sizeof notes->digest);
    key_add(key, &mask, sizeof mask);
    key_add(key, &request->image, sizeof request->image);
    key_add(key, &request->texture, sizeof request->texture);
    if (request->cycles)
        key_add(key, request->cycles->data, request->cycles->len * sizeof(struct cycle));
    key_add_links(key, request, notes, as_decoded, context);
    if (notes->uses_fonts) {
        fonts_track();
        key_add(key, &(unsigned){fonts_generation()}, sizeof(unsigned));
    }
    return key_end(key);
}

static struct texture *find_texture(const struct image_request *request, struct digest digest,
                                    const struct layout_rule *rule, struct layout layout[AXES],
                                    const struct build_context *context)
{
    const struct texture *sample = cache_find_picture(context->cache, digest);
    if (!sample)
        return nullptr;
    g_autoptr(GBytes) key = key_of(request, sample->notes, false, context);
    const double *natural_size = cache_natural_size(context->cache, key);
    if (!natural_size || !rule->apply(rule->data, natural_size, layout, nullptr))
        return nullptr;
    return cache_find_texture(context->cache, key, layout);
}

static void report_notes(const struct image_request *request, const GPtrArray *notes,
                         enum problem_kind kind, struct report *report)
{
    struct place place = section_place(request->section, "image");
    place.path = request->path;
    for (guint i = 0; i < notes->len; i++) {
        g_autofree char *message = g_strconcat(request->path, ": ", notes->pdata[i], nullptr);
        report_add(report, problem_create(kind, place, message));
    }
}

static void report_what_it_lacks(const struct image_request *request, const struct texture *texture,
                                 struct report *report)
{
    report_notes(request, texture->notes->losses, PROBLEM_ERROR, report);
    report_notes(request, texture->notes->warnings, PROBLEM_WARNING, report);
    if (texture->lacks_transparent)
        report_warning(report, section_place(request->section, "transparent"),
                       "no pixel of the picture has this %s",
                       request->image.transparent.by == TRANSPARENT_INDEX ? "index" : "colour");
}

struct texture *image_file_texture(const struct image_request *request,
                                   const struct layout_rule *rule, struct layout layout[AXES],
                                   const struct build_context *context)
{
    struct digest digest = {};
    bool has_image = look_at(request->path, request->section, "image", context, &digest);
    if (!look_at(request->mask_path, request->section, "mask", context, nullptr) || !has_image)
        return nullptr;
    struct texture *texture = find_texture(request, digest, rule, layout, context);
    if (!texture) {
        texture = image_load_texture(request, rule, layout, context);
        if (!texture)
            return nullptr;
        g_autoptr(GBytes) key = key_of(request, texture->notes, true, context);
        cache_add_texture(context->cache, key, texture);
    }
    report_what_it_lacks(request, texture, context->report);
    return texture;
}

static void check_file(const char *path, const struct section *section, const char *key,
                       const struct build_context *context)
{
    GError *error = nullptr;
    if (path)
        image_destroy(picture_read_first_frame(path, context, &error));
    if (error)
        build_reject(context->report, section, key, path, &error);
}

void image_file_check(const struct art_config *art, const struct build_context *context)
{
    check_file(art->image, &art->section, "image", context);
    check_file(art->mask, &art->section, "mask", context);
}
