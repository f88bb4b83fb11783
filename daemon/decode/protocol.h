// How a decoder and the program that started it talk. The decoder sends messages down a pipe, and
// waits for an answer to some. Pixels go through shared memory, a frame at a time.
#pragma once

#include <string.h>

#include "base/digest.h"
#include "base/image.h"

// All the descriptors that a decoder has. Its one argument is the file's path.
enum {
    DECODER_FD_ANSWERS,  // the first, which is to no message, lets it begin
    DECODER_FD_OUTPUT,   // for what its libraries print
    DECODER_FD_LOG,      // likewise
    DECODER_FD_MESSAGES, // a pipe
    DECODER_FD_FILE,     // a sealed copy
    DECODER_FD_FRAME,    // the pixels of one frame, then its indices; sized by the header
    DECODER_FD_COUNT,
};

#define DECODER_MAX_TEXT 2048

struct picture_header {
    int size[AXES];            // of a frame, as it is stored
    double natural_size[AXES]; // upright, as the file states it
    int frame_count;
    int orientation;           // as in EXIF
    gboolean is_photo;         // by its format
    int palette_size;          // 0 unless all frames are indexed, with this one palette
    gboolean has_only_indices; // and each pixel is its index's colour
    uint32_t palette[PALETTE_CAPACITY];
};

enum decoder_message_type : uint32_t {
    // These are answered.
    DECODER_SIZE,   // how large will a picture of `natural_size` be shown?
    DECODER_MEMORY, // it needs `bytes` in all, beside the frame
    DECODER_HEADER, // once, before the frames
    DECODER_FRAME,  // is ready, and lasts `delay_ms`. After the last, the decoder is killed

    // These are not. They carry the parts of image_notes.
    DECODER_WARNING,
    DECODER_LOSS,
    DECODER_LINK,
    DECODER_FONTS,

    DECODER_ERROR, // the last message
};

// It is small enough to go down a pipe in one piece.
struct decoder_message {
    enum decoder_message_type type;
    union {
        double natural_size[AXES];
        uint64_t bytes;
        struct picture_header header;
        int delay_ms;
        struct {
            char text[DECODER_MAX_TEXT];
            gboolean was_read; // of a link
            struct digest digest;
        };
    };
};

struct decoder_answer {
    int size[AXES]; // for DECODER_SIZE
};

// Of the part that comes before any indices.
static inline uint64_t picture_color_bytes(const struct picture_header *header)
{
    uint64_t pixels = (uint64_t)header->size[X] * (uint64_t)header->size[Y];
    return header->has_only_indices ? 0 : pixels * sizeof(uint32_t);
}

static inline uint64_t picture_frame_bytes(const struct picture_header *header)
{
    uint64_t pixels = (uint64_t)header->size[X] * (uint64_t)header->size[Y];
    return picture_color_bytes(header) + (header->palette_size > 0 ? pixels : 0);
}

// One frame as it is stored, with no memory yet.
static inline struct image picture_describe_image(const struct picture_header *header)
{
    struct image image = {
        .size = {header->size[X], header->size[Y]},
        .natural_size = {header->natural_size[X], header->natural_size[Y]},
        .frame_count = 1,
        .palette_size = header->palette_size,
        .is_photo = header->is_photo,
    };
    memcpy(image.palette, header->palette, sizeof image.palette);
    return image;
}
