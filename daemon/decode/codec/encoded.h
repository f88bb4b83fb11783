// The codecs. Each runs in a decoder's process, and hands what it finds to a sink.
#pragma once

#include "decode/protocol.h"

struct encoded {
    const char *path; // absolute
    const uint8_t *data;
    size_t size;
};

struct sink {
    // How large a picture of this upright size will be shown.
    void (*choose_size)(struct sink *sink, const double natural_size[AXES], int size[AXES]);
    // Once. Returns a clear canvas of one frame, with the header's palette; it stays the sink's.
    struct image *(*begin)(struct sink *sink, const struct picture_header *header, GError **error);
    // The canvas holds a frame, and is left as it is. Nothing may follow the last.
    void (*add_frame)(struct sink *sink, int delay_ms);
    // For DECODER_WARNING, DECODER_LOSS and DECODER_FONTS. The text goes after the file's name.
    void (*note)(struct sink *sink, enum decoder_message_type type, const char *text);
    // The picture draws this file, from its folder. `contents` is null if it cannot be read.
    void (*link)(struct sink *sink, const char *path, GBytes *contents);

    bool colors_were_converted; // by a profile, so another decoder would show other ones
};

struct codec {
    // Runs before the sandbox closes, so it must not parse the file. It adds the folders that the
    // codec has to read to the list. Most need none, and have no such function.
    void (*prepare)(const struct encoded *file, GPtrArray *folders);
    // Memory that a library takes by the picture's size must be asked for with memory_reserve.
    bool (*decode)(const struct encoded *file, struct sink *sink, GError **error);
};

extern const struct codec png_codec, jpeg_codec, gif_codec, webp_codec, svg_codec, pixbuf_codec;

// Sets the error for a file that its library rejects. Is false.
bool encoded_reject(GError **error, const char *format, const char *reason);
// The header of an upright, true-colour still at its natural size. Fails past the limits.
bool encoded_header(struct picture_header *header, int64_t width, int64_t height, GError **error);

// For a header that is still as it is stored.
void encoded_orient(struct picture_header *header, int orientation);

// For `prepare`: where libraries and their data are.
void encoded_add_system_folders(GPtrArray *folders);

// Browsers slow a frame of 10 ms or less to 100, and animations are made to look right in them.
static inline int animation_delay_ms(int stated_ms)
{
    return stated_ms <= 10 ? 100 : stated_ms;
}
