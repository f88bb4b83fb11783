// Picture files to images. Each file is decoded by a sandboxed child process, whose memory comes
// out of this one's budget, and nothing that it says is taken on trust.
#pragma once

#include "base/image_notes.h"
#include "decode/protocol.h"

// Tells a format that can decode at other sizes how large the picture will be shown.
struct size_hint {
    void (*choose)(void *data, const double natural_size[AXES], int size[AXES]);
    void *data;
};

struct decode_request {
    const char *path;             // links in the file start from its folder
    const struct size_hint *hint; // may be null
    bool concurrent;              // others are being decoded, so it starts only with room to spare
};

struct decoding;

// Takes the contents, by which the format is recognised. Returns once the header is known.
struct decoding *decoding_start(GBytes *contents, const struct decode_request *request,
                                GError **error);
void decoding_destroy(struct decoding *decoding);
const struct picture_header *decoding_header(const struct decoding *decoding);
// Upright, and the caller's.
struct image *decoding_next_frame(struct decoding *decoding, int *delay_ms, GError **error);
// They are complete after the last frame.
struct image_notes *decoding_notes(const struct decoding *decoding);

// For a picture at its own size, of which one frame will do. Takes the contents.
struct image *decode_first_frame(GBytes *contents, const char *path, GError **error);

static inline void decoding_destroy_at(struct decoding **decoding)
{
    decoding_destroy(*decoding);
}
#define DECODING_SCOPED __attribute__((cleanup(decoding_destroy_at)))
