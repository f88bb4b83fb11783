#include "decode/decode.h"

#include <string.h>

#include "base/memory.h"
#include "base/orientation.h"
#include "base/thread.h"
#include "decode/child.h"
#include "decode/format.h"

// For the program itself, and its libraries' small buffers.
#define OVERHEAD_BYTES ((uint64_t)32 << 20)
// What an SVG takes to draw cannot be told beforehand. Beside other decoders it gets a share of the
// budget, and alone all that is left but for a little, on which the clocks go on.
#define SVG_SHARE_OF_BUDGET 0.25
#define SVG_SHARE_OF_REST 0.875
#define MAX_NOTES 20
#define MAX_LINKS 1000
#define MAX_FRAMES (1 << 20)
#define MAX_DELAY_MS (1 << 24)

struct decoding {
    struct child child;
    const struct size_hint *hint;
    struct image_notes *notes;
    struct picture_header header; // has no frames until it has come
    int frames_read;

    uint64_t charged_bytes; // to the budget. It includes the other two
    uint64_t asked_bytes;
    uint64_t spare_bytes; // that the decoder may use without asking
};

static bool reject_message(GError **error)
{
    return fail(error, "its decoder gave an answer that makes no sense");
}

static void stop(struct decoding *decoding)
{
    child_stop(&decoding->child);
    memory_release(decoding->charged_bytes);
    decoding->charged_bytes = 0;
}

// The spare memory is used up first. A refusal names all that the decoder needs.
static bool charge(struct decoding *decoding, uint64_t bytes, GError **error)
{
    uint64_t from_spare = MIN(bytes, decoding->spare_bytes);
    uint64_t from_budget = bytes - from_spare;
    if (!memory_reserve(from_budget, nullptr)) {
        uint64_t whole = decoding->charged_bytes + from_budget;
        stop(decoding);
        return memory_refuse(MAX(whole, from_budget), error);
    }
    decoding->spare_bytes -= from_spare;
    decoding->charged_bytes += from_budget;
    return true;
}

static bool cap_memory(struct decoding *decoding, GError **error)
{
    uint64_t cap = OVERHEAD_BYTES + decoding->spare_bytes + decoding->asked_bytes;
    return child_cap_memory(&decoding->child, cap, error);
}

static bool grant_memory(struct decoding *decoding, uint64_t bytes, GError **error)
{
    if (bytes > decoding->asked_bytes) {
        if (!charge(decoding, bytes - decoding->asked_bytes, error))
            return false;
        decoding->asked_bytes = bytes;
    }
    if (!cap_memory(decoding, error))
        return false;
    child_answer(&decoding->child, (struct decoder_answer){});
    return true;
}

// It is false for what is not a number, too.
static bool is_natural_size(const double size[AXES])
{
    return size[X] > 0 && size[X] <= INT_MAX && size[Y] > 0 && size[Y] <= INT_MAX;
}

static bool answer_size(const struct decoding *decoding, const double natural_size[AXES],
                        GError **error)
{
    if (!is_natural_size(natural_size))
        return reject_message(error);
    struct decoder_answer answer = {
        .size = {image_whole_pixels(natural_size[X]), image_whole_pixels(natural_size[Y])}};
    if (decoding->hint)
        decoding->hint->choose(decoding->hint->data, natural_size, answer.size);
    child_answer(&decoding->child, answer);
    return true;
}

static char *text_of(const struct decoder_message *message)
{
    return g_strndup(message->text, sizeof message->text);
}

static void add_note(GPtrArray *notes, const struct decoder_message *message)
{
    if (notes->len < MAX_NOTES)
        g_ptr_array_add(notes, text_of(message));
}

static bool add_link(GArray *links, const struct decoder_message *message, GError **error)
{
    if (links->len == MAX_LINKS)
        return fail(error, "links to more files than the limit of %d", MAX_LINKS);
    struct image_link link = {
        .path = text_of(message),
        .was_read = message->was_read,
        .digest = message->digest,
    };
    g_array_append_val(links, link);
    g_autofree char *between_slashes = g_strconcat("/", link.path, "/", nullptr);
    return (!g_path_is_absolute(link.path) && !strstr(between_slashes, "/../")) ||
           reject_message(error);
}

static bool take_message(struct decoding *decoding, const struct decoder_message *message,
                         GError **error)
{
    switch (message->type) {
    case DECODER_SIZE:
        return answer_size(decoding, message->natural_size, error);
    case DECODER_MEMORY:
        return grant_memory(decoding, message->bytes, error);
    case DECODER_WARNING:
        add_note(decoding->notes->warnings, message);
        return true;
    case DECODER_LOSS:
        add_note(decoding->notes->losses, message);
        return true;
    case DECODER_LINK:
        return add_link(decoding->notes->links, message, error);
    case DECODER_FONTS:
        decoding->notes->uses_fonts = true;
        return true;
    default:
        return reject_message(error);
    }
}

// Deals with whatever comes before a message of that type.
static bool receive(struct decoding *decoding, enum decoder_message_type type,
                    struct decoder_message *message, GError **error)
{
    while (child_receive(&decoding->child, message, error)) {
        if (message->type == type)
            return true;
        if (!take_message(decoding, message, error))
            return false;
    }
    return false;
}

