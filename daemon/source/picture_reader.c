#include "source/picture_reader.h"

#include "base/memory.h"

static void choose_size(void *data, const double natural_size[AXES], int size[AXES])
{
    struct picture_reader *reader = data;
    if (reader->hint)
        reader->hint->choose(reader->hint->data, natural_size, size);
    memcpy(reader->failure.natural_size, natural_size, sizeof reader->failure.natural_size);
    memcpy(reader->failure.size, size, sizeof reader->failure.size);
}

// A file that could not be drawn at one size may do at another.
static bool would_fail_again(struct picture_reader *reader, const struct decode_failure *earlier)
{
    if (!digest_equal(earlier->digest, reader->failure.digest))
        return false;
    if (earlier->size[X] == 0)
        return true;
    int size[AXES] = {image_whole_pixels(earlier->natural_size[X]),
                      image_whole_pixels(earlier->natural_size[Y])};
    choose_size(reader, earlier->natural_size, size);
    return memcmp(size, earlier->size, sizeof size) == 0;
}

// Memory that is short now may be there at the next try.
static bool pass_on_failure(struct picture_reader *reader, GError **error)
{
    const GError *cause = reader->failure.error;
    bool may_pass =
        reader->context->concurrent ? memory_was_short(cause) : memory_shortfall(cause) > 0;
    if (!may_pass)
        cache_add_failure(reader->context->cache, reader->path, &reader->failure);
    g_propagate_error(error, g_steal_pointer(&reader->failure.error));
    return false;
}

bool picture_reader_init(struct picture_reader *reader, const char *path,
                         const struct size_hint *hint, const struct build_context *context,
                         GError **error)
{
    *reader = (struct picture_reader){
        .context = context,
        .path = path,
        .hint = hint,
        .recording_hint = {.choose = choose_size, .data = reader},
    };
    if (!file_set_look(context->files, path, context->versions, &reader->failure.digest, error))
        return false;
    const struct decode_failure *earlier;
    for (guint i = 0; (earlier = cache_find_failure(context->cache, path, i)); i++)
        if (would_fail_again(reader, earlier))
            return fail(error, "%s", earlier->error->message);

    GBytes *contents = build_read(context, path, FILE_MAX_BYTES, error);
    if (!contents)
        return false;
    g_autofree char *located = file_set_locate(context->files, path);
    const struct decode_request request = {
        .path = located,
        .hint = &reader->recording_hint,
        .concurrent = context->concurrent,
    };
    reader->decoding = decoding_start(contents, &request, &reader->failure.error);
    return reader->decoding || pass_on_failure(reader, error);
}

void picture_reader_finish(struct picture_reader *reader)
{
    decoding_destroy(reader->decoding);
}

struct image *picture_reader_next(struct picture_reader *reader, int *delay_ms, GError **error)
{
    struct image *frame = decoding_next_frame(reader->decoding, delay_ms, &reader->failure.error);
    if (!frame)
        pass_on_failure(reader, error);
    return frame;
}

struct image *picture_read_first_frame(const char *path, const struct build_context *context,
                                       GError **error)
{
    PICTURE_READER_SCOPED struct picture_reader reader;
    if (!picture_reader_init(&reader, path, nullptr, context, error))
        return nullptr;
    IMAGE_SCOPED struct image *frame = picture_reader_next(&reader, &(int){0}, error);
    const GPtrArray *losses = decoding_notes(reader.decoding)->losses;
    if (frame && losses->len > 0) {
        error_set(error, "%s", (const char *)losses->pdata[0]);
        return nullptr;
    }
    return g_steal_pointer(&frame);
}
