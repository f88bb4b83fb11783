#include "source/image_loader.h"

#include "base/memory.h"
#include "source/picture_reader.h"
#include "source/retouch.h"

struct loader {
    const struct image_request *request;
    const struct layout_rule *rule;
    const struct build_context *context;
    struct picture_reader reader;
    struct image *mask;
    struct memory_need need; // an estimate, once the header is there
    bool found_transparent;
};

// Reports and frees the error. Is false.
static bool reject(const struct loader *loader, const char *key, const char *path, GError **error)
{
    struct problem *problem = build_problem(loader->request->section, key, path, *error);
    uint64_t refused = memory_shortfall(*error);
    if (refused > 0 && loader->need.kept > 0) {
        problem->need = loader->need;
        // A decoder may have asked for more than its picture's size lets one expect.
        if (refused > problem->need.kept + problem->need.passing)
            problem->need.passing = refused;
    }
    report_add(loader->context->report, problem);
    g_clear_error(error);
    return false;
}

// For one frame of a sprite sheet, or else the whole picture.
static bool lay_out(const struct loader *loader, const double natural_size[AXES],
                    struct layout layout[AXES], GError **error)
{
    int frames = loader->request->image.frames;
    const double frame_size[AXES] = {natural_size[X] / frames, natural_size[Y]};
    return loader->rule->apply(loader->rule->data, frame_size, layout, error);
}

static void choose_size(void *data, const double natural_size[AXES], int size[AXES])
{
    const struct loader *loader = data;
    int frames = loader->request->image.frames;
    struct layout layout[AXES];
    if (!lay_out(loader, natural_size, layout, nullptr))
        return;
    // A sheet that is reduced might no longer divide into its frames.
    if (frames > 1 && layout[X].picture_size < natural_size[X] / frames)
        return;
    size[X] = (int)MIN((int64_t)layout[X].picture_size * frames, INT_MAX);
    size[Y] = layout[Y].picture_size;
}

// It takes every pixel to be stored, as in a photograph.
static struct memory_need estimate_need(const struct loader *loader,
                                        const struct layout layout[AXES])
{
    const struct picture_header *header = decoding_header(loader->reader.decoding);
    uint64_t frames = (uint64_t)MAX(header->frame_count, loader->request->image.frames);
    uint64_t width = (uint64_t)MIN(layout[X].size, layout[X].picture_size);
    uint64_t height = (uint64_t)MIN(layout[Y].size, layout[Y].picture_size);
    bool keeps_indices = header->palette_size > 0 && layout[Y].picture_size >= header->size[Y];
    uint64_t kept = keeps_indices ? frames * width * MIN(height, (uint64_t)header->size[Y])
                                  : frames * width * height * sizeof(uint32_t);
    uint64_t frame_bytes = (uint64_t)header->size[X] * (uint64_t)header->size[Y] *
                           (sizeof(uint32_t) + (header->palette_size > 0));
    return (struct memory_need){.kept = kept, .passing = frame_bytes + kept};
}

// A picture may take less than its estimate, so it is tried. Once one has not fitted, the others
// are only added up.
static bool is_worth_decoding(const struct loader *loader, GError **error)
{
    const struct build_context *context = loader->context;
    uint64_t need = loader->need.kept + loader->need.passing;
    return need <= memory_left() ||
           !(context->concurrent || shortfall_has_begun(context->shortfall)) ||
           memory_refuse(need, error);
}

static bool need_indices(const struct image *image, GError **error)
{
    return image->indices ||
           fail(error, "needs an indexed picture: a PNG with a palette, or a GIF with only one");
}

static bool apply_transparent(struct loader *loader, struct image *image, GError **error)
{
    const struct transparent *transparent = &loader->request->image.transparent;
    bool by_index = transparent->by == TRANSPARENT_INDEX;
    if (by_index && !need_indices(image, error))
        return false;
    loader->found_transparent |= by_index ? retouch_clear_index(image, (int)transparent->value)
                                          : retouch_clear_color(image, transparent->value);
    return true;
}