static bool receive_header(struct decoding *decoding, GError **error)
{
    struct decoder_message message;
    if (!receive(decoding, DECODER_HEADER, &message, error))
        return false;
    const struct picture_header *header = &message.header;
    if (!image_check_size(header->size[X], header->size[Y], error))
        return false;
    if (header->frame_count > MAX_FRAMES)
        return fail(error, "has more frames than the limit of %d", MAX_FRAMES);
    if (!is_natural_size(header->natural_size) || header->frame_count < 1 ||
        header->palette_size < (header->has_only_indices ? 1 : 0) ||
        header->palette_size > PALETTE_CAPACITY)
        return reject_message(error);
    decoding->header = *header;
    return true;
}

static bool reserve_start(struct decoding *decoding, enum format format, size_t file_bytes,
                          bool concurrent, GError **error)
{
    // Alone, its overhead is outside the budget like ours.
    if (!charge(decoding, file_bytes + (concurrent ? OVERHEAD_BYTES : 0), error))
        return false;
    if (format != FORMAT_SVG)
        return true;
    uint64_t spare = concurrent ? (uint64_t)((double)memory_budget() * SVG_SHARE_OF_BUDGET)
                                : (uint64_t)((double)memory_left() * SVG_SHARE_OF_REST);
    if (!charge(decoding, spare, error))
        return false;
    decoding->spare_bytes = spare;
    return true;
}

struct decoding *decoding_start(GBytes *contents, const struct decode_request *request,
                                GError **error)
{
    assert_off_loop();
    g_autoptr(GBytes) taken = contents;
    enum format format;
    if (!format_recognise(contents, &format, error))
        return nullptr;
    size_t size;
    const void *data = g_bytes_get_data(contents, &size);
    DECODING_SCOPED struct decoding *decoding = g_new(struct decoding, 1);
    *decoding = (struct decoding){
        .hint = request->hint,
        .notes = image_notes_create(digest_of(data, size)),
    };
    bool started =
        child_start(&decoding->child, format_decoder(format), request->path, contents, error);
    g_clear_pointer(&taken, g_bytes_unref);
    if (!started || !reserve_start(decoding, format, size, request->concurrent, error) ||
        !grant_memory(decoding, 0, error) || !receive_header(decoding, error))
        return nullptr;
    return g_steal_pointer(&decoding);
}

void decoding_destroy(struct decoding *decoding)
{
    if (!decoding)
        return;
    stop(decoding);
    child_finish(&decoding->child);
    image_notes_unref(decoding->notes);
    g_free(decoding);
}

const struct picture_header *decoding_header(const struct decoding *decoding)
{
    return &decoding->header;
}

struct image_notes *decoding_notes(const struct decoding *decoding)
{
    return decoding->notes;
}

static bool share_frame(struct decoding *decoding, GError **error)
{
    uint64_t bytes = picture_frame_bytes(&decoding->header);
    return charge(decoding, bytes, error) && cap_memory(decoding, error) &&
           child_size_frame(&decoding->child, bytes, error);
}

// The last frame is moved rather than copied, so a still picture takes its memory only once.
static struct image *read_frame(struct decoding *decoding, bool is_last, GError **error)
{
    const struct picture_header *header = &decoding->header;
    const struct child *child = &decoding->child;
    if (is_last)
        stop(decoding);
    const struct image model = picture_describe_image(header);
    IMAGE_SCOPED struct image *image =
        image_create_like(&model, 1, header->palette_size > 0, error);
    if (!image)
        return nullptr;
    size_t count = image_frame_pixels(image), bytes = (size_t)picture_color_bytes(header);
    if (!child_read_frame(child, image->pixels, 0, bytes, is_last, error) ||
        (image->indices && !child_read_frame(child, image->indices, bytes, count, is_last, error)))
        return nullptr;
    if (header->has_only_indices)
        image_look_up(image);
    return orientation_apply(image, header->orientation, error) ? g_steal_pointer(&image) : nullptr;
}

struct image *decoding_next_frame(struct decoding *decoding, int *delay_ms, GError **error)
{
    const struct picture_header *header = &decoding->header;
    g_assert(decoding->frames_read < header->frame_count);
    if (decoding->frames_read == 0 && !share_frame(decoding, error))
        return nullptr;
    // A JPEG may be reduced to an eighth each way, and all of it has to be read.
    uint64_t stored = (uint64_t)header->size[X] * (uint64_t)header->size[Y];
    uint64_t natural = (uint64_t)(header->natural_size[X] * header->natural_size[Y]);
    child_set_deadline(&decoding->child, header->is_photo ? MIN(natural, 64 * stored) : stored);
    child_answer(&decoding->child, (struct decoder_answer){});

    struct decoder_message message;
    if (!receive(decoding, DECODER_FRAME, &message, error))
        return nullptr;
    *delay_ms = CLAMP(message.delay_ms, 1, MAX_DELAY_MS);
    decoding->frames_read++;
    return read_frame(decoding, decoding->frames_read == header->frame_count, error);
}

struct image *decode_first_frame(GBytes *contents, const char *path, GError **error)
{
    DECODING_SCOPED struct decoding *decoding =
        decoding_start(contents, &(struct decode_request){.path = path}, error);
    return decoding ? decoding_next_frame(decoding, &(int){0}, error) : nullptr;
}
