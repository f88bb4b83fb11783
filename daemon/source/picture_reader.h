// A layer's picture file, frame by frame. A file that has failed is not decoded again in the same
// load.
#pragma once

#include "decode/decode.h"
#include "source/build_context.h"

struct picture_reader {
    const struct build_context *context;
    const char *path;
    const struct size_hint *hint;
    struct size_hint recording_hint; // passes the question on, and keeps the answer
    struct decoding *decoding;
    struct decode_failure failure; // as far as it is known
};

// Reads the header. `hint` may be null. Whether or not this fails, the reader must be finished.
bool picture_reader_init(struct picture_reader *reader, const char *path,
                         const struct size_hint *hint, const struct build_context *context,
                         GError **error);
void picture_reader_finish(struct picture_reader *reader);
#define PICTURE_READER_SCOPED __attribute__((cleanup(picture_reader_finish)))

struct image *picture_reader_next(struct picture_reader *reader, int *delay_ms, GError **error);

// For a picture at its own size, of which one frame will do. Content that is lost is an error.
struct image *picture_read_first_frame(const char *path, const struct build_context *context,
                                       GError **error);
