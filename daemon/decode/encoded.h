// The decoders behind decode_file, and what they share.
#pragma once

#include "decode/decode.h"

struct encoded {
    const char *path;
    const uint8_t *data;
    size_t size;
    const struct size_hint *hint;
};

struct image *decode_png(const struct encoded *file, GError **error);
struct image *decode_jpeg(const struct encoded *file, GError **error);
struct image *decode_webp(const struct encoded *file, GError **error);
struct image *decode_gif(const struct encoded *file, GError **error);
struct image *decode_svg(const struct encoded *file, GError **error);
struct image *decode_with_pixbuf(const struct encoded *file, GError **error);

// Sets the error for a file that its library rejects.
void encoded_reject(GError **error, const char *format, const char *reason);
void encoded_wanted_size(const struct encoded *file, const int natural_size[AXES], int size[AXES]);

// Browsers slow a frame of 10 ms or less to 100, and animations are made to look right in them.
static inline int animation_delay_ms(int stated_ms)
{
    return stated_ms <= 10 ? 100 : stated_ms;
}