static bool cut_frames(const struct loader *loader, struct image *sheet, GError **error)
{
    int own = decoding_header(loader->reader.decoding)->frame_count;
    if (own > 1)
        return fail(error, "the picture is an animation already, with %d frames of its own", own);
    return retouch_cut_frames(sheet, loader->request->image.frames, error);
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

static bool retouch(struct loader *loader, struct image *frame)
{
    const struct image_request *request = loader->request;
    const struct image_options *options = &request->image;
    GError *error = nullptr;
    if (loader->mask && !retouch_mask(frame, loader->mask, &error))
        return reject(loader, "mask", request->mask_path, &error);
    if (options->transparent.by != TRANSPARENT_UNSET && !apply_transparent(loader, frame, &error))
        return reject(loader, "transparent", nullptr, &error);
    if (options->palette_size > 0 && frame->indices &&
        !retouch_palette(frame, options->palette, options->palette_size, &error))
        return reject(loader, "image", request->path, &error);
    if (options->frames > 1 && !cut_frames(loader, frame, &error))
        return reject(loader, "frames", nullptr, &error);
    if (request->cycles && !check_cycles(request, frame, &error))
        return reject(loader, "cycle", nullptr, &error);
    return true;
}

static struct image *read_frame(struct loader *loader, int *delay_ms)
{
    GError *error = nullptr;
    IMAGE_SCOPED struct image *frame = picture_reader_next(&loader->reader, delay_ms, &error);
    if (!frame)
        reject(loader, "image", loader->request->path, &error);
    return frame && retouch(loader, frame) ? g_steal_pointer(&frame) : nullptr;
}

static struct image *read_animation(struct loader *loader, const struct layout layout[AXES])
{
    const struct image_request *request = loader->request;
    int frame_count = decoding_header(loader->reader.decoding)->frame_count;
    IMAGE_SCOPED struct image *animation = nullptr;
    for (int number = 0; number < frame_count; number++) {
        int delay_ms;
        IMAGE_SCOPED struct image *frame = read_frame(loader, &delay_ms);
        if (!frame)
            return nullptr;
        GError *error = nullptr;
        if (texture_shrink_frame(&frame, &request->texture, request->cycles, layout, &error) &&
            !animation)
            animation = image_create_like(frame, frame_count, frame->indices, &error);
        if (error) {
            reject(loader, "image", request->path, &error);
            return nullptr;
        }
        image_put_frame(animation, number, frame);
        animation->delays_ms[number] = delay_ms;
    }
    return g_steal_pointer(&animation);
}

static bool open_files(struct loader *loader, const struct size_hint *hint)
{
    const struct image_request *request = loader->request;
    GError *error = nullptr;
    if (request->mask_path)
        loader->mask = picture_read_first_frame(request->mask_path, loader->context, &error);
    bool has_mask = !error || reject(loader, "mask", request->mask_path, &error);
    // These keys speak of the file's own pixels.
    bool exact = request->mask_path || request->image.transparent.by != TRANSPARENT_UNSET ||
                 request->image.filter == FILTER_NEAREST;
    if (!picture_reader_init(&loader->reader, request->path, exact ? nullptr : hint,
                             loader->context, &error))
        return reject(loader, "image", request->path, &error);
    return has_mask;
}

static struct image *read_image(struct loader *loader, struct layout layout[AXES])
{
    const struct picture_header *header = decoding_header(loader->reader.decoding);
    g_autoptr(GError) error = nullptr;
    if (lay_out(loader, header->natural_size, layout, &error)) {
        loader->need = estimate_need(loader, layout);
        if (is_worth_decoding(loader, &error))
            return header->frame_count > 1 ? read_animation(loader, layout)
                                           : read_frame(loader, &(int){0});
    }
    reject(loader, "image", loader->request->path, &error);
    return nullptr;
}

struct texture *image_load_texture(const struct image_request *request,
                                   const struct layout_rule *rule, struct layout layout[AXES],
                                   const struct build_context *context)
{
    struct loader loader = {.request = request, .rule = rule, .context = context};
    const struct size_hint hint = {.choose = choose_size, .data = &loader};
    IMAGE_SCOPED struct image *image =
        open_files(&loader, &hint) ? read_image(&loader, layout) : nullptr;
    image_destroy(loader.mask);
    GError *error = nullptr;
    struct texture *texture =
        image ? texture_create(image, &request->texture, request->cycles, layout, &error) : nullptr;
    if (texture) {
        texture->notes = image_notes_ref(decoding_notes(loader.reader.decoding));
        texture->lacks_transparent =
            request->image.transparent.by != TRANSPARENT_UNSET && !loader.found_transparent;
    } else if (error) {
        reject(&loader, "image", request->path, &error);
    }
    picture_reader_finish(&loader.reader);
    return texture;
}
