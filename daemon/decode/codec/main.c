// A decoder: one CODEC, in a sandbox, talking to its parent as decode/protocol.h says.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"
#include "decode/codec/encoded.h"
#include "decode/codec/sandbox.h"

// So that the parent is not asked at each small block.
#define MEMORY_STEP_BYTES ((uint64_t)1 << 20)

extern const struct codec CODEC; // NOLINT(readability-redundant-declaration): not for a test's

static void tell(const struct decoder_message *message)
{
    if (write(DECODER_FD_MESSAGES, message, sizeof *message) != sizeof *message)
        _exit(EXIT_FAILURE);
}

// Where the parent refuses, it kills this process instead.
static struct decoder_answer await_answer(void)
{
    struct decoder_answer answer;
    if (read(DECODER_FD_ANSWERS, &answer, sizeof answer) != sizeof answer)
        _exit(EXIT_FAILURE);
    return answer;
}

static struct decoder_answer ask(const struct decoder_message *message)
{
    tell(message);
    return await_answer();
}

static void borrow_memory(uint64_t bytes)
{
    static uint64_t granted;
    if (bytes <= granted)
        return;
    granted = bytes + MEMORY_STEP_BYTES;
    ask(&(struct decoder_message){.type = DECODER_MEMORY, .bytes = granted});
}

static void choose_size([[maybe_unused]] struct sink *sink, const double natural_size[AXES],
                        int size[AXES])
{
    struct decoder_answer answer = ask(&(struct decoder_message){
        .type = DECODER_SIZE,
        .natural_size = {natural_size[X], natural_size[Y]},
    });
    memcpy(size, answer.size, sizeof answer.size);
}

static struct image *begin([[maybe_unused]] struct sink *sink, const struct picture_header *header,
                           GError **error)
{
    static struct image canvas;
    ask(&(struct decoder_message){.type = DECODER_HEADER, .header = *header});
    size_t bytes = (size_t)picture_frame_bytes(header);
    g_assert(bytes > 0);
    void *shared = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
                        DECODER_FD_FRAME, 0);
    if (shared == MAP_FAILED) {
        error_set(error, "out of memory");
        return nullptr;
    }
    canvas = picture_describe_image(header);
    if (!header->has_only_indices)
        canvas.pixels = shared;
    if (header->palette_size > 0)
        canvas.indices = (uint8_t *)shared + picture_color_bytes(header);
    return &canvas;
}

static void add_frame([[maybe_unused]] struct sink *sink, int delay_ms)
{
    ask(&(struct decoder_message){.type = DECODER_FRAME, .delay_ms = delay_ms});
}

static void note([[maybe_unused]] struct sink *sink, enum decoder_message_type type,
                 const char *text)
{
    struct decoder_message message = {.type = type};
    g_strlcpy(message.text, text, sizeof message.text);
    tell(&message);
}

static void add_link([[maybe_unused]] struct sink *sink, const char *path, GBytes *contents)
{
    struct decoder_message message = {.type = DECODER_LINK};
    g_strlcpy(message.text, path, sizeof message.text);
    if (contents) {
        message.was_read = true;
        message.digest = digest_of(g_bytes_get_data(contents, nullptr), g_bytes_get_size(contents));
    }
    tell(&message);
}

static bool map_file(struct encoded *file, GError **error)
{
    file->size = (size_t)lseek(DECODER_FD_FILE, 0, SEEK_END);
    file->data =
        mmap(nullptr, file->size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, DECODER_FD_FILE, 0);
    if (file->data == MAP_FAILED)
        return fail(error, "cannot be read by its decoder: %s", g_strerror(errno));
    return true;
}

static bool enter_sandbox(const struct encoded *file, GError **error)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    if (CODEC.prepare)
        CODEC.prepare(file, folders);
    close(DECODER_FD_FILE); // only now, since a codec may want a copy
    return sandbox_enter(folders, error);
}

int main(int argc, char **argv)
{
    if (argc != 2 || isatty(DECODER_FD_ANSWERS)) {
        fprintf(stderr, "%s is for parallaxd's own use.\n", argv[0]);
        return EXIT_FAILURE;
    }
    sandbox_tie_to_parent();
    await_answer();
    memory_borrow_from(borrow_memory);

    struct sink sink = {
        .choose_size = choose_size,
        .begin = begin,
        .add_frame = add_frame,
        .note = note,
        .link = add_link,
    };
    struct encoded file = {.path = argv[1]};
    GError *error = nullptr;
    if (!map_file(&file, &error) || !enter_sandbox(&file, &error) ||
        !CODEC.decode(&file, &sink, &error))
        note(&sink, DECODER_ERROR, error->message);
    // Libraries' exit handlers may do what the sandbox forbids.
    _exit(EXIT_SUCCESS);
}
